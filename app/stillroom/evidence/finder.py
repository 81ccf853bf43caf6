"""A search as the user has set it up: the indexes, then other wordings, then a reranker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from stillroom.core.errors import AccessDenied, Cancelled, NotFound, StillroomError
from stillroom.core.fields import changed
from stillroom.core.naming import Mention
from stillroom.core.principal import Principal
from stillroom.encoders.cross_encoder import CrossEncoder
from stillroom.evidence.expansion import merged, variants
from stillroom.evidence.reranking import DEPTH, Reranking
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.search.options import Expansion, Mode, Reranker, SearchOptions
from stillroom.knowledge.search.search import Found, Search
from stillroom.llm.model import ChatModel
from stillroom.llm.models import Models
from stillroom.storage.preferences import Preferences
from stillroom.tools.tool import Caller
from stillroom.tools.toolbox import Toolbox
from stillroom.tools.vault_guard import VaultGuard

_GROUP = "search"
_STRONG = 0.5
"""A search is weak if no passage has this relevance."""


class Finder:
    def __init__(
        self,
        search: Search,
        preferences: Callable[[Principal], Preferences],
        cross_encoder: CrossEncoder,
        models: Models,
        toolbox: Toolbox,
        guard: VaultGuard,
    ) -> None:
        self._guard = guard
        self._search = search
        self._preferences = preferences
        self._models = models
        self._reranking = Reranking(cross_encoder, self.model, toolbox, search.sources)

    def options(self, principal: Principal) -> SearchOptions:
        return self._preferences(principal).group(_GROUP, SearchOptions())

    def options_for(self, caller: Caller) -> SearchOptions:
        return changed(self.options(caller.principal), caller.search)

    def change_options(self, principal: Principal, **values: Any) -> SearchOptions:
        options = self._preferences(principal).change_group(_GROUP, SearchOptions(), values)
        self._search.sources.journal.log.note(principal, "setting", **{name: str(v) for name, v in values.items()})
        return options

    def find(
        self,
        caller: Caller,
        query: str,
        sources: Sequence[str] | None = None,
        options: SearchOptions | None = None,
        filters: Filters | None = None,
    ) -> Found:
        """If a further step fails, the search still counts, and a notice says what was left out."""
        chosen = options or self.options_for(caller)
        sources, withheld = self._approved(caller, query, sources)
        filters = _within_chosen(caller, filters or Filters())

        def search(text: str) -> Found:
            plain, most = replace(chosen, min_score=0), max(chosen.count, DEPTH[chosen.reranker])
            return self._search.find(caller.principal, text, sources, plain, filters, caller.stop, most=most)

        found = search(query)
        passages, notices = found.passages, [*withheld, *found.notices]
        weak = all(passage.relevance < _STRONG for passage in passages)
        wanted = chosen.expansion is Expansion.ALWAYS or (chosen.expansion is Expansion.WHEN_WEAK and weak)
        if wanted and query.strip() and chosen.mode is not Mode.FULLTEXT:
            with _optional("No other wordings were tried.", notices):
                others = variants(self.model(caller), query, caller.stop)
                passages = merged(passages, [passage for text in others for passage in search(text).passages])
        if chosen.reranker is not Reranker.NONE and len(passages) > 1:
            with _optional("The passages were not reranked.", notices):
                passages = self._reranking.rerank(caller, chosen.reranker, query, passages)
        return Found([passage for passage in passages if passage.score >= chosen.min_score][: chosen.count], notices)

    def mentions(self, caller: Caller, text: str, sources: Sequence[str]) -> list[Mention]:
        allowed = self._approved(caller, text, sources)[0] or ()
        return self._search.mentions(caller.principal, text, allowed, _within_chosen(caller, Filters()), caller.stop)

    def topic(self, caller: Caller, query: str, sources: Sequence[str], filters: Filters, most_share: float) -> str:
        allowed = self._approved(caller, query, sources)[0] or ()
        return self._search.topic(caller.principal, query, allowed, filters, most_share)

    def model(self, caller: Caller) -> ChatModel:
        if caller.model:
            return caller.model
        if (model := self._models.open(caller.principal)) is None:
            raise NotFound("No chat model is installed.")
        if model.host and self._guard.is_at_stake(caller) and not self._guard.lets_model_read(caller, model.host):
            raise AccessDenied(
                "The remote model reads your vault only with your approval. Give it, or leave the vault out."
            )
        return model

    def _approved(
        self, caller: Caller, query: str, sources: Sequence[str] | None
    ) -> tuple[Sequence[str] | None, list[str]]:
        """Without the sources whose search would take the query to a server, unless the user lets it go there."""
        if query in caller.typed or not self._guard.has_used_vault(caller):
            return sources, []
        selected = self._search.sources.select(caller.principal, sources)
        barred = [
            source
            for source in selected
            if not all(self._guard.lets_search(caller, host, query) for host in self._search.hosts_of(source))
        ]
        if not barred:
            return sources, []
        names = ", ".join(source.label(caller.principal) for source in barred)
        notice = f"Not searched, since the words may come from your vault and would go to a server: {names}."
        return [source.id for source in selected if source not in barred], [notice]


def _within_chosen(caller: Caller, filters: Filters) -> Filters:
    return replace(filters, documents=filters.documents or caller.documents)


@contextmanager
def _optional(loss: str, notices: list[str]) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except StillroomError as error:
        notices.append(f"{loss} {error}")

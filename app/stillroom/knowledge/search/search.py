"""Search the stores that a user may read: by words, by meaning, and by the documents that the query names."""

import itertools
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace

from stillroom.core.citation import Passage
from stillroom.core.errors import Away
from stillroom.core.naming import Mention
from stillroom.core.principal import Principal
from stillroom.core.text import printable
from stillroom.encoders.embedder import Embedders
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.index.expression import Expression, Phrase
from stillroom.knowledge.records import Source
from stillroom.knowledge.search.aim import Aim, take_aim
from stillroom.knowledge.search.candidates import Key, Scope, gather, without_copies
from stillroom.knowledge.search.conditions import OF_TIME, split_conditions, with_conditions
from stillroom.knowledge.search.meaning import Meaning
from stillroom.knowledge.search.named_documents import mentions_in
from stillroom.knowledge.search.operators import with_operators
from stillroom.knowledge.search.options import Mode, Preset, SearchOptions
from stillroom.knowledge.search.overview import Overview, all_words, by_meaning, grouped
from stillroom.knowledge.search.query import MAX_QUERY_TERMS, any_word
from stillroom.knowledge.search.ranking import rank
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.store import Store
from stillroom.knowledge.team.notices import LEFT_OUT
from stillroom.knowledge.terms import telling_words
from stillroom.workers.cpu import Foreground

_CANDIDATES = 40
_READ_AT_ONCE = 200
_NEVER_COMMON = 3
"""In a short document, a word that is in so few chunks may still be the topic."""


@dataclass(frozen=True)
class Found:
    passages: list[Passage] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class Search:
    def __init__(self, sources: Sources, embedders: Embedders, foreground: Foreground) -> None:
        self.sources = sources
        self._embedders = embedders
        self._foreground = foreground

    def find(
        self,
        principal: Principal,
        query: str,
        sources: Sequence[str] | None = None,
        options: SearchOptions | None = None,
        filters: Filters | None = None,
        stop: threading.Event | None = None,
        *,
        most: int | None = None,
    ) -> Found:
        """The best passages first. Any text is a valid query. `most` asks for more than the options do."""
        options, stop = options or SearchOptions(), stop or threading.Event()
        query, filters = _narrowed(query, filters)
        stores, away = self.sources.by_store(principal, sources), self.sources.left_out(principal, sources)
        with self._foreground.hold():
            try:
                found = self._find(query, stores, options, filters, stop, most or options.count)
            except Away as error:
                here, away = {store: ids for store, ids in stores.items() if not store.in_team}, str(error)
                found = self._find(query, here, options, filters, stop, most or options.count)
        return replace(found, notices=[f"{LEFT_OUT} {away}", *found.notices]) if away else found

    def every_match(
        self,
        principal: Principal,
        query: str,
        sources: Sequence[str] | None = None,
        filters: Filters | None = None,
        *,
        with_all_words: bool = False,
    ) -> Iterator[Passage]:
        """All that a full-text search matches, or what `overview` counts, the best first. Consume it on one thread."""
        if away := self.sources.left_out(principal, sources):
            raise Away(f"Not every match can be listed without the team's sources. {away}")
        query, filters = _narrowed(query, filters)
        with self._viewing(self.sources.by_store(principal, sources), filters, threading.Event()) as scope:
            if expression := all_words(query) if with_all_words else with_operators(query) or any_word(query):
                yield from _matches(scope, expression, None)

    def overview(
        self,
        principal: Principal,
        query: str,
        sources: Sequence[str] | None,
        filters: Filters,
        with_hits: int,
        stop: threading.Event,
    ) -> Overview:
        """Of the passages that have all of the words. If there are none, of those that come nearest in meaning."""
        query, filters = _narrowed(query, filters)
        if (expression := all_words(query)) is None:
            return Overview()
        with self._viewing(self.sources.by_store(principal, sources), filters, stop) as scope:
            found = grouped(scope, expression, with_hits)
        if not (found.groups or with_operators(query)):
            nearest = self.find(principal, query, sources, SearchOptions(Preset.BROAD), filters, stop)
            return replace(by_meaning(nearest.passages, expression), notices=tuple(nearest.notices))
        away = self.sources.left_out(principal, sources)
        return replace(found, notices=(f"{LEFT_OUT} {away}",)) if away else found

    def mentions(
        self, principal: Principal, text: str, sources: Sequence[str], filters: Filters, stop: threading.Event
    ) -> list[Mention]:
        """The documents that the text names."""
        with suppress(Away), self._viewing(self.sources.by_store(principal, sources), filters, stop) as scope:
            return mentions_in(printable(text), scope) if scope else []
        here = [source.id for source in self.sources.select(principal, sources) if not source.in_team]
        return self.mentions(principal, text, here, filters, stop)

    def topic(
        self, principal: Principal, query: str, sources: Sequence[str], filters: Filters, most_share: float
    ) -> str:
        """The query's telling words, without those that more than this share of the selected chunks have."""
        said = list(dict.fromkeys(telling_words(printable(query))))[:MAX_QUERY_TERMS]
        holders, total = Counter[str](), 0
        with self._viewing(self.sources.by_store(principal, sources), filters, threading.Event()) as scope:
            for store, selection in scope.items():
                matches = store.index.words.within([Phrase((word,), in_text=True) for word in said], selection)
                holders.update(dict(zip(said, map(len, matches), strict=True)))
                total += selection.size
        common = {word for word in said if holders[word] > max(_NEVER_COMMON, most_share * total)}
        rest = [part.strip("?,") for part in query.split() if not set(telling_words(part)) <= common]
        return " ".join(rest) or query

    def hosts_of(self, source: Source) -> list[str]:
        """The servers that a query goes to when this source is searched."""
        server = self._embedders.server
        offer = server.offer() if server and source.embedder.is_remote else None
        return [*([self.sources.team.store.database.host] if source.in_team else []), *([offer.host] if offer else [])]

    def _find(
        self,
        query: str,
        stores: Mapping[Store, list[str]],
        options: SearchOptions,
        filters: Filters | None,
        stop: threading.Event,
        most: int,
    ) -> Found:
        with self._viewing(stores, filters, stop) as scope:
            if not (query and scope):
                return Found()
            if (mode := options.mode) is Mode.FULLTEXT and (strict := with_operators(query)):
                return Found([each for each in _matches(scope, strict, most) if each.score >= options.min_score])
            aim = Aim() if mode is Mode.VECTOR else take_aim(query, scope)
            wordings = [query, *filter(None, [aim.subject])]
            meaning = Meaning(self._embedders, wordings, {} if mode is Mode.FULLTEXT else scope, stop)
            candidates = gather(query, scope, mode, aim, meaning, max(_CANDIDATES, 2 * most))
        relevant = [each for each in candidates if each.passage.relevance >= options.min_relevance]
        return Found(rank(relevant, aim.sureness, options, most), meaning.notices)

    @contextmanager
    def _viewing(
        self, stores: Mapping[Store, list[str]], filters: Filters | None, stop: threading.Event
    ) -> Iterator[Scope]:
        """A steady view of each store that has anything to search."""
        with ExitStack() as views:
            scope = {}
            for store, ids in stores.items():
                store.note_use("search", ids)
                views.enter_context(store.viewing(stop))
                scope[store] = store.index.selections.get(ids, filters or Filters())
            yield {store: selection for store, selection in scope.items() if selection.size}


def _narrowed(query: str, filters: Filters | None) -> tuple[str, Filters]:
    """A query that has only conditions finds the passages with their names: the heads of those messages."""
    rest, conditions = split_conditions(printable(query))
    names = [value for key, value in conditions if key not in OF_TIME]
    return rest or " ".join(names[:1]), with_conditions(filters or Filters(), conditions)


def _matches(scope: Scope, expression: Expression, most: int | None) -> Iterator[Passage]:
    scores = Counter[Key]()
    for store, selection in scope.items():
        scores.update({(store, id): s for id, s in store.index.words.best(expression, selection, most).items()})
    ranked = scores.most_common(None if len(scope) > 1 else most)
    passages = (each for at in range(0, len(ranked), _READ_AT_ONCE) for each in _read(ranked[at : at + _READ_AT_ONCE]))
    for passage in itertools.islice(passages, most):
        yield replace(passage, score=passage.score / ranked[0][1])


def _read(ranked: Sequence[tuple[Key, float]]) -> list[Passage]:
    scores = dict(ranked)
    read = {
        store: store.index.passages(id for home, id in scores if home is store)
        for store in {home for home, _ in scores}
    }
    found = without_copies({(store, id): read[store][id] for store, id in scores})
    return [replace(passage, score=scores[key]) for key, passage in found.items()]

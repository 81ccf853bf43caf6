"""Search the stores that a user may read: by words, by meaning, and by the documents that the query names."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from stillroom.core.citation import Passage
from stillroom.core.principal import Principal
from stillroom.core.text import printable
from stillroom.encoders.embedder import Embedders
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.search.aim import Aim, take_aim
from stillroom.knowledge.search.candidates import Key, Scope, gather
from stillroom.knowledge.search.meaning import Meaning
from stillroom.knowledge.search.operators import with_operators
from stillroom.knowledge.search.options import Mode, SearchOptions
from stillroom.knowledge.search.query import any_word
from stillroom.knowledge.search.ranking import rank
from stillroom.knowledge.sources import Sources
from stillroom.workers.cpu import Foreground

_CANDIDATES = 40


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
        query, options = printable(query).strip(), options or SearchOptions()
        mode, most = options.mode, most or options.count
        with self._foreground.hold(), self._viewing(principal, sources, filters) as scope:
            if not (query and scope):
                return Found()
            if mode is Mode.FULLTEXT and (strict := with_operators(query)):
                return Found([each for each in _matches(scope, strict, most) if each.score >= options.min_score])
            aim = Aim() if mode is Mode.VECTOR else take_aim(query, scope)
            wordings = [query, *filter(None, [aim.subject])]
            meaning = Meaning(
                self._embedders, wordings, {} if mode is Mode.FULLTEXT else scope, stop or threading.Event()
            )
            candidates = gather(query, scope, mode, aim, meaning, max(_CANDIDATES, 2 * most))
            relevant = [each for each in candidates if each.passage.relevance >= options.min_relevance]
            return Found(rank(relevant, aim.sureness, options, most), meaning.notices)

    def every_match(
        self, principal: Principal, query: str, sources: Sequence[str] | None = None, filters: Filters | None = None
    ) -> Iterator[Passage]:
        """All that a full-text search matches, the best first. Consume it on one thread."""
        with self._viewing(principal, sources, filters) as scope:
            if expression := with_operators(printable(query)) or any_word(printable(query)):
                yield from _matches(scope, expression, None)

    @contextmanager
    def _viewing(self, principal: Principal, sources: Sequence[str] | None, filters: Filters | None) -> Iterator[Scope]:
        """A steady view of each store that has anything to search."""
        with ExitStack() as views:
            scope = {}
            for store, ids in self.sources.by_store(principal, sources).items():
                views.enter_context(store.database.transaction(write=False))
                scope[store] = store.index.selections.get(ids, filters or Filters())
            yield {store: selection for store, selection in scope.items() if selection.size}


def _matches(scope: Scope, expression: str, most: int | None) -> Iterator[Passage]:
    scores = Counter[Key]()
    for store, selection in scope.items():
        scores.update({(store, id): s for id, s in store.index.words.best(expression, selection, most or -1).items()})
    ranked = scores.most_common(most)
    for (store, id), score in ranked:
        yield replace(store.index.passages([id])[id], score=score / ranked[0][1])

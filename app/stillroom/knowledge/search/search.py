"""Search the stores that a user may read: by words, by meaning, and by the documents that the query names."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from stillroom.core.citation import Passage
from stillroom.core.principal import Principal
from stillroom.core.text import printable
from stillroom.encoders.embedder import Embedders
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.search.aim import Aim, take_aim
from stillroom.knowledge.search.keywords import Keywords
from stillroom.knowledge.search.meaning import Meaning
from stillroom.knowledge.search.operators import with_operators
from stillroom.knowledge.search.options import Mode, SearchOptions
from stillroom.knowledge.search.query import any_word, exact_parts
from stillroom.knowledge.search.ranking import Candidate, rank
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.store import Store
from stillroom.workers.cpu import Foreground

_CANDIDATES = 80
"""From each side, and half as many again from the documents that the query names."""
_RARE = 20
"""A code that more chunks than this hold is the name of a subject, and not a way to one passage."""
_ALL_WORDS = 0.65
"""The relevance of a passage that has all of the query's words, however far it is in meaning."""
_POOR_MATCH = 0.25
"""BM25 has no scale, so it counts relative to the best match, but to no less than this share of a full one."""

_Scope = Mapping[Store, Selection]
_Key = tuple[Store, int]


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
            candidates = _candidates(query, scope, mode, aim, meaning, max(_CANDIDATES, 2 * most))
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
    def _viewing(
        self, principal: Principal, sources: Sequence[str] | None, filters: Filters | None
    ) -> Iterator[_Scope]:
        """A steady view of each store that has anything to search."""
        with ExitStack() as views:
            scope = {}
            for store, ids in self.sources.by_store(principal, sources).items():
                views.enter_context(store.database.transaction(write=False))
                scope[store] = store.index.selections.get(ids, filters or Filters())
            yield {store: selection for store, selection in scope.items() if selection.size}


def _matches(scope: _Scope, expression: str, most: int | None) -> Iterator[Passage]:
    scores = Counter[_Key]()
    for store, selection in scope.items():
        scores.update({(store, id): s for id, s in store.index.words.best(expression, selection, most or -1).items()})
    ranked = scores.most_common(most)
    for (store, id), score in ranked:
        yield replace(store.index.passages([id])[id], score=score / ranked[0][1])


def _candidates(query: str, scope: _Scope, mode: Mode, aim: Aim, meaning: Meaning, count: int) -> list[Candidate]:
    by_words = mode is not Mode.VECTOR
    keywords = Keywords(query if by_words else "", scope, loose=mode is Mode.HYBRID)
    exact = _exact_matches(scope, query, count) if by_words else Counter()
    found: list[tuple[_Key, Passage]] = []
    for store, selection in scope.items():
        ids = {id for home, id in exact if home is store}
        ids |= keywords.candidates(store, count) | meaning.candidates(store, selection, count)
        if (favoured := aim.favoured(store)) and len(favoured) < len(selection.documents):
            narrow = selection.only(favoured)
            ids |= keywords.candidates_within(store, list(narrow.documents.values()), count // 2)
            ids |= meaning.candidates(store, narrow, count // 2)
        meaning.measure(store, ids)
        found += [((store, id), passage) for id, passage in store.index.passages(ids).items()]

    texts = keywords.spelt([f"{passage.heading}\n{passage.text}" for _, passage in found])
    names = keywords.spelt([passage.document for _, passage in found])
    scores = keywords.scores(texts)
    best = max([*scores, _POOR_MATCH * keywords.full_score]) or 1
    nearest = max((near.to_all for key, _ in found if (near := meaning.nearness(*key))), default=0.5)
    candidates = []
    for (key, passage), text, name, score in zip(found, texts, names, scores, strict=True):
        near, coverage = meaning.nearness(*key), keywords.coverage(name + text)
        relevance = 1.0 if exact[key] else max(near.to_query, _ALL_WORDS * coverage) if near else coverage
        passage = replace(passage, similarity=near.to_query if near else None, relevance=relevance, exact=exact[key])
        # One that is still being embedded is taken to be as near in meaning as it is in words.
        by_meaning = near.to_all if near else nearest * score / best
        fit = aim.fit.get((key[0], scope[key[0]].document_of(key[1])), 0) if aim.fit else 0
        candidates.append(Candidate(passage, text, score / best, by_meaning, fit))
    return candidates


def _exact_matches(scope: _Scope, query: str, limit: int) -> Counter[_Key]:
    """For each chunk, how many of the query's quoted phrases and rare codes its own text holds."""
    quoted, codes = exact_parts(query)
    matches = Counter[_Key]()
    for store, selection in scope.items():
        for phrase in quoted:
            matches.update((store, id) for id in store.index.words.best(f"text: {phrase}", selection, limit))
    for code in codes:
        keys = [(s, id) for s, each in scope.items() for id in s.index.words.some(f"text: {code}", each, _RARE + 1)]
        matches.update(keys if len(keys) <= _RARE else [])
    return matches

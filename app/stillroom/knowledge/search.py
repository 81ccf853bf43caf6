"""Hybrid search: BM25 and vectors, fused by weighted scores, across the stores that a user may read."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from enum import StrEnum

from stillroom.core.citation import Passage
from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import printable
from stillroom.encoders.embedder import Embedder
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.operators import with_operators
from stillroom.knowledge.query import any_word, exact_parts
from stillroom.knowledge.selection import Selection
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.store import Store
from stillroom.workers.cpu import Foreground

MAX_TOP_K = 1000
VECTOR_WEIGHT = 0.65
_CANDIDATES = 60

_RARE = 20
"""A code that more chunks than this hold is the name of a subject, and not a way to one passage."""

_Key = tuple[Store, int]
_Scope = dict[Store, Selection]


class Mode(StrEnum):
    HYBRID = "hybrid"
    VECTOR = "vector"
    FULLTEXT = "fulltext"


class Search:
    def __init__(self, sources: Sources, embedder: Embedder, foreground: Foreground) -> None:
        self._sources = sources
        self._embedder = embedder
        self._foreground = foreground

    def find(
        self,
        principal: Principal,
        query: str,
        sources: Sequence[str] | None = None,
        top_k: int = 5,
        mode: Mode = Mode.HYBRID,
        stop: threading.Event | None = None,
        *,
        filters: Filters | None = None,
        min_score: float = 0,
    ) -> list[Passage]:
        """The best passages first. Any text is a valid query."""
        if not 1 <= top_k <= MAX_TOP_K:
            raise InvalidInput(f"The number of results must be between 1 and {MAX_TOP_K:,}.")
        scope, query = self._scope(principal, sources, filters), printable(query).strip()
        if not (query and scope):
            return []
        with self._foreground.hold(), ExitStack() as views:
            vector = None if mode is Mode.FULLTEXT else self._embed(query, stop or threading.Event())
            for store in scope:
                views.enter_context(store.database.transaction(write=False))
            limit, strict = max(_CANDIDATES, 2 * top_k), with_operators(query) if mode is Mode.FULLTEXT else None
            words = {} if mode is Mode.VECTOR else _by_words(scope, strict or any_word(query), limit)
            exact = Counter[_Key]() if mode is Mode.VECTOR or strict else _exact_matches(scope, query, limit)
            words = dict.fromkeys(exact, 0.0) | words
            cosines = _by_vector(scope, vector, limit, also=list(words)) if vector else {}
            scores = _with_exact_first(_fuse(words, cosines, mode), exact)
            best = sorted((key for key in scores if scores[key] >= min_score), key=lambda k: (-exact[k], -scores[k]))
            return [key[0].index.passage(key[1], scores[key], cosines.get(key)) for key in best[:top_k]]

    def every_match(
        self, principal: Principal, query: str, sources: Sequence[str] | None = None, *, filters: Filters | None = None
    ) -> Iterator[Passage]:
        """All that a full-text search matches, the best first. Consume it on one thread."""
        scope, query = self._scope(principal, sources, filters), printable(query)
        with ExitStack() as views:
            for store in scope:
                views.enter_context(store.database.transaction(write=False))
            scores = _fuse(_by_words(scope, with_operators(query) or any_word(query), -1), {}, Mode.FULLTEXT)
            for key in sorted(scores, key=scores.__getitem__, reverse=True):
                yield key[0].index.passage(key[1], scores[key], None)

    def _scope(self, principal: Principal, sources: Sequence[str] | None, filters: Filters | None) -> _Scope:
        stores = self._sources.by_store(principal, sources)
        return {store: Selection(ids, filters or Filters()) for store, ids in stores.items()}

    def _embed(self, query: str, stop: threading.Event) -> bytes:
        for _ in self._embedder.install(stop):  # Missing only where a library has come to a new machine.
            pass
        return self._embedder.embed([query], stop)[0]


def _by_words(scope: _Scope, expression: str | None, limit: int) -> dict[_Key, float]:
    return {
        (store, id): score
        for store, selection in scope.items()
        for id, score in (store.index.by_words(expression, selection, limit) if expression else {}).items()
    }


def _by_vector(scope: _Scope, vector: bytes, limit: int, also: list[_Key]) -> dict[_Key, float | None]:
    cosines: dict[_Key, float | None] = {
        (store, id): cosine
        for store, selection in scope.items()
        for id, cosine in store.index.by_vector(vector, selection, limit).items()
    }
    return cosines | {key: key[0].index.similarity(vector, key[1]) for key in also if key not in cosines}


def _exact_matches(scope: _Scope, query: str, limit: int) -> Counter[_Key]:
    """For each chunk, how many of the query's quoted phrases and rare codes its own text holds."""
    quoted, codes = exact_parts(query)
    matches = Counter(key for phrase in quoted for key in _by_words(scope, f"text: {phrase}", limit))
    for code in codes:
        if len(found := _by_words(scope, f"text: {code}", _RARE + 1)) <= _RARE:
            matches.update(found.keys())
    return matches


def _with_exact_first(scores: dict[_Key, float], exact: Counter[_Key]) -> dict[_Key, float]:
    """Each count of exact matches gets a band of scores, above every chunk that has fewer."""
    floor = max((score for key, score in scores.items() if key not in exact), default=0)
    most = max(exact.values(), default=1)
    return scores | {key: floor + (1 - floor) * (count - 1 + scores[key]) / most for key, count in exact.items()}


def _fuse(words: dict[_Key, float], cosines: dict[_Key, float | None], mode: Mode) -> dict[_Key, float]:
    """Scores from 0 to 1. BM25 has no scale of its own, so it counts relative to the best match."""
    best = max(words.values(), default=0) or 1
    known = [cosine for cosine in cosines.values() if cosine is not None]
    weight = {Mode.HYBRID: VECTOR_WEIGHT, Mode.VECTOR: 1, Mode.FULLTEXT: 0}[mode]
    scores = {}
    for key in words | cosines:
        by_words = words.get(key, 0) / best
        cosine = cosines.get(key)
        if cosine is None:  # Still being embedded: assume that it is as near in meaning as it is in words.
            cosine = by_words * max(known, default=0.5)
        scores[key] = weight * max(cosine, 0) + (1 - weight) * by_words
    return scores

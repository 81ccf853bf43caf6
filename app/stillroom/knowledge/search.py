"""Hybrid search: BM25 and vectors, fused by weighted scores, across the stores that a user may read."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from enum import StrEnum

from stillroom.core.citation import Passage
from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import printable
from stillroom.encoders.embedder import Embedder
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.store import Store
from stillroom.knowledge.terms import match_expression
from stillroom.workers.cpu import Foreground

MAX_TOP_K = 1000
VECTOR_WEIGHT = 0.65
_CANDIDATES = 60

_Key = tuple[Store, int]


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
    ) -> list[Passage]:
        """The best passages first. Any text is a valid query."""
        if not 1 <= top_k <= MAX_TOP_K:
            raise InvalidInput(f"The number of results must be between 1 and {MAX_TOP_K:,}.")
        scope = self._sources.by_store(principal, sources)
        query = printable(query).strip()
        if not (query and scope):
            return []
        with self._foreground.hold(), ExitStack() as views:
            vector = None if mode is Mode.FULLTEXT else self._embed(query, stop or threading.Event())
            expression = None if mode is Mode.VECTOR else match_expression(query)
            words: dict[_Key, float] = {}
            cosines: dict[_Key, float | None] = {}
            limit = max(_CANDIDATES, 2 * top_k)
            for store, ids in scope.items():
                views.enter_context(store.database.transaction(write=False))
                if expression:
                    words |= {(store, id): s for id, s in store.index.by_words(expression, ids, limit).items()}
                if vector:
                    cosines |= {(store, id): s for id, s in store.index.by_vector(vector, ids, limit).items()}
            if vector:
                cosines |= {key: key[0].index.similarity(vector, key[1]) for key in words if key not in cosines}
            scores = _fuse(words, cosines, mode)
            best = sorted(scores, key=scores.__getitem__, reverse=True)[:top_k]
            return [key[0].index.passage(key[1], scores[key], cosines.get(key)) for key in best]

    def _embed(self, query: str, stop: threading.Event) -> bytes:
        for _ in self._embedder.install(stop):  # Missing only where a library has come to a new machine.
            pass
        return self._embedder.embed([query], stop)[0]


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

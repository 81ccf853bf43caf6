"""The vector side of a search. Each space is searched with the query as its own embedder sees it."""

import math
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.encoders.embedder import Embedders
from stillroom.encoders.profile import EmbedderChoice, Profile
from stillroom.knowledge.index.parts import Space
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.store import Store
from stillroom.knowledge.team.notices import ANOTHER_MODEL, lacking


@dataclass(frozen=True)
class Nearness:
    to_query: float
    to_all: float
    """The mean over every wording of the query."""


class Meaning:
    def __init__(
        self, embedders: Embedders, wordings: Sequence[str], scope: Mapping[Store, Selection], stop: threading.Event
    ) -> None:
        """The first wording is the query itself."""
        self.notices: list[str] = []
        self._asked: dict[EmbedderChoice, tuple[Profile, list[bytes]]] = {}
        self._spaces = defaultdict[Store, list[Space]](list)
        self._known = defaultdict[Store, dict[int, Nearness]](dict)
        self._embedders, self._wordings, self._stop = embedders, wordings, stop
        self._wanted: list[tuple[Store, Space, str]] = []
        for store, selection in scope.items():
            names = {source.id: source.name for source in store.sources()}
            for space in store.index.vectors.spaces():
                if sources := selection.spaces.get(space.id):
                    self._wanted.append((store, space, ", ".join(sorted(names.get(id, id) for id in sources))))

    def embed_query(self) -> None:
        """Before anything else. It reads no store, so another thread may do it."""
        for store, space, names in self._wanted:
            if problem := self._ask(store, space):
                self.notices.append(f"{names} was searched by keywords alone. {problem}")
            else:
                self._spaces[store].append(space)

    def candidates(self, store: Store, selection: Selection, count: int) -> set[int]:
        known, found = self._known[store], set[int]()
        # Signs rank vectors only roughly, so more are read than are wanted: 4 for each in 100,000, and 9 in a million.
        read = round(count * (2 + math.sqrt(selection.size) / 140))
        for space in self._spaces[store]:
            queries = self._asked[space.embedder][1]
            likely = store.index.vectors.likely_nearest(space.id, queries, selection, read)
            self._measure(store, space, likely)
            found.update(sorted(known.keys() & likely, key=lambda id: known[id].to_all, reverse=True)[:count])
        return found

    def measure(self, store: Store, chunk_ids: Collection[int]) -> None:
        for space in self._spaces[store]:
            self._measure(store, space, chunk_ids)

    def nearness(self, store: Store, chunk_id: int) -> Nearness | None:
        """Of a chunk that has been measured. None if it has no usable vector."""
        return self._known[store].get(chunk_id)

    def _measure(self, store: Store, space: Space, chunk_ids: Iterable[int]) -> None:
        from stillroom.encoders.closeness import similarities

        known, (profile, queries) = self._known[store], self._asked[space.embedder]
        vectors = store.index.vectors.read(space.id, (id for id in chunk_ids if id not in known))
        for id, *each in zip(
            vectors, *(similarities(q, list(vectors.values()), profile) for q in queries), strict=True
        ):
            known[id] = Nearness(each[0], sum(each) / len(each))

    def _ask(self, store: Store, space: Space) -> str | None:
        """Return why the space cannot be searched, if so."""
        if store.in_team and not self._embedders.is_at_hand(space.embedder):
            return lacking(space.embedder)
        try:
            if space.embedder not in self._asked:
                embedder = self._embedders.ready(space.embedder, stop := self._stop)
                self._asked[space.embedder] = embedder.profile(stop), embedder.embed_queries(self._wordings, stop)
        except Cancelled:
            raise
        except StillroomError as error:
            return str(error)
        if not self._asked[space.embedder][0].made(space.probe):
            return (
                ANOTHER_MODEL
                if store.in_team
                else "Its search model is no longer the one that indexed it. Rebuild its index."
            )
        return None

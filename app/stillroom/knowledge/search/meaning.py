"""The vector side of a search. Each space is searched with the query as its own embedder sees it."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.encoders.embedder import Embedders
from stillroom.encoders.profile import EmbedderChoice, Profile
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.index.vectors import Space
from stillroom.knowledge.store import Store

_READ_FOR_EACH = 3
"""How many whole vectors are read for each that is wanted, since their signs rank them only roughly."""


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
        for store, selection in scope.items():
            for space in store.index.vectors.spaces():
                if space.id not in selection.spaces:
                    continue
                if problem := self._ask(embedders, space, wordings, stop):
                    names = (source.name for source, _, _ in store.sources() if source.id in selection.spaces[space.id])
                    self.notices.append(f"{', '.join(names)} was searched by keywords alone. {problem}")
                else:
                    self._spaces[store].append(space)

    def candidates(self, store: Store, selection: Selection, count: int) -> set[int]:
        known, found = self._known[store], set[int]()
        for space in self._spaces[store]:
            queries = self._asked[space.embedder][1]
            likely = store.index.vectors.likely_nearest(space.id, queries, selection, _READ_FOR_EACH * count)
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

    def _ask(self, embedders: Embedders, space: Space, wordings: Sequence[str], stop: threading.Event) -> str | None:
        """Return why the space cannot be searched, if so."""
        try:
            if space.embedder not in self._asked:
                embedder = embedders.ready(space.embedder, stop)
                self._asked[space.embedder] = embedder.profile(stop), embedder.embed_queries(wordings, stop)
        except Cancelled:
            raise
        except StillroomError as error:
            return str(error)
        if not self._asked[space.embedder][0].made(space.probe):
            return "Its search model is no longer the one that indexed it. Rebuild its index."
        return None

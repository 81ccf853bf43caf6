"""The vectors of a store's chunks, kept apart by the model that made them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from stillroom.encoders.profile import Distance, EmbedderChoice, Profile
from stillroom.knowledge.index.parts import Space
from stillroom.knowledge.index.selection import Selection
from stillroom.storage.database import Database

if TYPE_CHECKING:  # NumPy is loaded on first use, since most commands do not need it.
    from stillroom.knowledge.local.sketches import Sketches


class LocalVectors:
    """The writing methods are steps of a transaction that the caller holds."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sketches: dict[int, Sketches] = {}

    def spaces(self) -> list[Space]:
        rows = self._database.run("SELECT id, embedder, probe FROM spaces")
        return [Space(id, EmbedderChoice.from_json(embedder), probe) for id, embedder, probe in rows]

    def space_for(self, embedder: EmbedderChoice, profile: Profile) -> int:
        """A new one, unless this very model has made vectors here before."""
        for space in self.spaces():
            if space.embedder == embedder and profile.made(space.probe):
                return space.id
        id: int = self._database.value(
            "INSERT INTO spaces VALUES (NULL, ?, ?, ?, ?) RETURNING id",
            *(embedder.to_json(), profile.pooling, profile.distance, profile.probe),
        )
        # Vectors are read one at a time, and reading one decrypts those before it in its chunk.
        columns = f"vector float[{profile.dimensions}], chunk_size=8"
        self._database.run(f"CREATE VIRTUAL TABLE vectors_{id} USING vec0 ({columns})")
        return id

    def profile_of(self, space_id: int) -> Profile:
        ((probe, pooling, distance),) = self._database.run(
            "SELECT probe, pooling, distance FROM spaces WHERE id = ?", space_id
        )
        return Profile(probe, pooling, Distance(distance))

    def add(self, document_id: str, space_id: int, chunk_ids: range, vectors: Sequence[bytes]) -> None:
        from stillroom.knowledge.local.sketches import sketch

        rows = list(zip(chunk_ids, vectors, strict=True))
        self._database.run_many(f"INSERT INTO vectors_{space_id} (rowid, vector) VALUES (?, ?)", rows)
        values = (document_id, space_id, chunk_ids.start, sketch(vectors))
        self._database.run("INSERT INTO sketches VALUES (NULL, ?, ?, ?, ?)", *values)

    def drop(self, document_id: str, space_id: int, chunk_ids: range) -> None:
        self._database.run_many(f"DELETE FROM vectors_{space_id} WHERE rowid = ?", [(id,) for id in chunk_ids])
        self._database.run("DELETE FROM sketches WHERE document_id = ?", document_id)

    def read(self, space_id: int, chunk_ids: Iterable[int]) -> dict[int, bytes]:
        sql = f"SELECT rowid, vector FROM vectors_{space_id} WHERE rowid = ?"
        return dict(self._database.run_many(sql, [(id,) for id in sorted(chunk_ids)]))

    def likely_nearest(self, space_id: int, queries: Sequence[bytes], selection: Selection, count: int) -> list[int]:
        """By signs alone."""
        from stillroom.knowledge.local.sketches import Sketches

        sketches = self._sketches.setdefault(space_id, Sketches(self._database, space_id, len(queries[0]) // 4))
        return sketches.nearest(queries, selection.mask, count)

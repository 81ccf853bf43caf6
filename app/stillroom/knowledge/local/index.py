"""The way of chunks into the indexes on this computer, and out again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from stillroom.knowledge.index.index import CHUNK_COLUMNS, ChunkRow, Index, Published
from stillroom.knowledge.index.selection import Selections
from stillroom.knowledge.local.labels import LocalLabels
from stillroom.knowledge.local.vectors import LocalVectors
from stillroom.knowledge.local.words import LocalWords
from stillroom.storage.database import Database


class LocalSelections(Selections):
    def outdate(self) -> None:
        self._database.run("UPDATE settings SET value = value + 1 WHERE name = 'index_revision'")

    def _revision(self) -> str:
        return str(self._database.value("SELECT value FROM settings WHERE name = 'index_revision'"))


class LocalIndex(Index):
    """Its methods are steps of a transaction that the caller holds."""

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.words: LocalWords = LocalWords(database)
        self.labels: LocalLabels = LocalLabels(database)
        self.vectors: LocalVectors = LocalVectors(database)
        self.selections: LocalSelections = LocalSelections(database)

    def stage(self, document_id: str, chunks: Sequence[ChunkRow], *, keep_vectors: bool = False) -> bool:
        """Store the chunks, to be embedded. No search finds them yet. Return whether all have a vector already."""
        space, vectors = self.known_vectors(document_id, chunks) if keep_vectors else (None, [None] * len(chunks))
        self._database.run_many(
            f"INSERT INTO chunks (document_id, {CHUNK_COLUMNS}) VALUES (?{', ?' * len(ChunkRow._fields)})",
            [(document_id, *chunk) for chunk in chunks],
        )
        ids = self._database.run(
            "SELECT id FROM chunks WHERE document_id = ? AND NOT searchable ORDER BY id", document_id
        )
        self._database.run_many(
            "INSERT INTO staged_vectors (chunk_id, space_id, vector) VALUES (?, ?, ?)",
            [(id, space if vector else None, vector) for (id,), vector in zip(ids, vectors, strict=True)],
        )
        return all(vectors)

    def publish_words(self, document_id: str) -> None:
        sql = "UPDATE chunks SET searchable = 1 WHERE document_id = ? AND NOT searchable RETURNING id"
        if ids := self._database.run(sql, document_id):
            values = (document_id, min(ids)[0], len(ids))
            self._database.run(
                "INSERT INTO published (document_id, first_chunk, chunk_count) VALUES (?, ?, ?)", *values
            )
            self._add_words(document_id)

    def publish_vectors(self, document_id: str) -> None:
        published = self.published(document_id)
        assert published
        ids, staged = published.chunk_ids, "FROM staged_vectors WHERE chunk_id >= ? AND chunk_id < ?"
        rows = self._database.run(f"SELECT space_id, vector {staged} ORDER BY chunk_id", ids.start, ids.stop)
        self.vectors.add(document_id, rows[0][0], ids, [vector for _, vector in rows])
        self._database.run(f"DELETE {staged}", ids.start, ids.stop)
        self._database.run("UPDATE published SET space_id = ? WHERE id = ?", rows[0][0], published.id)
        self.selections.outdate()

    def remove(self, document_id: str) -> None:
        self.remove_published(document_id)
        self.remove_unpublished(document_id)

    def remove_published(self, document_id: str, *, erase: bool = True) -> None:
        """Without `erase`, the document stays, and its old words leave the index when that is next rewritten."""
        if published := self._drop_words(document_id, erase=erase):
            if published.space_id is not None:
                self.vectors.drop(document_id, published.space_id, published.chunk_ids)
            self._database.run("DELETE FROM published WHERE id = ?", published.id)
            self._database.run("DELETE FROM chunks WHERE document_id = ? AND searchable", document_id)
            self.selections.outdate()

    def remove_unpublished(self, document_id: str) -> None:
        self._database.run("DELETE FROM chunks WHERE document_id = ? AND NOT searchable", document_id)

    @contextmanager
    def renaming(self, document_id: str) -> Iterator[None]:
        """The keyword indexes hold a document's name. The vectors do not."""
        self._drop_words(document_id)
        yield
        self._add_words(document_id)

    def set_stemming(self, on: bool) -> None:
        if on != self.words.stemming:
            self.words.start_again(stemming=on)
            for first, count in self._database.run("SELECT first_chunk, chunk_count FROM published ORDER BY 1"):
                self.words.add(range(first, first + count))

    def _add_words(self, document_id: str) -> None:
        if published := self.published(document_id):
            self.words.add(published.chunk_ids)
            self.labels.add(published.id, document_id)
            self.selections.outdate()

    def _drop_words(self, document_id: str, *, erase: bool = True) -> Published | None:
        if published := self.published(document_id):
            self.words.drop(published.chunk_ids, erase=erase)
            self.labels.drop(published.id)
        return published

"""A document's way from queued to ready, each step one transaction, so that a crash loses at most that step."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.knowledge.chunking import Chunk, embedding_text
from stillroom.knowledge.reader import Extracted
from stillroom.knowledge.records import Document, Status
from stillroom.knowledge.store import Store


@dataclass(frozen=True)
class Unembedded:
    chunk_id: int
    document_id: str
    text: str


class Queue:
    """A document may be deleted at any moment, so each step allows for its being gone."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._database = store.database

    def has_work(self) -> bool:
        sql = "SELECT 1 FROM documents WHERE status IN ('queued', 'extracting', 'chunking', 'embedding') LIMIT 1"
        return bool(self._database.value(sql))

    def next_to_read(self) -> Document | None:
        """One that a crash interrupted, or else the one that has waited longest."""
        for status in (Status.CHUNKING, Status.EXTRACTING, Status.QUEUED):
            if id := self._database.value("SELECT id FROM documents WHERE status = ? ORDER BY rowid LIMIT 1", status):
                return self.store.document(id)
        return None

    def next_to_embed(self, limit: int) -> list[Unembedded]:
        rows = self._database.run(
            "SELECT chunk_id, document_id, heading, text FROM staged_vectors JOIN chunks ON id = chunk_id"
            " WHERE vector IS NULL ORDER BY chunk_id LIMIT ?",
            limit,
        )
        return [Unembedded(chunk, document, embedding_text(heading, text)) for chunk, document, heading, text in rows]

    def mark(self, id: str, status: Status) -> None:
        self._database.run("UPDATE documents SET status = ?, error = NULL WHERE id = ?", status, id)

    def save_chunks(self, id: str, extracted: Extracted, chunks: Sequence[Chunk]) -> None:
        with self._database.transaction():
            if (document := self.store.document(id)) is None:
                return
            self._database.run("REPLACE INTO texts VALUES (?, ?)", id, extracted.text)
            self._database.run(
                "UPDATE documents SET status = ?, pages = ?, warning = ?, chunks = ? WHERE id = ?",
                *(Status.EMBEDDING, extracted.pages, extracted.warning, len(chunks), id),
            )
            self.store.index.stage(id, chunks)
            if document.replaces is None:
                self.store.index.publish_words(id)

    def save_vectors(self, chunks: Sequence[Unembedded], vectors: Sequence[bytes]) -> None:
        with self._database.transaction():
            rows = [(vector, chunk.chunk_id) for chunk, vector in zip(chunks, vectors, strict=True)]
            self._database.run_many("UPDATE staged_vectors SET vector = ? WHERE chunk_id = ?", rows)
            # Chunks are embedded in order, so only the document that comes next can be unfinished.
            unfinished = {chunk.document_id for chunk in self.next_to_embed(1)}
            for id in dict.fromkeys(chunk.document_id for chunk in chunks):
                if id not in unfinished and (document := self.store.document(id)):
                    self._publish(document)

    def fail(self, id: str, cause: str) -> None:
        with self._database.transaction():
            self.store.index.remove(id)
            sql = "UPDATE documents SET status = ?, error = ?, chunks = 0 WHERE id = ?"
            self._database.run(sql, Status.FAILED, cause, id)

    def _publish(self, document: Document) -> None:
        if document.replaces:
            self.store.delete_document(document.replaces)
        self.store.index.publish_words(document.id)
        self.store.index.publish_vectors(document.id)
        self._database.run("UPDATE documents SET status = ?, replaces = NULL WHERE id = ?", Status.READY, document.id)

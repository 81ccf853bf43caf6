"""The queue on this computer. Each step is one transaction, so that a crash loses at most that step."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from stillroom.encoders.profile import EmbedderChoice, Profile
from stillroom.knowledge.chunking import Chunk, embedding_text
from stillroom.knowledge.queue import Queue
from stillroom.knowledge.reader import Extracted
from stillroom.knowledge.records import Chunking, Document, Status
from stillroom.storage.database import IN_LIST

if TYPE_CHECKING:
    from stillroom.knowledge.local.store import LocalStore


@dataclass(frozen=True)
class Unembedded:
    chunk_id: int
    document_id: str
    source_id: str
    text: str
    embedder: EmbedderChoice


class LocalQueue(Queue):
    def __init__(self, store: "LocalStore") -> None:
        super().__init__(store.database)
        self.store = store

    def take_next_to_read(self) -> tuple[Document, Chunking] | None:
        """One that a crash interrupted, or else the one that has waited longest. New documents go before rebuilds."""
        waiting = [f"status = '{status}'" for status in (Status.CHUNKING, Status.EXTRACTING, Status.QUEUED)]
        waiting += [f"rebuild = '{stage}' AND status = 'ready'" for stage in (Status.EXTRACTING, Status.QUEUED)]
        with self._database.transaction():
            ids = (self._database.value(f"SELECT id FROM documents WHERE {w} ORDER BY rowid LIMIT 1") for w in waiting)
            if (document := self.store.document(next(filter(None, ids), ""))) is None:
                return None
            self._begin_reading(document.id)
            return document, next(each.chunking for each in self.store.sources() if each.id == document.source_id)

    def next_to_embed(self, limit: int, without: Collection[str] = ()) -> list[Unembedded]:
        """All for the same embedder. `without` has the ids of sources that are to wait."""
        rows = self._database.run(
            "SELECT embedder, chunk_id, document_id, source_id, heading, text FROM staged_vectors"
            " CROSS JOIN chunks ON chunks.id = chunk_id CROSS JOIN documents ON documents.id = document_id"
            " CROSS JOIN sources ON sources.id = source_id"
            f" WHERE vector IS NULL AND source_id NOT {IN_LIST} ORDER BY chunk_id LIMIT ?",
            *(list(without), limit),
        )
        return [
            Unembedded(chunk, document, source, embedding_text(heading, text), EmbedderChoice.from_json(embedder))
            for embedder, chunk, document, source, heading, text in itertools.takewhile(
                lambda row: row[0] == rows[0][0], rows
            )
        ]

    def save_chunks(self, id: str, extracted: Extracted, chunks: Sequence[Chunk]) -> None:
        with self._database.transaction():
            if not self.is_being_read(id) or (document := self.store.document(id)) is None:
                return
            self._save_facts(id, extracted)
            self.store.index.stage(id, chunks)
            if document.status is Status.READY:
                self._database.run("UPDATE texts SET rebuilt = ? WHERE document_id = ?", extracted.text, id)
                self._database.run("UPDATE documents SET rebuild = 'embedding' WHERE id = ?", id)
                return
            self._database.run("REPLACE INTO texts VALUES (?, ?, NULL)", id, extracted.text)
            self._database.run("UPDATE documents SET status = 'embedding', chunks = ? WHERE id = ?", len(chunks), id)
            if document.replaces is None:
                self.store.index.publish_words(id)

    def save_vectors(self, chunks: Sequence[Unembedded], vectors: Sequence[bytes], profile: Profile) -> None:
        with self._database.transaction():
            space = self.store.index.vectors.space_for(chunks[0].embedder, profile)
            sql = "UPDATE staged_vectors SET space_id = ?, vector = ? WHERE chunk_id = ? RETURNING 1"
            pairs = zip(chunks, vectors, strict=True)
            saved = [chunk for chunk, vector in pairs if self._database.run(sql, space, vector, chunk.chunk_id)]
            for id in dict.fromkeys(chunk.document_id for chunk in saved):
                if self._all_in(id, space) and (document := self.store.document(id)):
                    self._publish(document)

    def _unembedded(self) -> int:
        return int(self._database.value("SELECT count(*) FROM staged_vectors WHERE vector IS NULL"))

    def _drop_chunks(self, id: str) -> None:
        self.store.index.remove(id)

    def _all_in(self, id: str, space: int) -> bool:
        """If the embedder changed part-way through a document, its earlier chunks are embedded again."""
        last = "(SELECT max(id) FROM chunks WHERE document_id = ?)"
        if self._database.value(f"SELECT vector IS NULL FROM staged_vectors WHERE chunk_id = {last}", id):
            return False  # Chunks are embedded in order.
        return not self._database.run(
            "UPDATE staged_vectors SET vector = NULL WHERE space_id IS NOT ?"
            " AND chunk_id IN (SELECT id FROM chunks WHERE document_id = ?) RETURNING 1",
            *(space, id),
        )

    def _stop_rebuilding(self, id: str, stage: Status | None) -> None:
        self.store.index.remove_unpublished(id)
        self._database.run("UPDATE texts SET rebuilt = NULL WHERE document_id = ? AND rebuilt IS NOT NULL", id)
        super()._stop_rebuilding(id, stage)

    def _publish(self, document: Document) -> None:
        id, index = document.id, self.store.index
        if document.status is Status.READY:
            index.remove_published(id)
            self._database.run("UPDATE texts SET text = rebuilt, rebuilt = NULL WHERE document_id = ?", id)
        if document.replaces and (earlier := self.store.document(document.replaces)):
            self.store.trash.put(earlier, document)
        index.publish_words(id)
        index.publish_vectors(id)
        self._database.run(
            "UPDATE documents SET status = 'ready', replaces = NULL, rebuild = nullif(rebuild, 'embedding'),"
            " chunks = (SELECT count(*) FROM chunks WHERE document_id = ?1) WHERE id = ?1",
            id,
        )

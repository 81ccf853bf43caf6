"""A document's way from queued to ready, each step one transaction, so that a crash loses at most that step."""

import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.encoders.profile import EmbedderChoice, Profile
from stillroom.knowledge.chunking import Chunk, embedding_text
from stillroom.knowledge.reader import Extracted
from stillroom.knowledge.records import Chunking, Document, Status
from stillroom.knowledge.store import Store
from stillroom.storage.database import IN_LIST

_NEW, _REBUILDING = "status IN ('queued', 'extracting', 'chunking', 'embedding')", "rebuild IS NOT NULL"
_UNSETTLED = f"({_NEW} OR {_REBUILDING})"
_UNREAD = "(status IN ('queued', 'extracting', 'chunking') OR rebuild IN ('queued', 'extracting'))"
_BEING_READ = "(status IN ('extracting', 'chunking') OR (status = 'ready' AND rebuild = 'extracting'))"


@dataclass(frozen=True)
class Unembedded:
    chunk_id: int
    document_id: str
    text: str
    embedder: EmbedderChoice


@dataclass(frozen=True)
class Load:
    """What is still to be done."""

    documents: int = 0
    unread: int = 0
    unread_bytes: int = 0
    unembedded_chunks: int = 0


class Queue:
    """A document may be deleted or cancelled at any moment, so each step allows for that.

    A rebuild takes a ready document through the same steps in its `rebuild` column, while its status stays `ready`.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self._database = store.database

    def has_work(self) -> bool:
        # Asked apart, so that each uses its index.
        return any(self._database.value(f"SELECT 1 FROM documents WHERE {w} LIMIT 1") for w in (_NEW, _REBUILDING))

    def load(self, source_ids: Sequence[str]) -> Load:
        if not self.has_work():
            return Load()
        ((documents, unread, size),) = self._database.run(
            f"SELECT count(*), total({_UNREAD}), total(size * {_UNREAD}) FROM documents"
            f" WHERE {_UNSETTLED} AND source_id {IN_LIST}",
            json.dumps(source_ids),
        )
        chunks = self._database.value("SELECT count(*) FROM staged_vectors WHERE vector IS NULL") if documents else 0
        return Load(documents, int(unread), int(size), chunks)

    def unsettled(self, ids: Sequence[str]) -> int:
        sql = f"SELECT count(*) FROM documents WHERE id {IN_LIST} AND {_UNSETTLED}"
        return int(self._database.value(sql, json.dumps(ids)))

    def take_next_to_read(self) -> tuple[Document, Chunking] | None:
        """One that a crash interrupted, or else the one that has waited longest. New documents go before rebuilds."""
        waiting = [f"status = '{status}'" for status in (Status.CHUNKING, Status.EXTRACTING, Status.QUEUED)]
        waiting += [f"rebuild = '{stage}' AND status = 'ready'" for stage in (Status.EXTRACTING, Status.QUEUED)]
        with self._database.transaction():
            ids = (self._database.value(f"SELECT id FROM documents WHERE {w} ORDER BY rowid LIMIT 1") for w in waiting)
            if (document := self.store.document(next(filter(None, ids), ""))) is None:
                return None
            stage = "rebuild = ?" if document.status is Status.READY else "status = ?, rebuild = NULL"
            self._database.run(f"UPDATE documents SET {stage} WHERE id = ?", Status.EXTRACTING, document.id)
            return document, next(each.chunking for each in self.store.sources() if each.id == document.source_id)

    def is_being_read(self, id: str) -> bool:
        return bool(self._database.value(f"SELECT 1 FROM documents WHERE id = ? AND {_BEING_READ}", id))

    def mark_chunking(self, id: str) -> None:
        self._database.run("UPDATE documents SET status = 'chunking' WHERE id = ? AND status = 'extracting'", id)

    def next_to_embed(self, limit: int) -> list[Unembedded]:
        """All for the same embedder."""
        rows = self._database.run(
            "SELECT embedder, chunk_id, document_id, heading, text FROM staged_vectors"
            " CROSS JOIN chunks ON chunks.id = chunk_id CROSS JOIN documents ON documents.id = document_id"
            " CROSS JOIN sources ON sources.id = source_id WHERE vector IS NULL ORDER BY chunk_id LIMIT ?",
            limit,
        )
        return [
            Unembedded(chunk, document, embedding_text(heading, text), EmbedderChoice.from_json(embedder))
            for embedder, chunk, document, heading, text in itertools.takewhile(lambda row: row[0] == rows[0][0], rows)
        ]

    def save_chunks(self, id: str, extracted: Extracted, chunks: Sequence[Chunk]) -> None:
        about = extracted.about
        with self._database.transaction():
            if not self.is_being_read(id) or (document := self.store.document(id)) is None:
                return
            self._database.run(
                "UPDATE documents SET kind = ?, title = ?, author = ?, date = ?, pages = ?, warning = ?, locked = ?,"
                " password = iif(?, password, NULL) WHERE id = ?",
                *(about.kind, about.title, about.author, about.date, about.pages, extracted.warning),
                *(extracted.locked, extracted.used_password, id),
            )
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
            # Chunks are embedded in order, so only the document that comes next can be unfinished.
            unfinished = {chunk.document_id for chunk in self.next_to_embed(1)}
            for id in dict.fromkeys(chunk.document_id for chunk in saved):
                if id not in unfinished and self._all_in(id, space) and (document := self.store.document(id)):
                    self._publish(document)

    def fail(self, id: str, cause: str, *, locked: bool = False) -> None:
        """A document that was being rebuilt keeps its old index."""
        with self._database.transaction():
            if (document := self.store.document(id)) and document.status is Status.READY:
                self._stop_rebuilding(id, None)
                self._database.run("UPDATE documents SET warning = ? WHERE id = ?", f"It was not rebuilt. {cause}", id)
                return
            self.store.index.remove(id)
            self._database.run(
                "UPDATE documents SET status = 'failed', rebuild = NULL, error = ?, locked = ?, chunks = 0,"
                " password = iif(?, NULL, password) WHERE id = ?",
                *(cause, locked, locked, id),
            )

    def redo(self, id: str) -> None:
        """Read it again: a failed one afresh, and any other as a rebuild, once it is ready."""
        with self._database.transaction():
            match self._database.value("SELECT status FROM documents WHERE id = ?", id):
                case Status.FAILED:
                    self._database.run("UPDATE documents SET status = 'queued', error = NULL WHERE id = ?", id)
                case Status.READY:
                    self._stop_rebuilding(id, Status.QUEUED)
                case Status.EXTRACTING | Status.CHUNKING | Status.EMBEDDING:
                    self._database.run("UPDATE documents SET rebuild = 'queued' WHERE id = ?", id)

    def cancel(self, source_ids: Sequence[str]) -> int:
        with self._database.transaction():
            sql = f"SELECT id, status FROM documents WHERE {_UNSETTLED} AND source_id {IN_LIST}"
            for id, status in (rows := self._database.run(sql, json.dumps(source_ids))):
                if status == Status.READY:
                    self._stop_rebuilding(id, None)
                else:
                    self.fail(id, "It was cancelled.")
            return len(rows)

    def _all_in(self, id: str, space: int) -> bool:
        """If the embedder changed part-way through a document, its earlier chunks are embedded again."""
        return not self._database.run(
            "UPDATE staged_vectors SET vector = NULL WHERE space_id IS NOT ?"
            " AND chunk_id IN (SELECT id FROM chunks WHERE document_id = ?) RETURNING 1",
            *(space, id),
        )

    def _stop_rebuilding(self, id: str, stage: Status | None) -> None:
        self.store.index.remove_unpublished(id)
        self._database.run("UPDATE texts SET rebuilt = NULL WHERE document_id = ? AND rebuilt IS NOT NULL", id)
        self._database.run("UPDATE documents SET rebuild = ? WHERE id = ?", stage, id)

    def _publish(self, document: Document) -> None:
        id, index = document.id, self.store.index
        if document.status is Status.READY:
            index.remove_published(id)
            self._database.run("UPDATE texts SET text = rebuilt, rebuilt = NULL WHERE document_id = ?", id)
        if document.replaces:
            self.store.delete_document(document.replaces)
        index.publish_words(id)
        index.publish_vectors(id)
        self._database.run(
            "UPDATE documents SET status = 'ready', replaces = NULL, rebuild = nullif(rebuild, 'embedding'),"
            " chunks = (SELECT count(*) FROM chunks WHERE document_id = ?1) WHERE id = ?1",
            id,
        )

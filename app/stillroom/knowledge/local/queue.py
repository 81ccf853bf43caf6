"""The queue on this computer. Each step is one transaction, so that a crash loses at most that step."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from stillroom.encoders.profile import EmbedderChoice, Profile
from stillroom.knowledge.ingest.chunking import embedding_text
from stillroom.knowledge.ingest.queue import DUE_FOR_REREAD, Queue
from stillroom.knowledge.ingest.reader_process import Extracted, Pieces
from stillroom.knowledge.records import Chunking, Document, Status
from stillroom.storage.database import IN_LIST

if TYPE_CHECKING:
    from stillroom.knowledge.local.store import LocalStore

_MOST_HURRIED = 20
_LAST_ID = 2**63 - 1
_UNTIL_PUBLISHED = -1
"""In `reread`, so that a rereading whose embedding is cancelled stays due."""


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
        self._asked_about: list[str] = []
        """The ids of documents that are to be embedded first, the most urgent at the front."""

    def hurry(self, ids: Sequence[str]) -> None:
        super().hurry(ids)
        self._asked_about = list(dict.fromkeys([*ids, *self._asked_about]))[:_MOST_HURRIED]

    def take_next_to_read(self) -> tuple[Document, Chunking] | None:
        """One that a crash interrupted, or else the one that has waited longest. New documents go before rebuilds."""
        waiting = [f"status = '{status}'" for status in (Status.CHUNKING, Status.EXTRACTING, Status.QUEUED)]
        waiting += [f"rebuild = '{stage}' AND status = 'ready'" for stage in (Status.EXTRACTING, Status.QUEUED)]
        with self._database.transaction():
            ids = (self._database.value(f"SELECT id FROM documents WHERE {w} ORDER BY rowid LIMIT 1") for w in waiting)
            if (document := self.store.document(next(filter(None, ids), ""))) is None:
                return None
            self._begin_reading(document.id)
            return self._with_chunking(document)

    def next_to_reread(self, without: Collection[str] = ()) -> tuple[Document, Chunking] | None:
        """`without` has the ids of sources that are to wait."""
        sql = f"SELECT id FROM documents WHERE {DUE_FOR_REREAD} AND source_id NOT {IN_LIST} ORDER BY reread DESC, rowid"
        with self._database.transaction(write=False):
            document = self.store.document(self._database.value(f"{sql} LIMIT 1", list(without)) or "")
            return self._with_chunking(document) if document else None

    def next_to_embed(self, limit: int, without: Collection[str] = ()) -> list[Unembedded]:
        """All for the same embedder. `without` has the ids of sources that are to wait."""
        return self._unembedded_between(0, _LAST_ID, limit, without)

    def urgent_to_embed(self, limit: int, without: Collection[str] = ()) -> list[Unembedded]:
        """The same, of a document that a question has been about."""
        sql = "SELECT min(chunks.id), max(chunks.id) FROM documents JOIN chunks ON document_id = documents.id"
        for id in self._asked_about:
            ((first, last),) = self._database.run(f"{sql} WHERE documents.id = ? AND status = 'embedding'", id)
            if first is not None and (chunks := self._unembedded_between(first, last, limit, without)):
                return chunks
        return []

    def save_chunks(self, id: str, extracted: Extracted, pieces: Pieces, *, reread: bool = False) -> None:
        with self._database.transaction():
            if not self.is_wanted(id, reread=reread) or (document := self.store.document(id)) is None:
                return
            is_rebuilt = document.status is Status.READY
            self._save_facts(id, extracted)
            self.store.structure.save(id, pieces.structure, pieces.members, staged=is_rebuilt)
            has_all_vectors = self.store.index.stage(id, pieces.chunks, keep_vectors=reread)
            if is_rebuilt:
                self._database.run("UPDATE texts SET rebuilt = ? WHERE document_id = ?", extracted.text, id)
                self._database.run("UPDATE documents SET rebuild = 'embedding' WHERE id = ?", id)
                if reread:
                    self._database.run("UPDATE documents SET reread = ? WHERE id = ?", _UNTIL_PUBLISHED, id)
                if has_all_vectors:
                    self._publish(document)
                return
            self._database.run("REPLACE INTO texts (document_id, text) VALUES (?, ?)", id, extracted.text)
            sql = "UPDATE documents SET status = 'embedding', chunks = ? WHERE id = ?"
            self._database.run(sql, len(pieces.chunks), id)
            self._note_reader(id)
            if document.replaces is None:
                self.store.index.publish_words(id)

    def tidy_up(self) -> None:
        """Once a run of rebuilds is over, so that the keyword index is rewritten once, and not for each document."""
        if self.store.index.words.has_marked:
            with self._database.transaction():
                self.store.index.words.rewrite()

    def save_vectors(self, chunks: Sequence[Unembedded], vectors: Sequence[bytes], profile: Profile) -> None:
        with self._database.transaction():
            space = self.store.index.vectors.space_for(chunks[0].embedder, profile)
            sql = "UPDATE staged_vectors SET space_id = ?, vector = ? WHERE chunk_id = ? RETURNING 1"
            pairs = zip(chunks, vectors, strict=True)
            saved = [chunk for chunk, vector in pairs if self._database.run(sql, space, vector, chunk.chunk_id)]
            for id in dict.fromkeys(chunk.document_id for chunk in saved):
                if self._all_in(id, space) and (document := self.store.document(id)):
                    self._publish(document)

    def _unembedded_between(self, first: int, last: int, limit: int, without: Collection[str]) -> list[Unembedded]:
        rows = self._database.run(
            "SELECT embedder, chunk_id, document_id, source_id, heading, text FROM staged_vectors"
            " CROSS JOIN chunks ON chunks.id = chunk_id CROSS JOIN documents ON documents.id = document_id"
            " CROSS JOIN sources ON sources.id = source_id"
            f" WHERE vector IS NULL AND chunk_id BETWEEN ? AND ? AND source_id NOT {IN_LIST} ORDER BY chunk_id LIMIT ?",
            *(first, last, list(without), limit),
        )
        return [
            Unembedded(chunk, document, source, embedding_text(heading, text), EmbedderChoice.from_json(embedder))
            for embedder, chunk, document, source, heading, text in itertools.takewhile(
                lambda row: row[0] == rows[0][0], rows
            )
        ]

    def _with_chunking(self, document: Document) -> tuple[Document, Chunking]:
        return document, next(each.chunking for each in self.store.sources() if each.id == document.source_id)

    def _unembedded(self) -> int:
        return int(self._database.value("SELECT count(*) FROM staged_vectors WHERE vector IS NULL"))

    def _drop_chunks(self, id: str) -> None:
        self.store.index.remove(id)
        self.store.structure.drop(id, staged=False)

    def _all_in(self, id: str, space: int) -> bool:
        """If the embedder changed part-way through a document, its earlier chunks are embedded again."""
        sql = "SELECT document_id FROM staged_vectors CROSS JOIN chunks ON id = chunk_id WHERE vector IS NULL"
        last = "(SELECT id FROM chunks WHERE document_id = ? ORDER BY id DESC LIMIT 1)"
        if self._database.value(f"{sql} AND chunk_id <= {last} ORDER BY chunk_id DESC LIMIT 1", id) == id:
            return False
        return not self._database.run(
            "UPDATE staged_vectors SET vector = NULL WHERE space_id IS NOT ?"
            " AND chunk_id IN (SELECT id FROM chunks WHERE document_id = ?) RETURNING 1",
            *(space, id),
        )

    def _stop_rebuilding(self, id: str, stage: Status | None) -> None:
        self.store.index.remove_unpublished(id)
        self.store.structure.drop(id, staged=True)
        self._database.run("UPDATE texts SET rebuilt = NULL WHERE document_id = ? AND rebuilt IS NOT NULL", id)
        super()._stop_rebuilding(id, stage)

    def _publish(self, document: Document) -> None:
        id, index = document.id, self.store.index
        if document.status is Status.READY:
            index.remove_published(id, erase=False)
            self.store.structure.publish(id)
            # A rebuild may have been under way when the library was migrated.
            if self._database.value("SELECT structure FROM chunks WHERE document_id = ? LIMIT 1", id):
                self._note_reader(id)
            self._database.run("UPDATE texts SET text = rebuilt, rebuilt = NULL WHERE document_id = ?", id)
        if document.replaces and (earlier := self.store.document(document.replaces)):
            self.store.trash.put(earlier, document)
        index.publish_words(id)
        index.publish_vectors(id)
        self._database.run(
            "UPDATE documents SET status = 'ready', replaces = NULL, rebuild = nullif(rebuild, 'embedding'),"
            f" reread = nullif(reread, {_UNTIL_PUBLISHED}),"
            " chunks = (SELECT count(*) FROM chunks WHERE document_id = ?1) WHERE id = ?1",
            id,
        )

"""The queue that a team's computers share."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from stillroom.core.errors import StillroomError
from stillroom.knowledge.ingest.queue import DUE_FOR_REREAD, NEW, REBUILDING, UNSETTLED, Queue
from stillroom.knowledge.ingest.reader_process import Extracted, Pieces
from stillroom.knowledge.records import READER, Document

if TYPE_CHECKING:
    from stillroom.knowledge.team.store import TeamStore

_CLAIM = 1
"""The class of an advisory lock."""
_LOOKED_AT = 200
"""More than there are computers at work."""
_WAITING = (NEW, REBUILDING, DUE_FOR_REREAD)
_IN_HAND = "(status IN ('extracting', 'chunking', 'embedding') OR (status = 'ready' AND rebuild = 'extracting'))"


class TeamQueue(Queue):
    """A claim is a lock that lasts as long as its connection, and the result is saved over that same connection.

    So no two computers have a document at once, one that has lost its claim cannot save, and the claim of one that
    has died is free again. The result is one transaction: the chunks are all there, once, or none is.
    """

    def __init__(self, store: "TeamStore") -> None:
        super().__init__(store.database)
        self._store = store

    def sources_with_work(self) -> set[str]:
        sql = " UNION ".join(f"SELECT source_id FROM documents WHERE {each}" for each in _WAITING)
        return {id for (id,) in self._database.run(sql)}

    def spaces_in_use(self, source_id: str) -> set[int]:
        """By the documents that are not about to be indexed again."""
        sql = "SELECT DISTINCT space_id FROM published JOIN documents ON documents.id = document_id"
        return {
            id for (id,) in self._database.run(f"{sql} WHERE documents.source_id = ? AND rebuild IS NULL", source_id)
        }

    @contextmanager
    def claim(self, source_ids: Sequence[str], stop: threading.Event) -> Iterator[Document | None]:
        """The one that has waited longest and that nobody has. New documents go first, and rereading last."""
        with self._store.database.holding(stop) as lease:
            try:
                yield self._take(source_ids)
            finally:
                try:
                    self._database.run("SELECT pg_advisory_unlock_all()")
                except StillroomError:
                    lease.connection.close()

    def is_being_read(self, id: str) -> bool:
        return bool(self._database.value(f"SELECT 1 FROM documents WHERE id = ? AND {_IN_HAND}", id))

    def mark_chunking(self, id: str) -> None:
        self._database.run("UPDATE documents SET status = 'embedding' WHERE id = ? AND status = 'extracting'", id)

    def finish(
        self, id: str, extracted: Extracted, pieces: Pieces, space_id: int, vectors: Sequence[bytes], *, reread: bool
    ) -> None:
        """Of a claimed document, unless it has been deleted or cancelled meanwhile."""
        with self._database.transaction():
            if self._status(id) and self.is_wanted(id, reread=reread):
                self.save(id, extracted, pieces, space_id, vectors)

    def save(
        self,
        id: str,
        extracted: Extracted,
        pieces: Pieces,
        space_id: int,
        vectors: Sequence[bytes],
        reader: int = READER,
    ) -> None:
        """Make it ready, within the caller's transaction."""
        self._note_reader(id, reader)
        self._store.structure.save(id, pieces.structure, pieces.members, staged=False)
        self._save_facts(id, extracted)
        sql = "INSERT INTO texts (document_id, text) VALUES (?, ?)"
        sql += " ON CONFLICT (document_id) DO UPDATE SET text = excluded.text"
        self._database.run(sql, id, extracted.text)
        (document,) = self._store.with_ids([id])
        self._store.index.publish(document, pieces.chunks, space_id, vectors)
        if document.replaces and (earlier := self._store.document(document.replaces)):
            self._store.trash.put(earlier, document)
        sql = "UPDATE documents SET status = 'ready', rebuild = nullif(rebuild, 'extracting'), chunks = ? WHERE id = ?"
        self._database.run(sql, len(pieces.chunks), id)

    def _take(self, source_ids: Sequence[str]) -> Document | None:
        for waiting in _WAITING:
            order = "reread DESC, rowid" if waiting == DUE_FOR_REREAD else "rowid"
            sql = f"SELECT id, rowid FROM documents WHERE {waiting} AND source_id = ANY (?) ORDER BY {order} LIMIT ?"
            for id, number in self._database.run(sql, list(source_ids), _LOOKED_AT):
                if self._database.value(f"SELECT pg_try_advisory_lock({_CLAIM}, ?::integer)", number):
                    with self._database.transaction():
                        if self._status(id) and self.unsettled([id]):  # Another may have finished it since.
                            self._begin_reading(id)
                            return self._store.document(id)
                        if self.urgency(id) is not None:
                            return self._store.document(id)
                    self._database.run("SELECT pg_advisory_unlock_all()")
        return None

    def _cancellable(self, source_ids: Sequence[str]) -> list[str]:
        """Only what the user has added: a colleague's uploads are theirs to cancel."""
        sql = f"SELECT id FROM documents WHERE {UNSETTLED} AND source_id = ANY (?) AND adder = session_user"
        return [id for (id,) in self._database.run(f"{sql} ORDER BY rowid FOR UPDATE", list(source_ids))]

    def _status(self, id: str) -> str | None:
        """It stays so until the transaction ends."""
        status: str | None = self._database.value("SELECT status FROM documents WHERE id = ? FOR UPDATE", id)
        return status

    def _drop_chunks(self, id: str) -> None:
        """None are stored before it is ready."""

    def _unembedded(self) -> int:
        return 0

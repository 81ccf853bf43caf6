"""A document's way from queued to ready. Each kind of store has its own way of doing the work and saving it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.knowledge.ingest.reader_process import Extracted
from stillroom.knowledge.records import READER, Status
from stillroom.storage.sql import Sql

NEW, REBUILDING = "status IN ('queued', 'extracting', 'chunking', 'embedding')", "rebuild IS NOT NULL"
UNSETTLED = f"({NEW} OR {REBUILDING})"
_UNREAD = "(status IN ('queued', 'extracting', 'chunking') OR rebuild IN ('queued', 'extracting'))"
DUE_FOR_REREAD = "(reread IS NOT NULL AND status = 'ready' AND rebuild IS NULL)"
_AFTER_A_FIRST_READING = 1
"""In `reread`, it comes before what an older reader has read, and after what a question has been about."""
_BEING_READ = "(status IN ('extracting', 'chunking') OR (status = 'ready' AND rebuild = 'extracting'))"


@dataclass(frozen=True)
class Load:
    """What is still to be done."""

    documents: int = 0
    unread: int = 0
    unread_bytes: int = 0
    unembedded_chunks: int = 0
    rereads: int = 0


class Queue(ABC):
    """A document may be deleted or cancelled at any moment, so each step allows for that.

    A rebuild takes a ready document through the same steps in its `rebuild` column, while its status stays `ready`.
    A rereading comes last. It keeps the vectors of unchanged text, and if it fails, the document stays as it is.
    """

    def __init__(self, database: Sql) -> None:
        self._database = database

    def has_work(self) -> bool:
        # Asked apart, so that each uses its index.
        return any(self._database.value(f"SELECT 1 FROM documents WHERE {w} LIMIT 1") for w in (NEW, REBUILDING))

    def has_unread(self) -> bool:
        waiting = ("status = 'queued'", "rebuild = 'queued' AND status = 'ready'")
        return any(self._database.value(f"SELECT 1 FROM documents WHERE {each} LIMIT 1") for each in waiting)

    def has_rereads(self) -> bool:
        return bool(self._database.value(f"SELECT 1 FROM documents WHERE {DUE_FOR_REREAD} LIMIT 1"))

    def hurry(self, ids: Sequence[str]) -> None:
        """Move their rereading, if that is due, to the front."""
        due = f"id {self._database.in_list} AND reread IS NOT NULL"
        if self._database.value(f"SELECT 1 FROM documents WHERE {due} LIMIT 1", list(ids)):
            self._database.run(f"UPDATE documents SET reread = ? WHERE {due}", time.time(), list(ids))

    def urgency(self, id: str | None = None) -> float | None:
        """Of this document's rereading, or of the most urgent one. None if that is not due."""
        sql = f"SELECT max(reread) FROM documents WHERE {DUE_FOR_REREAD}"
        urgency: float | None = self._database.value(f"{sql} AND id = ?", id) if id else self._database.value(sql)
        return urgency

    def give_up_rereading(self, id: str) -> None:
        self._database.run("UPDATE documents SET reread = NULL WHERE id = ?", id)

    def load(self, source_ids: Sequence[str]) -> Load:
        sql = f"SELECT count(*) FROM documents WHERE {DUE_FOR_REREAD} AND source_id {self._database.in_list}"
        rereads = int(self._database.value(sql, list(source_ids)))
        if not self.has_work():
            return Load(rereads=rereads)
        ((documents, unread, size),) = self._database.run(
            f"SELECT count(*), count(*) FILTER (WHERE {_UNREAD}), sum(size) FILTER (WHERE {_UNREAD}) FROM documents"
            f" WHERE {UNSETTLED} AND source_id {self._database.in_list}",
            list(source_ids),
        )
        return Load(documents, unread, int(size or 0), self._unembedded() if documents else 0, rereads)

    def unsettled(self, ids: Sequence[str]) -> int:
        sql = f"SELECT count(*) FROM documents WHERE id {self._database.in_list} AND {UNSETTLED}"
        return int(self._database.value(sql, list(ids)))

    def is_being_read(self, id: str) -> bool:
        return bool(self._database.value(f"SELECT 1 FROM documents WHERE id = ? AND {_BEING_READ}", id))

    def mark_chunking(self, id: str) -> None:
        self._database.run("UPDATE documents SET status = 'chunking' WHERE id = ? AND status = 'extracting'", id)

    def fail(self, id: str, cause: str, *, locked: bool = False) -> None:
        """A document that was being rebuilt keeps its old index."""
        with self._database.transaction():
            if self._status(id) == Status.READY:
                self._stop_rebuilding(id, None)
                self.give_up_rereading(id)
                self._database.run("UPDATE documents SET warning = ? WHERE id = ?", f"It was not rebuilt. {cause}", id)
                return
            self._drop_chunks(id)
            self._database.run(
                "UPDATE documents SET status = 'failed', rebuild = NULL, reread = NULL, error = ?1, locked = ?2,"
                " chunks = 0, password = CASE WHEN NOT ?2 THEN password END WHERE id = ?3",
                *(cause, locked, id),
            )

    def redo(self, id: str) -> None:
        """Read it again: a failed one afresh, and any other as a rebuild, once it is ready."""
        with self._database.transaction():
            match self._status(id):
                case Status.FAILED:
                    self._database.run("UPDATE documents SET status = 'queued', error = NULL WHERE id = ?", id)
                case Status.READY:
                    self._stop_rebuilding(id, Status.QUEUED)
                case Status.EXTRACTING | Status.CHUNKING | Status.EMBEDDING:
                    self._database.run("UPDATE documents SET rebuild = 'queued' WHERE id = ?", id)

    def cancel(self, source_ids: Sequence[str]) -> int:
        with self._database.transaction():
            for id in (ids := self._cancellable(source_ids)):
                if self._status(id) == Status.READY:
                    self._stop_rebuilding(id, None)
                else:
                    self.fail(id, "It was cancelled.")
            return len(ids)

    def _cancellable(self, source_ids: Sequence[str]) -> list[str]:
        sql = f"SELECT id FROM documents WHERE {UNSETTLED} AND source_id {self._database.in_list}"
        return [id for (id,) in self._database.run(sql, list(source_ids))]

    def _status(self, id: str) -> str | None:
        status: str | None = self._database.value("SELECT status FROM documents WHERE id = ?", id)
        return status

    def _begin_reading(self, id: str) -> None:
        stage = "rebuild = ?" if self._status(id) == Status.READY else "status = ?, rebuild = NULL"
        self._database.run(f"UPDATE documents SET {stage} WHERE id = ?", Status.EXTRACTING, id)

    def _save_facts(self, id: str, extracted: Extracted) -> None:
        about = extracted.about
        self._database.run(
            "UPDATE documents SET kind = ?, pages = ?, warning = ?, locked = ?,"
            " password = CASE WHEN ? THEN password END, reread = ? WHERE id = ?",
            *(about.kind, about.pages, extracted.warning),
            *(extracted.locked, extracted.used_password, _AFTER_A_FIRST_READING if extracted.has_put_off else None, id),
        )
        self._database.run(
            "UPDATE documents SET title = ?, author = ?, date = ?, record = ? WHERE id = ? AND NOT is_corrected",
            *(about.title, about.author, about.date, about.record.as_json() if about.record else None, id),
        )

    def _note_reader(self, id: str, reader: int = READER) -> None:
        self._database.run("UPDATE documents SET reader = ? WHERE id = ?", reader, id)

    def is_wanted(self, id: str, *, reread: bool) -> bool:
        return self.urgency(id) is not None if reread else self.is_being_read(id)

    def _stop_rebuilding(self, id: str, stage: Status | None) -> None:
        self._database.run("UPDATE documents SET rebuild = ? WHERE id = ?", stage, id)

    @abstractmethod
    def _drop_chunks(self, id: str) -> None:
        """Of a document that is not ready."""

    @abstractmethod
    def _unembedded(self) -> int:
        """How many chunks are stored, and wait for their vectors."""

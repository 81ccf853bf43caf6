"""A store's trash, and its memory of which document took the place of which."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from stillroom.knowledge.records import Document
from stillroom.knowledge.trash.records import KEPT_SECONDS, Cause, Trashed

if TYPE_CHECKING:
    from stillroom.knowledge.store import Store


class TrashTable:
    """Each change is a step of a transaction that the caller holds."""

    def __init__(self, store: "Store") -> None:
        self._store = store
        self._database = store.database

    def all(self, source_ids: Sequence[str]) -> list[Trashed]:
        """The latest first."""
        return self._select(f"source_id {self._database.in_list}", list(source_ids))

    def gone_with(self, source_id: str, path: str, sha256: str) -> Trashed | None:
        """The document whose file had gone and is back, under another name or with other content."""
        found = self._select(
            "source_id = ? AND (path = ? OR sha256 = ?) AND id IN (SELECT id FROM versions WHERE id = latest)",
            *(source_id, path, sha256),
        )
        return max(found, key=lambda each: each.sha256 == sha256, default=None)

    def put(self, document: Document, successor: Document | None = None) -> None:
        """In place of deleting it. A file that its successor has too is not kept twice."""
        latest = successor or document
        self._database.run("INSERT INTO versions VALUES (?, ?, ?)", document.id, document.source_id, latest.id)
        self.continue_as(document.id, latest.id)
        if successor is None or successor.sha256 != document.sha256:
            self._database.run(
                "INSERT INTO trash SELECT id, source_id, name, path, sha256, size, password, ?, ? FROM documents"
                " WHERE id = ?",
                *(Cause.REPLACED if successor else Cause.GONE, time.time(), document.id),
            )
            sql = "INSERT INTO trashed_originals SELECT document_id, part, data FROM originals WHERE document_id = ?"
            self._database.run(sql, document.id)
        self._store.remove_document(document.id)

    def continue_as(self, id: str, successor_id: str) -> None:
        self._database.run("UPDATE versions SET latest = ? WHERE latest = ?", successor_id, id)

    def latest(self, ids: Sequence[str]) -> dict[str, tuple[str, str]]:
        """For those that were replaced or have gone: the id of their source, and of their newest version."""
        sql = f"SELECT id, source_id, latest FROM versions WHERE id {self._database.in_list}"
        return {id: (source_id, latest) for id, source_id, latest in self._database.run(sql, list(ids))}

    def password(self, id: str) -> str | None:
        password: str | None = self._database.value("SELECT password FROM trash WHERE id = ?", id)
        return password

    def original(self, id: str) -> bytes:
        parts = self._database.run("SELECT data FROM trashed_originals WHERE document_id = ? ORDER BY part", id)
        return b"".join(part for (part,) in parts)

    def take_out(self, entry: Trashed, name: str, path: str | None) -> None:
        """Queue it as a document again."""
        data, password = self.original(entry.id), self.password(entry.id)
        self._database.run("DELETE FROM versions WHERE id = ?", entry.id)
        self._store.insert_document(entry.source_id, name, path, data, entry.sha256, None, id=entry.id)
        self._store.set_password(entry.id, password)

    def erase(self, entries: Sequence[Trashed]) -> None:
        """A document of which no version is left then counts as deleted."""
        self._database.run(f"DELETE FROM trash WHERE id {self._database.in_list}", [each.id for each in entries])
        self._store.note_deleted([])
        self.erase_versions_of([each.id for each in entries])

    def erase_versions_of(self, latest_ids: Sequence[str]) -> None:
        self._forget(f"latest {self._database.in_list}", list(latest_ids))

    def erase_source(self, source_id: str) -> None:
        self._forget("source_id = ?", source_id)

    def expire(self, source_ids: Sequence[str]) -> bool:
        """In a transaction of its own. Return whether anything was due."""
        condition = f"source_id {self._database.in_list} AND trashed < ?"
        if due := self._select(condition, list(source_ids), time.time() - KEPT_SECONDS):
            with self._database.transaction():
                self.erase(due)
        return bool(due)

    def _forget(self, condition: str, value: Any) -> None:
        if rows := self._database.run(f"DELETE FROM versions WHERE {condition} RETURNING id", value):
            self._store.note_deleted([id for (id,) in rows])

    def _select(self, condition: str, *values: Any) -> list[Trashed]:
        sql = f"SELECT cause, trashed, id, source_id, name, path, sha256, size FROM trash WHERE {condition}"
        return [
            Trashed(id, source_id, name, path, sha256, size, Cause(cause), trashed)
            for cause, trashed, id, source_id, name, path, sha256, size in self._database.run(
                f"{sql} ORDER BY trashed DESC", *values
            )
        ]

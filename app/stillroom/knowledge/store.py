"""The sources and documents of one database. Access is the caller's concern."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any

from stillroom.core.principal import Principal
from stillroom.core.text import fold
from stillroom.encoders.profile import EmbedderChoice
from stillroom.extract.job import PageKey
from stillroom.extract.ocr.scan import Scan
from stillroom.extract.sniffing import HEAD_BYTES, guess
from stillroom.knowledge.index.index import Index
from stillroom.knowledge.records import Chunking, Counts, Document, Method, Source, Status, new_id
from stillroom.storage.database import IN_LIST, Database

_PART_BYTES = 1 << 20
_COLUMNS = (
    "status, id, source_id, name, path, sha256, size, added, replaces, error, warning, pages, chunks,"
    " kind, title, author, date, locked, rebuild"
)


class Store:
    def __init__(self, database: Database, *, personal: bool) -> None:
        self.database = database
        self.personal = personal
        self.index = Index(database)

    def sources(self) -> list[Source]:
        rows = self.database.run(
            "SELECT organisation, creator, id, name, description, embedder, chunking, chunk_size, chunk_overlap"
            " FROM sources"
        )
        sources = []
        for organisation, creator, id, name, about, embedder, method, size, overlap in rows:
            settings = Chunking(Method(method), size, overlap), EmbedderChoice.from_json(embedder)
            sources.append(Source(id, name, about, self.personal, organisation, creator, *settings))
        return sources

    def insert_source(self, creator: Principal, name: str, description: str) -> Source:
        source = Source(new_id(), name, description, self.personal, *(who := (creator.organisation, creator.user)))
        values = (source.id, *who, name, description, time.time(), *astuple(source.chunking))
        sql = "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.database.run(sql, *values, source.embedder.to_json())
        return source

    def set_chunking(self, id: str, chunking: Chunking) -> None:
        sql = "UPDATE sources SET chunking = ?, chunk_size = ?, chunk_overlap = ? WHERE id = ?"
        self.database.run(sql, *astuple(chunking), id)

    def set_embedder(self, id: str, embedder: EmbedderChoice) -> None:
        self.database.run("UPDATE sources SET embedder = ? WHERE id = ?", embedder.to_json(), id)

    def update_source(self, id: str, name: str, description: str) -> None:
        self.database.run("UPDATE sources SET name = ?, description = ? WHERE id = ?", name, description, id)

    def delete_source(self, id: str) -> None:
        with self.database.transaction():
            self.delete_documents(self.documents(id))
            self.database.run("DELETE FROM sources WHERE id = ?", id)

    def counts(self, source_id: str) -> Counts:
        sql = "SELECT status, count(*), count(warning) FROM documents WHERE source_id = ? GROUP BY status"
        counts = {status: (count, warned) for status, count, warned in self.database.run(sql, source_id)}
        (ready, partly_read), (failed, _) = counts.pop(Status.READY, (0, 0)), counts.pop(Status.FAILED, (0, 0))
        return Counts(ready, sum(count for count, _ in counts.values()), failed, partly_read)

    def kinds(self, source_id: str) -> dict[str, int]:
        """How many documents there are of each, the most frequent first."""
        sql = "SELECT kind, count(*) FROM documents WHERE source_id = ? AND replaces IS NULL GROUP BY 1"
        return dict(self.database.run(f"{sql} ORDER BY 2 DESC, 1", source_id))

    def document(self, id: str) -> Document | None:
        return next(iter(self._select("id = ?", id)), None)

    def documents(self, source_id: str, limit: int = -1, offset: int = 0) -> list[Document]:
        return self._select("source_id = ? ORDER BY folded_name LIMIT ? OFFSET ?", source_id, limit, offset)

    def names(self, source_id: str) -> list[tuple[str, str]]:
        """The newest last."""
        sql = "SELECT id, name FROM documents WHERE source_id = ? AND replaces IS NULL ORDER BY rowid"
        return self.database.run(sql, source_id)

    def with_ids(self, ids: Sequence[str]) -> list[Document]:
        return self._select(f"id {IN_LIST}", json.dumps(ids))

    def named(self, source_id: str, name: str) -> list[Document]:
        return self._select("source_id = ? AND folded_name = ?", source_id, fold(name))

    def at_path(self, source_id: str, path: str) -> list[Document]:
        return self._select("source_id = ? AND path = ?", source_id, path)

    def with_hash(self, source_id: str, start: str) -> list[Document]:
        return self._select("+source_id = ?1 AND sha256 BETWEEN ?2 AND ?2 || 'g'", source_id, start)

    def successor(self, id: str) -> Document | None:
        return next(iter(self._select("replaces = ?", id)), None)

    def insert_document(
        self, source_id: str, name: str, path: str | None, data: bytes, sha256: str, replaces: str | None
    ) -> str:
        id, view = new_id(), memoryview(data)
        parts = [(id, n, view[at : at + _PART_BYTES]) for n, at in enumerate(range(0, len(data), _PART_BYTES))]
        kind = likely.name if (likely := guess(name, data[:HEAD_BYTES])) else "Other"  # Until the reader has looked.
        with self.database.transaction():
            self.database.run(
                "INSERT INTO documents"
                " (id, source_id, name, folded_name, path, sha256, size, added, replaces, status, kind)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(id, source_id, name, fold(name), path, sha256, len(data), time.time(), replaces, Status.QUEUED, kind),
            )
            self.database.run_many("INSERT INTO originals VALUES (?, ?, ?)", parts)
        return id

    def move_document(self, id: str, name: str, path: str) -> None:
        with self.database.transaction(), self.index.renaming(id):
            sql = "UPDATE documents SET name = ?, folded_name = ?, path = ? WHERE id = ?"
            self.database.run(sql, name, fold(name), path, id)

    def password(self, id: str) -> str | None:
        password: str | None = self.database.value("SELECT password FROM documents WHERE id = ?", id)
        return password

    def set_password(self, id: str, password: str | None) -> None:
        self.database.run("UPDATE documents SET password = ? WHERE id = ?", password, id)

    def scans(self, id: str) -> dict[PageKey, Scan]:
        rows = self.database.run("SELECT part, page, scan FROM scans WHERE document_id = ?", id)
        return {(part, page): Scan.from_json(scan) for part, page, scan in rows}

    def save_scans(self, id: str, scans: Mapping[PageKey, Scan]) -> None:
        rows = [(part, page, scan.to_json(), id) for (part, page), scan in scans.items()]
        self.database.run_many("REPLACE INTO scans SELECT id, ?, ?, ? FROM documents WHERE id = ?", rows)

    def delete_documents(self, documents: Sequence[Document]) -> None:
        with self.database.transaction(), self.index.words.dropping(sum(each.chunks for each in documents)):
            for document in documents:
                self.delete_document(document.id)

    def delete_document(self, id: str) -> None:
        """Remove its file, text, chunks and vectors, and leave no trace of them in free pages or in the log."""
        with self.database.transaction():
            self.database.after_commit(self.database.scrub)
            self.database.run("UPDATE settings SET value = value + 1 WHERE name = 'deletions'")
            self.index.remove(id)
            self.database.run("DELETE FROM documents WHERE id = ?", id)

    def deletions(self) -> int:
        """How many there have been, by any process."""
        return int(self.database.value("SELECT value FROM settings WHERE name = 'deletions'"))

    def original(self, id: str) -> bytes:
        rows = self.database.run("SELECT data FROM originals WHERE document_id = ? ORDER BY part", id)
        return b"".join(data for (data,) in rows)

    def text(self, id: str) -> str | None:
        text: str | None = self.database.value("SELECT text FROM texts WHERE document_id = ?", id)
        return text

    def _select(self, condition: str, *values: Any) -> list[Document]:
        rows = self.database.run(f"SELECT {_COLUMNS} FROM documents WHERE {condition}", *values)
        fields: list[Any] = [
            (Status(status), *rest, bool(locked), bool(rebuild)) for status, *rest, locked, rebuild in rows
        ]
        return [Document(*each) for each in fields]

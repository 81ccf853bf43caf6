"""The sources and documents of one database, in SQL that SQLite and PostgreSQL both take."""

import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import astuple
from typing import Any

from stillroom.access.rules import Level
from stillroom.core.bib_record import BibRecord, record_from
from stillroom.core.text import fold
from stillroom.encoders.profile import EmbedderChoice
from stillroom.extract.job import PageKey
from stillroom.extract.ocr.scan import Scan
from stillroom.extract.pages.region import Region, regions_as_json, regions_from_json
from stillroom.extract.sniffing import HEAD_BYTES, guess
from stillroom.knowledge.index.index import Index
from stillroom.knowledge.ingest.queue import Queue
from stillroom.knowledge.records import Chunking, Counts, Document, Source, Status
from stillroom.knowledge.structure import Structure
from stillroom.knowledge.trash.table import TrashTable
from stillroom.storage.sql import Sql

SOURCE_COLUMNS = "organisation, creator, id, name, description, embedder, chunking, chunk_size, chunk_overlap"
_ALL = 1 << 62
PART_BYTES = 1 << 20
_COLUMNS = (
    "status, id, source_id, name, path, sha256, size, added, replaces, error, warning, pages, chunks,"
    " kind, title, author, date, locked, rebuild, reader, reread IS NOT NULL AND status != 'failed',"
    " record, is_corrected"
)


class Store(ABC):
    """Access is the caller's concern, though a team's server checks it again."""

    database: Sql
    index: Index
    queue: Queue
    trash: TrashTable
    in_team = False

    @property
    def structure(self) -> Structure:
        return Structure(self.database)

    @abstractmethod
    def sources(self) -> list[Source]: ...

    @abstractmethod
    def new_id(self) -> str: ...

    @abstractmethod
    def viewing(self, stop: threading.Event) -> AbstractContextManager[None]:
        """A steady view, for a search."""

    @abstractmethod
    def remove_document(self, id: str) -> None:
        """With its file, text, chunks and vectors. It is one step of `delete_documents`, or of `trash.put`."""

    @abstractmethod
    def note_deleted(self, ids: Sequence[str]) -> None:
        """Something has been erased, and these documents are gone for good."""

    @abstractmethod
    def gone_among(self, ids: Sequence[str]) -> dict[str, bool]:
        """Of ids that are no document's or version's: those that have gone, and whether surely by a deletion."""

    @abstractmethod
    def _remove_documents(self, documents: Sequence[Document]) -> None: ...

    def delete_documents(self, documents: Sequence[Document]) -> None:
        """For good, and with their earlier versions."""
        with self.database.transaction():
            self._remove_documents(documents)
            self.note_deleted(ids := [document.id for document in documents])
            self.trash.erase_versions_of(ids)

    def note_use(self, action: str, source_ids: Sequence[str], document: str = "") -> None:  # noqa: B027
        """Tell of a search, a reading or an export, if the store has a log of its own."""

    def _insert_source(self, source: Source) -> Source:
        values = (source.id, source.organisation, source.creator, source.name, source.description, time.time())
        sql = (
            "INSERT INTO sources (id, organisation, creator, name, description, created, chunking, chunk_size,"
            " chunk_overlap, embedder) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        )
        self.database.run(sql, *values, *astuple(source.chunking), source.embedder.to_json())
        return source

    def grants(self, source_id: str) -> dict[str, Level]:
        rows = self.database.run('SELECT "user", level FROM grants WHERE source_id = ? ORDER BY 1', source_id)
        return {user: Level(level) for user, level in rows}

    def grant(self, source_id: str, user: str, level: Level) -> None:
        if level is Level.NONE:
            self.database.run('DELETE FROM grants WHERE source_id = ? AND "user" = ?', source_id, user)
        else:
            sql = 'INSERT INTO grants VALUES (?, ?, ?) ON CONFLICT (source_id, "user")'
            self.database.run(f"{sql} DO UPDATE SET level = excluded.level", source_id, user, level)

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
            self.trash.erase_source(id)
            self.database.run("DELETE FROM sources WHERE id = ?", id)

    def counts(self, source_ids: Sequence[str]) -> dict[str, Counts]:
        counts = dict.fromkeys(source_ids, Counts())
        sql = (
            f"SELECT source_id, status, count(*), count(warning) FROM documents WHERE source_id {self.database.in_list}"
        )
        for id, status, count, warned in self.database.run(f"{sql} GROUP BY 1, 2", list(source_ids)):
            settled = {Status.READY: Counts(ready=count, partly_read=warned), Status.FAILED: Counts(failed=count)}
            counts[id] += settled.get(status, Counts(indexing=count))
        return counts

    def kinds(self, source_id: str) -> dict[str, int]:
        """How many documents there are of each, the most frequent first."""
        sql = "SELECT kind, count(*) FROM documents WHERE source_id = ? AND replaces IS NULL GROUP BY 1"
        return dict(self.database.run(f"{sql} ORDER BY 2 DESC, 1", source_id))

    def document(self, id: str) -> Document | None:
        return next(iter(self._select("id = ?", id)), None)

    def documents(self, source_id: str, limit: int = -1, offset: int = 0) -> list[Document]:
        return self._select(
            "source_id = ? ORDER BY folded_name LIMIT ? OFFSET ?", source_id, _ALL if limit < 0 else limit, offset
        )

    def names(self, source_id: str) -> list[tuple[str, str]]:
        """The newest last."""
        sql = "SELECT id, name FROM documents WHERE source_id = ? AND replaces IS NULL ORDER BY rowid"
        return self.database.run(sql, source_id)

    def with_ids(self, ids: Sequence[str]) -> list[Document]:
        return self._select(f"id {self.database.in_list}", list(ids))

    def sources_of(self, ids: Sequence[str]) -> dict[str, str]:
        """The id of each document's source, for those that exist."""
        return dict(
            self.database.run(f"SELECT id, source_id FROM documents WHERE id {self.database.in_list}", list(ids))
        )

    def named(self, source_id: str, name: str) -> list[Document]:
        return self._select("source_id = ? AND folded_name = ?", source_id, fold(name))

    def at_path(self, source_id: str, path: str) -> list[Document]:
        return self._select("source_id = ? AND path = ?", source_id, path)

    def paths_under(self, source_id: str, start: str) -> list[str]:
        sql = f"SELECT path FROM documents WHERE source_id = ? AND substr(path, 1, {len(start):d}) = ?"
        return [path for (path,) in self.database.run(sql, source_id, start)]

    def called(self, reference: str, source_ids: Sequence[str]) -> list[Document]:
        """By their name, or else by at least 8 digits of their SHA-256."""
        found = self._select(
            f"source_id {self.database.in_list} AND folded_name = ?", list(source_ids), fold(reference)
        )
        if not found and re.fullmatch("[0-9a-f]{8,64}", start := reference.lower()):
            found = self._select("sha256 BETWEEN ? AND ?", start, f"{start}g")
        return [document for document in found if document.source_id in source_ids]

    def successor(self, id: str) -> Document | None:
        return next(iter(self._select("replaces = ?", id)), None)

    def insert_document(
        self,
        source_id: str,
        name: str,
        path: str | None,
        data: bytes,
        sha256: str,
        replaces: str | None,
        *,
        id: str = "",
    ) -> str:
        id, view = id or self.new_id(), memoryview(data)
        parts = [(id, n, view[at : at + PART_BYTES]) for n, at in enumerate(range(0, len(data), PART_BYTES))]
        kind = likely.name if (likely := guess(name, data[:HEAD_BYTES])) else "Other"  # Until the reader has looked.
        with self.database.transaction():
            self.database.run(
                "INSERT INTO documents"
                " (id, source_id, name, folded_name, path, sha256, size, added, replaces, status, kind)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(id, source_id, name, fold(name), path, sha256, len(data), time.time(), replaces, Status.QUEUED, kind),
            )
            self.database.run_many("INSERT INTO originals (document_id, part, data) VALUES (?, ?, ?)", parts)
            if replaces and (earlier := self.document(replaces)) and earlier.is_corrected and earlier.record:
                self._save_record(id, earlier.record, earlier.date)
        return id

    @abstractmethod
    def correct(self, document: Document, record: BibRecord) -> None:
        """Within the caller's transaction. A question can then name the document by that record."""

    def _save_record(self, id: str, record: BibRecord, day: str | None) -> None:
        self.database.run(
            "UPDATE documents SET record = ?, is_corrected = ?, title = ?, author = ?, date = ? WHERE id = ?",
            *(record.as_json(), True, record.title or None, record.names or None, record.day_within(day) or day, id),
        )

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
        self.database.run_many(
            "INSERT INTO scans (document_id, part, page, scan) SELECT id, ?, ?, ? FROM documents WHERE id = ?"
            " ON CONFLICT (document_id, part, page) DO UPDATE SET scan = excluded.scan",
            rows,
        )

    def regions(self, id: str) -> dict[PageKey, list[Region]]:
        rows = self.database.run("SELECT part, page, regions FROM regions WHERE document_id = ?", id)
        return {(part, page): regions_from_json(regions) for part, page, regions in rows}

    def save_regions(self, id: str, regions: Mapping[PageKey, Sequence[Region]]) -> None:
        self.database.run_many(
            "INSERT INTO regions (document_id, part, page, regions) SELECT id, ?, ?, ? FROM documents WHERE id = ?"
            " ON CONFLICT DO NOTHING",
            [(part, page, regions_as_json(found), id) for (part, page), found in regions.items()],
        )

    def original(self, id: str) -> bytes:
        rows = self.database.run("SELECT data FROM originals WHERE document_id = ? ORDER BY part", id)
        return b"".join(data for (data,) in rows)

    def text(self, id: str) -> str | None:
        text: str | None = self.database.value("SELECT text FROM texts WHERE document_id = ?", id)
        return text

    def text_between(self, id: str, start: int, end: int) -> str:
        sql = f"SELECT substr(text, {start + 1:d}, {max(end - start, 0):d}) FROM texts WHERE document_id = ?"
        return str(self.database.value(sql, id) or "")

    def _select(self, condition: str, *values: Any) -> list[Document]:
        rows = self.database.run(f"SELECT {_COLUMNS} FROM documents WHERE {condition}", *values)
        fields: list[Any] = [
            (
                Status(status),
                *rest,
                bool(locked),
                bool(rebuild),
                reader,
                bool(reread),
                record_from(record),
                bool(corrected),
            )
            for status, *rest, locked, rebuild, reader, reread, record, corrected in rows
        ]
        return [Document(*each) for each in fields]

"""The library, or a user's personal store."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager

from stillroom.core.bib_record import BibRecord
from stillroom.core.principal import Principal
from stillroom.core.text import fold
from stillroom.encoders.profile import EmbedderChoice
from stillroom.knowledge.local.index import LocalIndex
from stillroom.knowledge.local.queue import LocalQueue
from stillroom.knowledge.records import Chunking, Document, Method, Source, new_id
from stillroom.knowledge.store import SOURCE_COLUMNS, Store
from stillroom.knowledge.trash.table import TrashTable
from stillroom.storage.database import IN_LIST, Database
from stillroom.storage.room import require_room


class LocalStore(Store):
    def __init__(self, database: Database, *, personal: bool) -> None:
        self.personal = personal
        self.database: Database = database
        self.index: LocalIndex = LocalIndex(database)
        self.queue: LocalQueue = LocalQueue(self)
        self.trash = TrashTable(self)

    def sources(self) -> list[Source]:
        rows, sources = self.database.run(f"SELECT {SOURCE_COLUMNS} FROM sources"), []
        for organisation, creator, id, name, about, embedder, method, size, overlap in rows:
            settings = Chunking(Method(method), size, overlap), EmbedderChoice.from_json(embedder)
            sources.append(Source(id, name, about, self.personal, organisation, creator, *settings))
        return sources

    def new_id(self) -> str:
        return new_id()

    def viewing(self, stop: threading.Event) -> AbstractContextManager[None]:
        return self.database.transaction(write=False)

    def insert_source(self, creator: Principal, name: str, description: str) -> Source:
        return self._insert_source(
            Source(new_id(), name, description, self.personal, creator.organisation, creator.user)
        )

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
        require_room(self.database.path.parent, 2 * len(data))  # It is written to the log, and then to the file.
        self.database.run("DELETE FROM declined WHERE source_id = ? AND sha256 = ?", source_id, sha256)
        return super().insert_document(source_id, name, path, data, sha256, replaces, id=id)

    def correct(self, document: Document, record: BibRecord) -> None:
        with self.index.renaming(document.id):
            self._save_record(document.id, record, document.date)

    def move_document(self, id: str, name: str, path: str) -> None:
        with self.database.transaction(), self.index.renaming(id):
            sql = "UPDATE documents SET name = ?, folded_name = ?, path = ? WHERE id = ?"
            self.database.run(sql, name, fold(name), path, id)

    def remove_document(self, id: str) -> None:
        with self.database.transaction():
            self.note_deleted([])
            self.index.remove(id)
            self.database.run("DELETE FROM documents WHERE id = ?", id)

    def note_deleted(self, ids: Sequence[str]) -> None:
        """No trace of what was erased is left in free pages or in the log."""
        self.database.after_commit(self.database.scrub)
        self.database.run("UPDATE settings SET value = value + 1 WHERE name = 'deletions'")
        self.database.run_many("INSERT OR IGNORE INTO deleted VALUES (?)", [(id,) for id in ids])

    def gone_among(self, ids: Sequence[str]) -> dict[str, bool]:
        noted = {id for (id,) in self.database.run(f"SELECT id FROM deleted WHERE id {IN_LIST}", list(ids))}
        return {id: id in noted for id in ids}

    def _remove_documents(self, documents: Sequence[Document]) -> None:
        sql = "INSERT INTO declined SELECT source_id, ? FROM watches WHERE source_id = ?"
        self.database.run_many(sql, [(document.sha256, document.source_id) for document in documents])
        with self.index.words.dropping(sum(each.chunks for each in documents)):
            for document in documents:
                self.remove_document(document.id)

    def deletions(self) -> int:
        """How many there have been, by any process."""
        return int(self.database.value("SELECT value FROM settings WHERE name = 'deletions'"))

"""The library, or a user's personal store."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager

from stillroom.core.principal import Principal
from stillroom.core.text import fold
from stillroom.encoders.profile import EmbedderChoice
from stillroom.knowledge.local.index import LocalIndex
from stillroom.knowledge.local.queue import LocalQueue
from stillroom.knowledge.records import Chunking, Document, Method, Source, new_id
from stillroom.knowledge.store import SOURCE_COLUMNS, Store
from stillroom.storage.database import Database


class LocalStore(Store):
    def __init__(self, database: Database, *, personal: bool) -> None:
        self.personal = personal
        self.database: Database = database
        self.index: LocalIndex = LocalIndex(database)
        self.queue: LocalQueue = LocalQueue(self)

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

    def move_document(self, id: str, name: str, path: str) -> None:
        with self.database.transaction(), self.index.renaming(id):
            sql = "UPDATE documents SET name = ?, folded_name = ?, path = ? WHERE id = ?"
            self.database.run(sql, name, fold(name), path, id)

    def delete_documents(self, documents: Sequence[Document]) -> None:
        with self.database.transaction(), self.index.words.dropping(sum(each.chunks for each in documents)):
            for document in documents:
                self.delete_document(document.id)

    def delete_document(self, id: str) -> None:
        """No trace of it is left in free pages or in the log."""
        with self.database.transaction():
            self.database.after_commit(self.database.scrub)
            self.database.run("UPDATE settings SET value = value + 1 WHERE name = 'deletions'")
            self.index.remove(id)
            self.database.run("DELETE FROM documents WHERE id = ?", id)

    def deletions(self) -> int:
        """How many there have been, by any process."""
        return int(self.database.value("SELECT value FROM settings WHERE name = 'deletions'"))

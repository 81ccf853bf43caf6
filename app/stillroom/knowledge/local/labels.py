"""The index of what a person knows each document by."""

from collections.abc import Sequence

from stillroom.knowledge.index.labels import labels_of
from stillroom.knowledge.index.parts import Column
from stillroom.storage.database import Database


class LocalLabels:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, id: int, document_id: str) -> None:
        sql = "INSERT INTO document_words (rowid, name, about, opening) VALUES (?, ?, ?, ?)"
        self._database.run(sql, id, *labels_of(self._database, document_id))

    def drop(self, id: int) -> None:
        self._database.run("DELETE FROM document_words WHERE rowid = ?", id)

    def having(self, words: Sequence[str], column: Column, limit: int) -> list[list[int]]:
        sql = "SELECT rowid FROM document_words WHERE document_words MATCH ? LIMIT ?"
        return [[id for (id,) in self._database.run(sql, f'{column}: "{word}"', limit)] for word in words]

    def name_of(self, id: int) -> list[str]:
        return str(self._database.value("SELECT name FROM document_words WHERE rowid = ?", id)).split()

"""What a person knows a document by: its name, its folder, title, author and date, and how it opens."""

import itertools
import re
from datetime import date
from pathlib import PurePath
from typing import Literal

from stillroom.knowledge.terms import words
from stillroom.storage.database import Database

Column = Literal["name", "about", "opening"]
_OPENING_CHARACTERS = 1500
_MONTHS = "january february march april may june july august september october november december".split()


def label_words(text: str) -> list[str]:
    """Each word, and the parts of one that is run together: FY2022 also gives fy and 2022. This spelling is stored."""
    found = []
    for word in dict.fromkeys([*words(text), *words(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text))]):
        parts = re.findall(r"\d+|\D+", word)
        found += [word, *(part for part in parts if len(part) > 1), *map("".join, itertools.pairwise(parts))]
    return list(dict.fromkeys(found))


def name_words(name: str) -> list[str]:
    return label_words(PurePath(name).stem)


class Labels:
    """A document's id here is its id in `published`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, id: int, document_id: str) -> None:
        ((name, path, title, author, day, opening),) = self._database.run(
            "SELECT name, path, title, author, date, substr(text, 1, ?) FROM documents"
            " LEFT JOIN texts ON document_id = id WHERE id = ?",
            *(_OPENING_CHARACTERS, document_id),
        )
        folders = PurePath(path).parts[-3:-1] if path else ()
        when = (day[:4], _MONTHS[date.fromisoformat(day).month - 1]) if day else ()
        about = " ".join(filter(None, (*folders, title, author, *when)))
        columns = (" ".join(each) for each in (name_words(name), label_words(about), label_words(opening or "")))
        self._database.run("INSERT INTO document_words (rowid, name, about, opening) VALUES (?, ?, ?, ?)", id, *columns)

    def drop(self, id: int) -> None:
        self._database.run("DELETE FROM document_words WHERE rowid = ?", id)

    def having(self, word: str, column: Column, limit: int) -> list[int]:
        sql = "SELECT rowid FROM document_words WHERE document_words MATCH ? LIMIT ?"
        return [id for (id,) in self._database.run(sql, f'{column}: "{word}"', limit)]

    def name_of(self, id: int) -> list[str]:
        return str(self._database.value("SELECT name FROM document_words WHERE rowid = ?", id)).split()

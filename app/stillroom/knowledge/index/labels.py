"""What a person knows a document by: its name, its folder, title, author and date, and how it opens."""

import itertools
import re
from datetime import date
from pathlib import PurePath

from stillroom.core.bib_record import record_from
from stillroom.core.dates import MONTHS
from stillroom.knowledge.terms import words
from stillroom.storage.sql import Sql

_OPENING_CHARACTERS = 1500


def label_words(text: str) -> list[str]:
    """Each word, and the parts of one that is run together: FY2022 also gives fy and 2022. This spelling is stored."""
    found = []
    for word in dict.fromkeys([*words(text), *words(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text))]):
        parts = re.findall(r"\d+|\D+", word)
        found += [word, *(part for part in parts if len(part) > 1), *map("".join, itertools.pairwise(parts))]
    return list(dict.fromkeys(found))


def name_words(name: str) -> list[str]:
    return label_words(PurePath(name).stem)


def labels_of(database: Sql, document_id: str) -> tuple[str, str, str]:
    """The words of its name, of what else is known about it, and of its opening."""
    ((name, path, title, author, day, record, opening),) = database.run(
        f"SELECT name, path, title, author, date, record, substr(text, 1, {_OPENING_CHARACTERS}) FROM documents"
        " LEFT JOIN texts ON document_id = id WHERE id = ?",
        document_id,
    )
    folders = PurePath(path).parts[-3:-1] if path else ()
    when = (day[:4], MONTHS[date.fromisoformat(day).month - 1]) if day else ()
    if known := record_from(record):  # Of a paper, only the year is sure.
        when = (str(known.year or ""), known.venue)
    about = " ".join(filter(None, (*folders, title, author, *when)))
    return " ".join(name_words(name)), " ".join(label_words(about)), " ".join(label_words(opening or ""))

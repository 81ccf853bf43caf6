"""Choose the table of a document that a question is about, and load it into the process that runs the query."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stillroom.core.errors import InvalidInput
from stillroom.core.structure import Section, TableOutline, TableRows
from stillroom.evidence.tables.columns import Shape
from stillroom.evidence.tables.records import as_stored, records
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.extract.tables.as_text import HIDDEN_SHEET
from stillroom.knowledge.structure import Part, as_records
from stillroom.knowledge.terms import stems
from stillroom.workers.worker import Worker

MOST_COLUMNS = 500
_PLAINLY_A_SHEET = 5000
"""In a document whose tables have so many rows, no other records are looked for."""


@dataclass(frozen=True)
class Tables:
    """Those of one document. The rest is read only if it is needed."""

    outlines: list[TableOutline]
    rows: Callable[[TableOutline], list[str]]
    text: Callable[[], str]
    sections: Callable[[], list[Section]]


@dataclass(frozen=True)
class Loaded:
    shape: Shape
    name: str
    kind: str
    """What a row is."""
    others: list[str]
    """The names of the document's other tables."""


def load(service: Worker, document: str, tables: Tables, question: str, stop: threading.Event) -> Loaded:
    """The table whose name or columns fit the question best, or else the largest."""
    candidates = [each for each in tables.outlines if _size(each)]
    rows_in_all, kind, repeated, runs = sum(map(_size, candidates)), "row", None, list[TableRows]()
    if rows_in_all < _PLAINLY_A_SHEET:
        kind, titles, rows = records(tables.text(), tables.sections(), tables.outlines)
        if rows and (not candidates or (len(rows) > rows_in_all and kind != "paragraph")):
            repeated, runs = as_stored(titles, rows)
            candidates.append(repeated)
    chosen = _best(candidates, question) if candidates else None
    if chosen is None or len(chosen.columns) > MOST_COLUMNS:
        raise InvalidInput(f"{document} has no table of up to {MOST_COLUMNS} columns.")
    if chosen is repeated:
        stored = [each.data for each in as_records([], [], [(chosen, runs)]) if each.kind is Part.ROWS]
    else:
        stored, kind = tables.rows(chosen), "row"
    shape = service.call("load", chosen, stored, question, stop=stop, patience=PATIENCE_SECONDS)
    others = [_name(each) or "one without a name" for each in candidates if each is not chosen]
    return Loaded(shape, _name(chosen), kind, others)


def _best(tables: Sequence[TableOutline], question: str) -> TableOutline:
    (asked,) = map(set, stems([question]))
    names = stems([f"{_name(each).replace(HIDDEN_SHEET, '')} {each.caption}" for each in tables])
    titles = stems([" ".join(column.title for column in each.columns) for each in tables])
    fits = [
        (len(asked.intersection(name)), HIDDEN_SHEET not in table.heading, len(asked.intersection(title)), _size(table))
        for table, name, title in zip(tables, names, titles, strict=True)
    ]
    return tables[fits.index(max(fits))]


def _name(table: TableOutline) -> str:
    return table.part if table.part.endswith(table.heading) else " / ".join(filter(None, (table.part, table.heading)))


def _size(table: TableOutline) -> int:
    return table.row_count - table.header_rows

"""Choose the tables that a question is about, and load them into the process that runs the query."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stillroom.core.errors import InvalidInput
from stillroom.core.structure import Section, TableOutline, TableRows
from stillroom.evidence.tables.columns import Shape, names_of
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

    document: str
    outlines: list[TableOutline]
    rows: Callable[[TableOutline], list[str]]
    text: Callable[[], str]
    sections: Callable[[], list[Section]]


@dataclass(frozen=True)
class Loaded:
    shape: Shape
    names: list[str]
    """Where each of its sheets is."""
    documents: list[int]
    """For each, its document's place among those that were given."""
    kind: str
    """What a row is."""
    units: str
    others: list[str]
    """The names of the tables that are not among them."""


@dataclass(frozen=True)
class _Candidate:
    of: Tables
    outline: TableOutline
    kind: str = "row"
    runs: Sequence[TableRows] = ()
    """Of records that are no stored table."""

    def goes_with(self, other: "_Candidate") -> bool:
        """The files of an archive stay apart, since nobody has chosen them."""
        own, others = self.outline, other.outline
        is_apart = self.of is other.of and own.part != others.part
        return not is_apart and own.units == others.units and sorted(names_of(own)) == sorted(names_of(others))

    @property
    def is_hidden(self) -> bool:
        return HIDDEN_SHEET in self.outline.heading

    def stored(self) -> list[str]:
        if not self.runs:
            return self.of.rows(self.outline)
        return [each.data for each in as_records([], [], [(self.outline, self.runs)]) if each.kind is Part.ROWS]


def load(
    service: Worker, documents: Sequence[Tables], question: str, stop: threading.Event, *, with_like: bool = False
) -> Loaded:
    """The table whose name or columns fit the question best, or else the largest.

    `with_like`, those of its layout count as one with it, unless the question names other sheets more than them.
    """
    candidates = [each for tables in documents for each in _candidates(tables)]
    fits = _fits(candidates, question)
    best = max(range(len(fits)), key=fits.__getitem__, default=None)
    if best is None or len(candidates[best].outline.columns) > MOST_COLUMNS:
        raise InvalidInput(f"{documents[0].document} has no table of up to {MOST_COLUMNS} columns.")
    first = candidates[best]
    like = [each for each, fit in zip(candidates, fits, strict=True) if fit[:2] == fits[best][:2]]
    chosen = [each for each in like if each.goes_with(first)] if with_like else [first]

    def name(candidate: _Candidate) -> str:
        is_alone = sum(each.of is candidate.of for each in candidates) == 1
        own = "" if is_alone else _name(candidate.outline) or "one without a name"
        return ", ".join(filter(None, (candidate.of.document * (len(documents) > 1), own)))

    sheets = [(name(each), each.outline, each.stored()) for each in chosen]
    shape = service.call("load", sheets, stop=stop, patience=PATIENCE_SECONDS)
    places = [next(at for at, tables in enumerate(documents) if tables is each.of) for each in chosen]
    others = [name(each) for each in candidates if all(each is not used for used in chosen)]
    return Loaded(shape, list(map(name, chosen)), places, first.kind, first.outline.units, others)


def _candidates(tables: Tables) -> list[_Candidate]:
    found = [_Candidate(tables, each) for each in tables.outlines if _size(each)]
    if (rows_in_all := sum(_size(each.outline) for each in found)) < _PLAINLY_A_SHEET:
        kind, titles, rows = records(tables.text(), tables.sections(), tables.outlines)
        if rows and (not found or (len(rows) > rows_in_all and kind != "paragraph")):
            outline, runs = as_stored(titles, rows)
            found.append(_Candidate(tables, outline, kind, runs))
    return found


def _fits(candidates: Sequence[_Candidate], question: str) -> list[tuple[int, bool, int, int]]:
    (asked,), tables = map(set, stems([question])), [each.outline for each in candidates]
    names = stems([f"{_name(each).replace(HIDDEN_SHEET, '')} {each.caption}" for each in tables])
    titles = stems([" ".join(column.title for column in each.columns) for each in tables])
    return [
        (len(asked.intersection(name)), not each.is_hidden, len(asked.intersection(title)), _size(each.outline))
        for each, name, title in zip(candidates, names, titles, strict=True)
    ]


def _name(table: TableOutline) -> str:
    return table.part if table.part.endswith(table.heading) else " / ".join(filter(None, (table.part, table.heading)))


def _size(table: TableOutline) -> int:
    return table.row_count - table.header_rows

"""Every cell of a review with all that is known of it, as the exports, the command line and the API give it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from stillroom.core.citation import Citation, Verdict
from stillroom.core.table import Table
from stillroom.evidence.values import Value
from stillroom.reviews.records import Cell, Place, ReviewTable, Row, SavedColumn, State

HEADERS = {"Document": 40, "Column": 24, "Value": 30, "State": 16, "Page": 7, "Clause": 9, "Quote": 80, "Remark": 40}
HEADERS |= {"Note": 40, "Verified by": 14, "Verified on": 19, "SHA-256": 20}
"""Of the list of all cells, each with its width in a workbook."""


@dataclass(frozen=True)
class Entry:
    row: Row
    column: SavedColumn
    cell: Cell
    state: State
    shown: str
    value: Value

    @property
    def first(self) -> Citation | None:
        return next(iter(self.value.citations), None)

    @property
    def verified_at(self) -> datetime | None:
        at = self.cell.verified_at
        return datetime.fromtimestamp(at).astimezone().replace(microsecond=0) if at else None

    @property
    def remark(self) -> str:
        """A doubt no longer stands once a person has verified the cell."""
        if self.state is State.UNREADABLE:
            return (self.row.subject.document.error or "") if self.row.subject else "Its file has gone."
        return "" if self.state is State.VERIFIED else self.value.reason

    def as_record(self) -> dict[str, Any]:
        subject, first = self.row.subject, self.first
        verdicts = {State.VERIFIED: Verdict.EVIDENCE_FOUND, State.OUTDATED: Verdict.UNCERTAIN}
        return {
            "document": subject.document.name if subject else self.row.name,
            "document_id": self.row.document_id,
            "part": subject.part if subject else "",
            "column": self.column.question,
            "title": self.column.heading,
            "kind": self.column.kind,
            "value": self.cell.text,
            "verdict": verdicts.get(self.state, self.cell.verdict),
            "reason": self.remark,
            "quote": self.value.quote or None,
            "page": first.passage.page if first else None,
            "clause": first.clause if first else "",
            "state": self.state,
            "verified": self.state is State.VERIFIED,
            "verified_by": self.cell.verified_by,
            "verified_at": self.verified_at.isoformat() if self.verified_at else None,
            "note": self.cell.note,
            "model": self.cell.model,
        }

    def as_line(self) -> tuple[Any, ...]:
        """Under `HEADERS`."""
        first, at = self.first, self.verified_at
        place = (first.passage.page, first.clause) if first else (None, "")
        signed = (self.cell.verified_by, at.replace(tzinfo=None) if at else None)
        about = (self.row.name, self.column.heading, self.shown, str(self.state), *place)
        return *about, self.value.quote, self.remark, self.cell.note, *signed, first.passage.sha256 if first else ""


def entries(table: ReviewTable, value_at: Callable[[Place], Value | None]) -> Iterator[Entry]:
    """Row by row."""
    for row, column in table.places():
        cell = table.cell(row, column)
        value = (value_at((row.id, column.id)) if cell.wording else None) or Value(None)
        yield Entry(row, column, cell, table.state(row, column), table.shown(row, column), value)


def as_grid(table: ReviewTable) -> Table:
    """Each column is followed by one with its cells' states."""
    titles = (title for column in table.columns for title in (column.heading, f"{column.heading}: state"))
    rows = (
        (row.name, *(text for column in table.columns for text in (table.shown(row, column), table.state(row, column))))
        for row in table.rows
    )
    return Table(("Document", *titles), tuple(rows))

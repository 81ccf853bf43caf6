"""A review, its columns, rows and cells, as the rest of Stillroom sees them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from stillroom.core.citation import Verdict
from stillroom.core.column import Column
from stillroom.core.text import counted
from stillroom.knowledge.records import Status
from stillroom.knowledge.subjects import Subject

TRIAL_ROWS = 3
MAX_ROWS = 50_000
NOT_FOUND = "not found"

Place = tuple[int, int]
"""Of a cell: the ids of its row and its column."""


class Run(StrEnum):
    FILLING = "filling"
    """Whatever is missing or out of date is filled, now and later."""
    PAUSED = "paused"
    CANCELLED = "cancelled"


class State(StrEnum):
    WAITING = "not read yet"
    UNREADABLE = "could not be read"
    OUTDATED = "out of date"
    DOUBTFUL = "to check"
    UNVERIFIED = "not verified"
    VERIFIED = "verified"


class Action(StrEnum):
    VERIFIED = "verified it"
    UNVERIFIED = "took the verification back"
    CORRECTED = "corrected it"
    QUOTED = "picked another passage"
    NOTED = "wrote a note"
    RESET = "had it read again"


@dataclass(frozen=True)
class Review:
    id: str
    name: str
    source_ids: tuple[str, ...]
    document_ids: tuple[str, ...]
    """Without any, it is of all in those sources, also of those that are added later."""
    run: Run
    created: float
    edition: int = 0
    """It grows with each change to `run` or to the columns."""
    revision: int = 0
    """It grows with each change to a cell."""


@dataclass(frozen=True, kw_only=True)
class SavedColumn(Column):
    id: int
    wording: int
    """It grows when the kind or the question changes."""
    on_trial: bool
    """Only the first few rows are filled."""


@dataclass(frozen=True, slots=True)
class Row:
    id: int
    document_id: str
    name: str
    version: str
    subject: Subject | None
    """None if its file has gone."""

    @property
    def is_ready(self) -> bool:
        return bool(self.subject and self.subject.document.chunks)

    @property
    def is_unreadable(self) -> bool:
        return self.subject is None or (self.subject.document.status is Status.FAILED and not self.is_ready)


class Cell(NamedTuple):
    """Without its quote. A table has tens of thousands, and tuples load fastest."""

    revision: int = 0
    version: str = ""
    wording: int = 0
    text: str | None = None
    verdict: str = Verdict.UNCERTAIN
    has_quote: bool = False
    is_edited: bool = False
    verified_by: str | None = None
    verified_at: float | None = None
    note: str = ""
    model: str | None = None

    @property
    def is_a_persons(self) -> bool:
        """No model replaces such a cell."""
        return bool(self.is_edited or self.verified_by)


@dataclass(frozen=True)
class Change:
    user: str
    time: float
    action: Action
    before: str | None
    after: str | None


EMPTY = Cell()


@dataclass(frozen=True)
class ReviewTable:
    """A review as it was when it was loaded, without the rows that the user may not read."""

    review: Review
    columns: tuple[SavedColumn, ...]
    rows: tuple[Row, ...]
    cells: Mapping[Place, Cell]
    withheld: int = 0
    """How many rows are left out."""

    def cell(self, row: Row, column: SavedColumn) -> Cell:
        return self.cells.get((row.id, column.id), EMPTY)

    def state(self, row: Row, column: SavedColumn) -> State:
        cell = self.cells.get((row.id, column.id), EMPTY)
        if not cell.wording:
            return State.UNREADABLE if row.is_unreadable else State.WAITING
        if cell.wording != column.wording or cell.version != row.version or row.subject is None:
            return State.OUTDATED
        if cell.verified_by:
            return State.VERIFIED
        return State.UNVERIFIED if cell.verdict == Verdict.EVIDENCE_FOUND else State.DOUBTFUL

    def shown(self, row: Row, column: SavedColumn) -> str:
        """The cell's value, or why it has none."""
        cell = self.cell(row, column)
        return cell.text or (NOT_FOUND if cell.wording else self.state(row, column))

    def places(self) -> Iterator[tuple[Row, SavedColumn]]:
        return ((row, column) for row in self.rows for column in self.columns)

    def states(self) -> Counter[State]:
        return Counter(self.state(row, column) for row in self.rows for column in self.columns)

    def account(self) -> str:
        """How many cells there are in each state."""
        states = self.states()
        told = ", ".join(f"{states[each]:,} {each}" for each in reversed(State) if states[each])
        return f"{counted(states.total(), 'cell')}{f' ({told})' if told else ''}"

    def as_record(self) -> dict[str, Any]:
        review, states = self.review, self.states()
        columns = [{"title": each.heading, "kind": each.kind, "question": each.question} for each in self.columns]
        own = {"id": review.id, "name": review.name, "state": review.run, "columns": columns, "rows": len(self.rows)}
        counts = {"due": len(self.due()), "to_check": states[State.DOUBTFUL], "verified": states[State.VERIFIED]}
        return own | counts | {"withheld": self.withheld}

    def count_filled(self) -> int:
        cells = ((self.cell(row, column), row, column) for row, column in self.places())
        return sum(bool(cell.wording) and not is_due(cell, row, column) for cell, row, column in cells)

    def due(self) -> list[tuple[Row, SavedColumn]]:
        """The cells that are to be filled. Some may wait for their documents to be indexed."""
        rows = [row for row in self.rows if not row.is_unreadable]
        return [
            (row, column)
            for number, row in enumerate(rows)
            for column in self.columns
            if (number < TRIAL_ROWS or not column.on_trial) and is_due(self.cell(row, column), row, column)
        ]


def is_due(cell: Cell, row: Row, column: SavedColumn) -> bool:
    return (cell.wording != column.wording or cell.version != row.version) and not cell.is_a_persons

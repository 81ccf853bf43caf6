"""What a document is made of besides its words: sections, defined terms, tables and members.

Every `start` and `end` is a place in the document's extracted text.
"""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from stillroom.core.mail import Envelope, MailRole

Span = tuple[int, int]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""
PageBox = tuple[int, Box]
"""A page's number, and a box in shares of its width and height."""

PART_SEPARATOR = " / "
HEADING_SEPARATOR = " > "
"""Between the headings of a path."""
CELL_SEPARATOR = " | "


@dataclass(slots=True)
class Section:
    """A numbered clause, or what stands under a heading. It includes the sections below it."""

    start: int
    end: int
    level: int
    """1 for the outermost."""
    number: str = ""
    """As it would be cited: "12.3(b)" for the "(b)" in 12.3."""
    title: str = ""
    is_heading: bool = False
    """Whether its number and title have a line to themselves."""

    @property
    def name(self) -> str:
        return f"{self.number} {self.title}".strip()


@dataclass(frozen=True, slots=True)
class Definition:
    start: int
    end: int
    term: str


@dataclass(frozen=True, slots=True)
class Member:
    """A message of a mailbox, a quote or a signature in it, an attachment, or a file in an archive."""

    part: str
    """Its name, after those of the members that it is in."""
    kind: str
    title: str | None
    author: str | None
    date: str | None
    """Its own, or else that of what it is in."""
    start: int = 0
    end: int = 0
    """With all that is in it."""
    role: MailRole = MailRole.NONE
    envelope: Envelope = field(default_factory=Envelope)
    """An attachment and a signature have that of their message."""
    digest: str = ""
    """Of the words of a message, a quote or a signature. A faithful copy has the same."""


def is_within(part: str, outer: str) -> bool:
    """Whether a member is that other one, or is in it. Every member is in the one without a name."""
    return not outer or part == outer or part.startswith(outer + PART_SEPARATOR)


class Holds(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


class Total(StrEnum):
    SURE = "sure"
    WRONG = "wrong"
    """It is laid out and labelled as one, and is not the sum of its rows."""
    PERHAPS = "perhaps"
    """It equals the sum of the rows above, and nothing else speaks for a total."""


@dataclass(frozen=True)
class TableColumn:
    title: str
    """All the headers that stand over it."""
    holds: Holds
    doubt: str = ""
    """Why its values can be read in two ways."""


@dataclass(frozen=True)
class TableOutline:
    """All of a table but its rows. One that goes on over several pages is one table."""

    number: int
    """From 0, in the order of the document."""
    start: int
    end: int
    columns: list[TableColumn]
    header_rows: int
    """So many of its first rows are headers."""
    row_count: int
    """With those."""
    part: str = ""
    heading: str = ""
    """The nearest one above it, which for a workbook is the sheet's name."""
    caption: str = ""
    units: str = ""
    """Such as "in millions, except per share amounts"."""
    notes: list[str] = field(default_factory=list)
    totals: dict[int, Total] = field(default_factory=dict)
    """By the row's place."""
    units_row: int | None = None
    """The place of a row that only names the units of the amounts below it."""
    hidden_rows: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class TableCell:
    text: str
    """As it is displayed."""
    value: Decimal | str | None = None
    """The amount, with any scale of its own multiplied in, or the date in ISO form."""
    unit: str = ""
    is_header: bool = False
    across: int = 1
    down: int = 1
    page: int | None = None
    box: Box | None = None


@dataclass(frozen=True)
class TableRows:
    """A run of a table's rows, kept column by column."""

    first: int
    """The place of its first row in the table."""
    starts: list[int]
    """Of each row's line."""
    texts: list[list[str]]
    values: dict[int, list[str | None]]
    """For each column of numbers or dates."""
    units: dict[int, list[str]] = field(default_factory=dict)
    """For each column in which a cell names one."""
    pages: list[int | None] = field(default_factory=list)
    """Empty if the document has none."""
    boxes: dict[int, list[Box | None]] = field(default_factory=dict)
    spans: list[tuple[int, int, int, int]] = field(default_factory=list)
    """Of each merged cell: its row in this run, its column, and how far it reaches across and down."""

    def cells(self, table: TableOutline) -> list[list[TableCell]]:
        """Row by row."""
        spans = {(row, column): (across, down) for row, column, across, down in self.spans}

        def cell(row: int, column: int) -> TableCell:
            value = self.values[column][row] if column in self.values else None
            return TableCell(
                self.texts[column][row],
                Decimal(value) if value and table.columns[column].holds is Holds.NUMBER else value,
                self.units[column][row] if column in self.units else "",
                self.first + row < table.header_rows,
                *spans.get((row, column), (1, 1)),
                page=self.pages[row] if self.pages else None,
                box=self.boxes[column][row] if column in self.boxes else None,
            )

        return [[cell(row, column) for column in range(len(self.texts))] for row in range(len(self.starts))]


@dataclass(frozen=True, slots=True)
class RowInText:
    """Where the cells of a table's row stand in a passage."""

    start: int
    lengths: tuple[int, ...]
    """Of each cell's text."""
    columns: tuple[Span, ...] = ()
    """Only of a header row: for each cell, the first column that it stands over, and the one after the last."""

    @property
    def is_header(self) -> bool:
        return bool(self.columns)

    @property
    def cells(self) -> list[Span]:
        spans, at = [], self.start - (not self.lengths[0])  # A line does not begin with the separator's space.
        for length in self.lengths:
            spans.append((max(at, self.start), max(at + length, self.start)))
            at += length + len(CELL_SEPARATOR)
        return spans

    @property
    def end(self) -> int:
        return self.start - (not self.lengths[0]) + sum(self.lengths) + len(CELL_SEPARATOR) * (len(self.lengths) - 1)

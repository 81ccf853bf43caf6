"""A table's cell, of which a format may know more than its text."""

import math
from collections.abc import Callable, Container, Iterable
from datetime import date, datetime, time
from decimal import Decimal

from stillroom.core.structure import Box

Area = tuple[int, int, int, int]
"""Its first and its last row, and its first and its last column, each counted from 0."""


class Cell(str):
    """The text that a cell shows. A cell of which nothing more is known is a plain `str`, which takes less memory."""

    __slots__ = ("across", "box", "down", "sums_its_column", "value")

    value: Decimal | str | None
    """The number that a workbook stores, or its date in ISO form. Of "12%" it is 12."""
    sums_its_column: bool
    """Whether its formula adds up cells above or below it."""
    across: int
    down: int
    box: Box | None

    def __new__(cls, text: str, like: str = "") -> "Cell":
        """`like` is a cell whose facts it takes over."""
        cell = super().__new__(cls, text)
        if isinstance(like, Cell):
            cell.value, cell.sums_its_column, cell.box = like.value, like.sums_its_column, like.box
            cell.across, cell.down = like.across, like.down
        else:
            cell.value, cell.sums_its_column, cell.box, cell.across, cell.down = None, False, None, 1, 1
        return cell


class HiddenRow(list[str]):
    """A filter hides rows too, and Excel's sums include them. So such a row is kept, and labelled."""


def stored(shown: str, value: object, *, sums_its_column: bool = False) -> str:
    """The text alone, if the value is neither a number nor a date."""
    cell = Cell(shown)
    cell.sums_its_column = sums_its_column
    if isinstance(value, datetime):
        cell.value = value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    elif isinstance(value, date):
        cell.value = value.isoformat()
    elif isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        cell.value = Decimal(f"{value:.15g}") * (100 if "%" in shown else 1)
    else:
        return shown
    return cell


def placed(text: str, across: int = 1, down: int = 1, box: Box | None = None) -> str:
    if across == down == 1 and box is None and not isinstance(text, Cell):
        return text
    cell = Cell(text, text)
    cell.across, cell.down, cell.box = across, down, box
    return cell


def stored_value(cell: str) -> Decimal | str | None:
    return cell.value if isinstance(cell, Cell) else None


def reach(cell: str) -> int:
    """How many columns it covers."""
    return cell.across if isinstance(cell, Cell) else 1


def tidied(row: Iterable[str], tidy: Callable[[str], str]) -> list[str]:
    """With the text of each cell put in order, and all else kept."""
    cells = [cell if (text := tidy(cell)) == cell else Cell(text, cell) if type(cell) is Cell else text for cell in row]
    return HiddenRow(cells) if isinstance(row, HiddenRow) else cells


def in_columns(row: list[str], columns: list[int]) -> list[str]:
    """The row without the other columns. A merged cell reaches over those of its columns that are left."""
    cells = [row[at] for at in columns if at < len(row)]
    for place, (at, cell) in enumerate(zip(columns, cells, strict=False)):
        if isinstance(cell, Cell) and cell.across > 1:
            across = sum(at <= each < at + cell.across for each in columns[place : place + cell.across])
            cells[place] = placed(cell, across, cell.down, cell.box) if across != cell.across else cell
    return HiddenRow(cells) if isinstance(row, HiddenRow) else cells


class MergedCells:
    """A label that is merged downwards holds for each of its rows. A figure counts only once."""

    def __init__(self, areas: Iterable[Area]) -> None:
        self._starting: dict[int, list[Area]] = {}
        for area in areas:
            self._starting.setdefault(area[0], []).append(area)
        self._open: dict[int, tuple[str, int]] = {}

    def filled(self, number: int, row: list[str], figures: Container[int]) -> list[str]:
        """Rows come in order. `figures` are the columns in which this one has a number."""
        if self._open:
            self._open = {column: each for column, each in self._open.items() if each[1] >= number}
        for column, (label, _) in self._open.items() if any(row) else ():
            row += [""] * (column + 1 - len(row))
            row[column] = row[column] or label
        for top, bottom, left, right in self._starting.get(number, ()):
            if left < len(row):
                if bottom > top and left not in figures:
                    self._open[left] = str(row[left]), bottom
                row[left] = placed(row[left], right - left + 1, bottom - top + 1)
        return row

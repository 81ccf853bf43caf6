"""A spreadsheet's cell, which stores more than it shows."""

import math
from collections.abc import Callable, Container, Iterable
from datetime import date, datetime, time
from decimal import Decimal

Area = tuple[int, int, int]
"""Its first and its last row, and its first column, each counted from 0."""


class Stored(str):
    """The text that a cell shows, with the number or the date behind it."""

    value: Decimal | str
    """A date is in ISO form. Of "12%" it is 12."""
    sums_its_column: bool
    """Whether its formula adds up cells above or below it."""


def stored(shown: str, value: object, *, sums_its_column: bool = False) -> str:
    """The text alone, if the value is neither a number nor a date."""
    cell = Stored(shown)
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


def tidied(cell: str, tidy: Callable[[str], str]) -> str:
    """With its text put in order, and its value kept."""
    if not isinstance(cell, Stored):
        return tidy(cell)
    result = Stored(tidy(cell))
    result.value, result.sums_its_column = cell.value, cell.sums_its_column
    return result


class MergedLabels:
    """A label that is merged downwards holds for each of its rows. A figure counts only once."""

    def __init__(self, areas: Iterable[Area]) -> None:
        self._starting: dict[int, list[tuple[int, int]]] = {}
        for first_row, last_row, column in areas:
            if last_row > first_row:
                self._starting.setdefault(first_row, []).append((column, last_row))
        self._open: dict[int, tuple[str, int]] = {}

    def filled(self, number: int, row: list[str], figures: Container[int]) -> list[str]:
        """Rows come in order. `figures` are the columns in which this one has a number."""
        self._open = {column: each for column, each in self._open.items() if each[1] >= number}
        for column, (label, _) in self._open.items() if any(row) else ():
            row += [""] * (column + 1 - len(row))
            row[column] = row[column] or label
        for column, last_row in self._starting.get(number, ()):
            if column < len(row) and column not in figures:
                self._open[column] = row[column], last_row
        return row

"""Write a table's rows as lines, and tell its headers from its data."""

import re
from collections.abc import Sequence

CELL_SEPARATOR = " | "
_MOST_HEADER_ROWS = 3

_AMOUNT = re.compile(r"[-−+($€£¥ ]*\d[\d.,' ]*[-%)$€£¥ ]*")
_YEAR = re.compile(r"(19|20)\d\d")

Cells = Sequence[str]


def as_line(row: Cells) -> str:
    """An empty cell keeps its place, unless only empty ones follow it."""
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return CELL_SEPARATOR.join(row[:end]).strip()


def is_amount(cell: str) -> bool:
    """A year is not one, since years head columns."""
    return bool(_AMOUNT.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def holds_amounts(row: Cells) -> bool:
    return any(map(is_amount, row))


def filled(row: Cells) -> int:
    return sum(map(bool, row))


def count_header_rows(rows: Sequence[Cells]) -> int:
    """The first row, and those that fill in its gaps. None if the table starts with its data."""
    if len(rows) < 2 or holds_amounts(rows[0]):
        return 0
    width, count = max(map(filled, rows)), 1
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1) and filled(rows[count - 1]) < width - 1:
        if holds_amounts(rows[count]):
            break
        count += 1
    return count

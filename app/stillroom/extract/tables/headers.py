"""Tell a table's headers from its data, and which columns each header stands over."""

import re
from collections.abc import Sequence

from stillroom.core.amounts import is_figure
from stillroom.extract.tables.cells import Cell, reach

_MOST_HEADER_ROWS = 4
_YEAR = re.compile(r"(19|20)\d\d")

Cells = Sequence[str]


def is_amount(cell: str) -> bool:
    """A year is not one, since years head columns."""
    return is_figure(cell) and not _YEAR.fullmatch(cell)


def holds_amounts(row: Cells) -> bool:
    return any(map(is_amount, row))


def filled(row: Cells) -> int:
    return sum(map(bool, row))


def count_header_rows(rows: Sequence[Cells]) -> int:
    """The first row, and those that fill in its gaps. None if the table starts with its data."""
    if len(rows) < 2 or holds_amounts(rows[0]):
        return 0
    width, count = max(map(filled, rows)), 1
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1) and not holds_amounts(row := rows[count]):
        above = rows[count - 1]
        is_merged = any(reach(cell) > 1 for cell in above)
        if not (filled(above) < width - 1 or is_merged or _are_years(row, above)) or not any(row[1:]):
            break
        count += 1
    return count


def reaches(header: Sequence[Cells], width: int) -> list[list[range]]:
    """For each cell of the header rows, the columns that it stands over.

    Where the format has no merged cells, a header reaches over the empty ones to its right that have a header below.
    """
    knows = any(isinstance(cell, Cell) and cell.across > 1 for row in header for cell in row)
    found = []
    for number, row in enumerate(header):
        own = [range(at, min(at + reach(cell), width)) for at, cell in enumerate(row)]
        headed = {at for lower in header[number + 1 :] for at, cell in enumerate(lower) if cell}
        upper = [at for at, cell in enumerate(row) if cell and at in headed]
        for at in () if knows else upper:
            end = at + 1
            while end in headed and not (end < len(row) and row[end]):
                end += 1
            # A lone header is often centred over all the columns of figures.
            is_lone = at > 0 and filled(row[1:]) == 1 and end == width
            own[at] = range(_first_alike(header[-1], at) if is_lone else at, end if at or not row[1:2] else 1)
        found.append(own)
    return found


def column_titles(header: Sequence[Cells], width: int) -> list[str]:
    parts: list[list[str]] = [[] for _ in range(width)]
    for row, covered in zip(header, reaches(header, width), strict=True):
        for cell, columns in zip(row, covered, strict=True):
            for at in columns if cell else ():
                parts[at].append(str(cell))
    return [" ".join(dict.fromkeys(each)) for each in parts]


def _are_years(row: Cells, above: Cells) -> bool:
    return not row[0] and filled(above) < filled(row) and all(_YEAR.fullmatch(cell) for cell in row if cell)


def _first_alike(row: Cells, at: int) -> int:
    """The leftmost of the neighbouring columns whose header is a period too, if this one's is."""
    while 1 < at < len(row) and _YEAR.search(row[at]) and _YEAR.search(row[at - 1]):
        at -= 1
    return at

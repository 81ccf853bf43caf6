"""Write a table's rows as lines, and say where each cell stands in its line."""

from collections.abc import Sequence

from stillroom.core.structure import CELL_SEPARATOR, RowInText
from stillroom.extract.tables.cells import HiddenRow

HIDDEN_SHEET, HIDDEN_ROW = " (hidden sheet)", "(hidden row)"


def as_line(row: Sequence[str]) -> str:
    return CELL_SEPARATOR.join(_written(row)).strip()


def row_in_text(row: Sequence[str], start: int, columns: Sequence[range] = ()) -> RowInText:
    """`columns` are those that each cell of a header row stands over."""
    lengths = tuple(map(len, _written(row)))
    return RowInText(start, lengths, tuple((each.start, each.stop) for each in columns[: len(lengths)]))


def _written(row: Sequence[str]) -> Sequence[str]:
    """An empty cell keeps its place, unless only empty ones follow it."""
    if isinstance(row, HiddenRow):
        return [*row, HIDDEN_ROW]
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]

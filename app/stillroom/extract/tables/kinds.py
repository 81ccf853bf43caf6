"""Work out what a table's rows hold: the value of each cell, the totals, and the rows that are no data."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

from stillroom.core.amounts import Mark, readings
from stillroom.core.structure import Holds, TableColumn, Total
from stillroom.extract.tables.totals import find_totals
from stillroom.extract.tables.values import Values, mark_shown_by, values_of

_SAMPLE, _ROWS_LOOKED_AT, _CELLS_OF_A_FULL_ROW = 1000, 8, 3

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Body:
    """The rows below the headers. Each list has one entry for each column."""

    columns: list[TableColumn]
    texts: list[list[str]]
    values: list[Values]
    totals: dict[int, Total]
    has_units_row: bool
    """Whether the first row has only words, and only above amounts."""


def understood(titles: Sequence[str], rows: Rows, by_separator: Mark | None = None) -> Generator[None, None, Body]:
    """`by_separator` is the decimal mark that the kind of file suggests. It yields to show that it has not hung."""
    texts = [[row[at] if at < len(row) else "" for row in rows] for at in range(len(titles))]
    marks = {mark for column in texts if (mark := mark_shown_by(column[:_SAMPLE]))}
    values = []
    for column in texts:
        values.append(values_of(column, next(iter(marks)) if len(marks) == 1 else None, by_separator))
        if len(rows) > _SAMPLE:
            yield
    totals = find_totals(rows, {at: each.amounts for at, each in enumerate(values) if each.amounts})
    columns = [
        TableColumn(title, Holds.NUMBER if each.amounts else Holds.DATE if each.dates else Holds.TEXT, each.doubt)
        for title, each in zip(titles, values, strict=True)
    ]
    first = [found for cell, found in zip(rows[0], values, strict=False) if cell] if rows else []
    has_units_row = len(values) > 1 and bool(first) and all(each.amounts and not each.amounts[0] for each in first)
    return Body(columns, texts, values, totals, has_units_row)


def count_notes(rows: Rows) -> int:
    """A note is a last row with words in its first cell alone, below rows that all have several cells."""
    end = len(rows)
    while end and not any(rows[end - 1][1:]) and not readings(rows[end - 1][0]):
        end -= 1
    above = rows[max(0, end - _ROWS_LOOKED_AT) : end]
    return len(rows) - end if above and all(sum(map(bool, row)) >= _CELLS_OF_A_FULL_ROW for row in above) else 0

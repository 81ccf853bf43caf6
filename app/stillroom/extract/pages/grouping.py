"""Decide which rows make up one table, and which one paragraph."""

import itertools
from collections.abc import Iterator

from stillroom.extract.lines import enclose
from stillroom.extract.pages.phrases import without_leaders
from stillroom.extract.pages.rows import Row
from stillroom.extract.tables.cells import placed

_MOST_LABEL_ROWS = 4
"""Between two rows of a table: the subheadings, and the first lines of a long label."""


def groups(rows: list[Row]) -> Iterator[tuple[list[Row], bool]]:
    """Each group, and whether it is a table."""
    paragraph: list[Row] = []
    at = 0
    while at < len(rows):
        table = _table_at(rows, at)
        if paragraph and (table or not _continues(paragraph[-1], rows[at])):
            yield paragraph, False
            paragraph = []
        if table:
            yield table, True
        else:
            paragraph.append(rows[at])
        at += len(table) or 1
    if paragraph:
        yield paragraph, False


def aligned(table: list[Row]) -> Iterator[list[str]]:
    """With each cell in the column that it stands in, so that a credit is not taken for a debit."""
    columns = max(table, key=lambda row: len(row.cells)).spans
    for row in table:
        cells: list[str] = []
        for count, (text, (left, right)) in enumerate(zip(row.cells, row.spans, strict=True)):
            free = range(len(cells), len(columns) - len(row.cells) + count + 1)
            best = max(free, key=lambda n: min(right, columns[n][1]) - max(left, columns[n][0]))
            box = enclose([line.box for line in row.lines if left <= line.left <= right] or [row.main.box])
            cells += [*[""] * (best - len(cells)), placed(without_leaders(text.replace("\xad", "")), box=box)]
        yield cells


def _table_at(rows: list[Row], start: int) -> list[Row]:
    if len(rows[start].cells) == 1:
        return []
    end = start + 1
    for at in range(start + 1, len(rows)):
        row, gap = rows[at], _gap(rows[at - 1], rows[at])
        if not -1 < gap < 3.2 or at - end > _MOST_LABEL_ROWS:
            break
        if len(row.cells) > 1:
            end = at + 1
        elif gap > 1.8 or row.right - row.left > 0.8 * max(each.right - each.left for each in rows[start:end][-3:]):
            break
    first = rows[start]
    neighbours = rows[max(0, start - 1) : start] + rows[start + 1 : start + 2]
    numbered = len(first.cells) == 2 and first.cells[0].isdecimal()
    if end == start + 1 and (numbered or any(_is_justified(first, other) for other in neighbours)):
        return []
    return rows[start:end]


def _is_justified(row: Row, neighbour: Row) -> bool:
    """A line of justified text may have gaps as wide as a table's."""
    widest = max(second[0] - first[1] for first, second in itertools.pairwise(row.spans))
    return len(neighbour.cells) == 1 and abs(neighbour.right - row.right) < row.main.size > widest / 3


def _continues(above: Row, row: Row) -> bool:
    gap, size = _gap(above, row), row.main.size
    if row.main.paragraph is None:
        return -1 < gap < 0.9 and abs(size - above.main.size) < 0.35 * size
    alike = row.bold == above.bold and abs(size - above.main.size) < 0.6
    together = row.main.paragraph == above.main.paragraph and gap < 1
    # MuPDF ends a paragraph at each line of double-spaced text.
    full = above.right - above.left > 20 * size and above.right > row.right - 6 * size
    return alike and gap > -1 and (together or (gap < 1.7 and full and above.cells[-1][-1] not in ".:;!?。"))


def _gap(above: Row, row: Row) -> float:
    """In lines."""
    return (row.top - above.bottom) / max(row.main.size, 1)

"""Which of a review's rows are shown, and in which order."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from stillroom.core.text import fold
from stillroom.reviews.records import ReviewTable, Row, State
from stillroom.reviews.typed import sort_key


@dataclass
class Arrangement:
    words: str = ""
    state: State | None = None
    """A row is kept if it has all of the words, and a cell in this state."""
    sorted_by: int | None = None
    """A column's id. Without one, the rows go by their documents' names."""
    is_downwards: bool = False

    def sort_by(self, column_id: int) -> None:
        """Upwards, then downwards, and then by name again."""
        is_same = self.sorted_by == column_id
        self.sorted_by = None if is_same and self.is_downwards else column_id
        self.is_downwards = is_same and not self.is_downwards

    def rows(self, table: ReviewTable) -> list[Row]:
        """Cells without a value come last either way."""
        rows = [row for row in table.rows if self._keeps(table, row)]
        if not (column := next((each for each in table.columns if each.id == self.sorted_by), None)):
            return rows
        texts = {row.id: text for row in rows if (text := table.cell(row, column).text)}
        keys = {text: sort_key(column.kind, text) for text in set(texts.values())}
        valued = [row for row in rows if row.id in texts]
        valued.sort(key=lambda row: keys[texts[row.id]], reverse=self.is_downwards)
        return [*valued, *(row for row in rows if row.id not in texts)]

    def _keeps(self, table: ReviewTable, row: Row) -> bool:
        if self.state and all(table.state(row, column) is not self.state for column in table.columns):
            return False
        if not self.words:
            return True
        cells = (table.cell(row, column) for column in table.columns)
        text = fold(" ".join([row.name, *(f"{cell.text or ''} {cell.note}" for cell in cells)]))
        return all(word in text for word in fold(self.words).split())


def next_among(
    table: ReviewTable, rows: Sequence[Row], after: tuple[int, int], states: Collection[State]
) -> tuple[int, int] | None:
    """The row and the column of the next cell in one of these states: down each column, and round to the start."""
    count, start = len(rows) * len(table.columns), after[1] * len(rows) + after[0] + 1
    places = (divmod((start + step) % count, len(rows)) for step in range(count))
    return next(
        ((row, column) for column, row in places if table.state(rows[row], table.columns[column]) in states), None
    )

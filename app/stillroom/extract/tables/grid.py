"""Find the titles and tables in a grid of cells, as people lay them out in a spreadsheet."""

from collections.abc import Iterable

from stillroom.extract.errors import TooLarge
from stillroom.extract.extraction import Extraction
from stillroom.extract.limits import MAX_CHARACTERS
from stillroom.extract.tables.cells import in_columns, tidied
from stillroom.extract.tables.headers import Cells, filled, holds_amounts, is_amount

_ROWS_COMPARED = 50


class Grid:
    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._rows: list[list[str]] = []
        self._after_gap: int | None = None
        """Where the rows begin that follow the last empty one."""
        self._with_amounts = 0
        self._characters = 0

    def add(self, cells: Iterable[str]) -> None:
        row = tidied(cells, str.strip)
        while row and not row[-1]:
            row.pop()
        self._characters += len(row) + sum(map(len, row))
        if self._characters > MAX_CHARACTERS:
            raise TooLarge(f"It holds more than {MAX_CHARACTERS:,} characters, the limit for one document.")
        if not row:
            self._after_gap = len(self._rows)
            return
        amounts = holds_amounts(row)
        if filled(row) > 1:
            # Words alone after a gap, below rows of figures, are the headers of another table.
            if self._after_gap and not amounts and 2 * self._with_amounts >= self._after_gap and self._may_head(row):
                titles = self._rows[self._after_gap :]
                del self._rows[self._after_gap :]
                self.finish()
                self._rows = titles
            self._after_gap = None
        self._rows.append(row)
        self._with_amounts += amounts

    def _may_head(self, row: Cells) -> bool:
        """Not if it is a row whose figures are still missing: it leaves their cells empty, or repeats a value above."""
        above = [each for each in self._rows[-_ROWS_COMPARED:] if holds_amounts(each)]
        figures = {at for each in above for at, cell in enumerate(each) if is_amount(cell)}
        repeats = any(mine and mine == theirs for each in above for mine, theirs in zip(row, each, strict=False))
        return not repeats and any(
            cell for at, cell in enumerate(row) if at in figures or at >= max(map(len, self._rows[-_ROWS_COMPARED:]))
        )

    def finish(self) -> None:
        rows, self._rows, self._with_amounts = self._rows, [], 0
        titles = next((number for number, row in enumerate(rows) if filled(row) > 1), 0)
        for row in rows[:titles]:
            self._extraction.paragraph("".join(row))
        used = sorted({column for row in rows[titles:] for column, cell in enumerate(row) if cell})
        del rows[:titles]
        self._extraction.table(rows if used == list(range(len(used))) else (in_columns(row, used) for row in rows))


def add_grid(rows: Iterable[Iterable[str]], extraction: Extraction) -> None:
    grid = Grid(extraction)
    for row in rows:
        grid.add(row)
    grid.finish()

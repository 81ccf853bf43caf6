"""The rows of a sheet of any length. A run of them is decoded only when it is looked at."""

import bisect
from collections.abc import Sequence

from stillroom.core.structure import TableOutline, TableRows
from stillroom.knowledge.structure import opening_of, rows_from

_RUNS_KEPT = 4


class SheetRows:
    """A row goes by its place below the headers."""

    def __init__(self, table: TableOutline, stored: Sequence[str]) -> None:
        self.table = table
        self._stored = stored
        self._openings = list(map(opening_of, stored))
        self._runs: dict[int, TableRows] = {}

    def __len__(self) -> int:
        return self.table.row_count - self.table.header_rows

    def cell(self, row: int, column: int) -> str:
        run, at = self._locate(row)
        return run.texts[column][at]

    def start_of(self, row: int) -> int:
        """In the document's text."""
        run, at = self._locate(row)
        return run.starts[at]

    def row_at(self, place: int) -> int:
        run = self._run(max(0, bisect.bisect(self._openings, place, key=lambda each: each[1]) - 1))
        return max(0, run.first + bisect.bisect(run.starts, place) - 1 - self.table.header_rows)

    def _locate(self, row: int) -> tuple[TableRows, int]:
        row += self.table.header_rows
        run = self._run(bisect.bisect(self._openings, row, key=lambda each: each[0]) - 1)
        return run, row - run.first

    def _run(self, number: int) -> TableRows:
        if number not in self._runs:
            self._runs = dict([*self._runs.items(), (number, rows_from(self._stored[number]))][-_RUNS_KEPT:])
        return self._runs[number]

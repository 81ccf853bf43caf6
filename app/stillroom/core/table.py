"""A table that is part of an answer."""

import csv
import io
from dataclasses import dataclass

from stillroom.core.text import as_cell, as_markdown

ROWS_SHOWN = 200


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def as_csv(self) -> bytes:
        table = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
        table.writerows(map(as_cell, row) for row in (self.columns, *self.rows))
        return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.

    def as_markdown(self) -> str:
        """Its first rows."""
        lines = (f"| {' | '.join(map(markdown_cell, row))} |" for row in self.rows[:ROWS_SHOWN])
        return "\n".join([markdown_header(*self.columns), *lines])


def markdown_cell(text: str) -> str:
    return as_markdown(text).replace("|", "\\|")


def markdown_header(*columns: str) -> str:
    return f"| {' | '.join(map(markdown_cell, columns))} |\n|{'---|' * len(columns)}"

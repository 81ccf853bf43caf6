"""CSV and TSV, with whichever separator the file really uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from stillroom.core.amounts import Mark
from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction
from stillroom.extract.limits import MAX_CHARACTERS
from stillroom.extract.tables.grid import add_grid

_SEPARATORS = "\t;|,"
"""The comma comes last, since it loses a tie: it may be the decimal sign."""
_SAMPLE_CHARACTERS = 100_000
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?\n')


def read(data: bytes, extraction: Extraction) -> None:
    add_delimited(*_separated(decode(data)), extraction)


def rows_of(data: bytes) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_CHARACTERS)
    return _rows(*_separated(decode(data)))


def _separated(text: str) -> tuple[str, str]:
    """The text, and what separates its cells."""
    if hint := _EXCEL_HINT.match(text):
        return text[hint.end() :], hint[1]
    return text, max(_SEPARATORS, key=lambda each: _fit(text[:_SAMPLE_CHARACTERS], each))


def add_delimited(text: str, separator: str, extraction: Extraction) -> None:
    csv.field_size_limit(MAX_CHARACTERS)
    if separator == ";":  # Excel writes that where the comma is taken.
        extraction.suggest_mark(Mark.COMMA)
    add_grid(_rows(text, separator), extraction)


def _fit(sample: str, separator: str) -> int:
    """How many rows have the usual number of cells, less those with stray quotes, as a wrong separator leaves."""
    rows = [row for row in _rows(sample, separator) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) - sum(any(map(_has_stray_quote, row)) for row in rows)


def _has_stray_quote(cell: str) -> bool:
    return cell.startswith('"') or (cell.endswith('"') and cell.count('"') % 2 == 1)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text).readlines()
    start = 0
    while start < len(lines):
        rest = (lines[number] for number in range(start, len(lines)))
        reader, done = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True), 0
        try:
            for row in reader:
                done = reader.line_num
                yield row
            return
        except csv.Error:  # A stray quote must not swallow the rows after it.
            yield next(csv.reader([lines[start + done]], delimiter=separator, quoting=csv.QUOTE_NONE))
            start += done + 1

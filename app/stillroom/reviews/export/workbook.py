"""A review as an Excel workbook: typed values, the state of each cell, and a list of quotes and pages."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from stillroom.core.amounts import Amount
from stillroom.core.text import printable
from stillroom.reviews.export.entries import HEADERS, Entry
from stillroom.reviews.records import ReviewTable, Row, SavedColumn, State
from stillroom.reviews.typed import typed

_FILLS = {State.VERIFIED: "DDF0EA", State.DOUBTFUL: "FDF0CF", State.OUTDATED: "FBE3E0", State.UNREADABLE: "E8E8E8"}
_TOP, _BOLD = Alignment(vertical="top", wrap_text=True), Font(bold=True)
_LONGEST_TEXT = 32_000
"""Excel refuses a file with a longer text in a cell."""


def as_xlsx(table: ReviewTable, entries: Iterable[Entry]) -> bytes:
    workbook = Workbook(write_only=True)
    titles, widths = ["Document", *(each.heading for each in table.columns)], [44, *[24] * len(table.columns)]
    values, states = (_sheet(workbook, name, titles, widths, len(table.rows)) for name in ("Review", "States"))
    for row in table.rows:
        values.append([_cell(values, row.name), *(_value(values, table, row, each) for each in table.columns)])
        of_row = (table.state(row, each) for each in table.columns)
        states.append([_cell(states, row.name), *(_cell(states, str(each), each) for each in of_row)])
    quotes = _sheet(workbook, "Quotes", list(HEADERS), list(HEADERS.values()), len(table.rows) * len(table.columns))
    for entry in entries:
        quotes.append([_cell(quotes, each) for each in entry.as_line()])
    questions = _sheet(workbook, "Questions", ["Column", "Kind", "Question"], [24, 10, 90], len(table.columns))
    for column in table.columns:
        questions.append([_cell(questions, str(each)) for each in (column.heading, column.kind, column.question)])
    workbook.save(data := io.BytesIO())
    return data.getvalue()


def _sheet(workbook: Workbook, name: str, titles: Sequence[str], widths: Sequence[int], rows: int) -> Any:
    sheet = workbook.create_sheet(name)
    for number, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", f"A1:{get_column_letter(len(titles))}{rows + 1}"
    headers = [_cell(sheet, title) for title in titles]
    for cell in headers:
        cell.font = _BOLD
    sheet.append(headers)
    return sheet


def _value(sheet: Any, table: ReviewTable, row: Row, column: SavedColumn) -> Any:
    """An amount is a number, whose format shows its currency or unit."""
    value, state = typed(column.kind, table.shown(row, column)), table.state(row, column)
    if not isinstance(value, Amount):
        return _cell(sheet, value, state)
    cell, places = _cell(sheet, value.value, state), max(0, -int(value.value.as_tuple().exponent))
    unit = "".join(f"\\{character}" for character in (value.unit if value.unit == "%" else f" {value.unit}").rstrip())
    cell.number_format = f"#,##0{'.' + '0' * places if places else ''}{unit}"
    return cell


def _cell(sheet: Any, value: Any, state: State | None = None) -> Any:
    cell = WriteOnlyCell(sheet, (printable(value)[:_LONGEST_TEXT] or None) if isinstance(value, str) else value)
    if isinstance(cell.value, str):
        cell.data_type = "s"  # Or a text that begins with "=" would be run.
    cell.alignment = _TOP
    if state and state in _FILLS:
        cell.fill = PatternFill("solid", fgColor=_FILLS[state])
    return cell

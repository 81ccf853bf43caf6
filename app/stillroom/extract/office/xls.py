"""Excel's format of 1997 to 2003."""

import io
from collections.abc import Iterator
from typing import Any

import olefile
import xlrd
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.office.number_format import display
from stillroom.extract.office.sealed import unsealed
from stillroom.extract.tables.as_text import HIDDEN_SHEET
from stillroom.extract.tables.cells import HiddenRow, MergedCells, stored
from stillroom.extract.tables.grid import add_grid


def read(data: bytes, extraction: Extraction) -> Reading:
    data = unsealed(data, extraction.job)
    if olefile.isOleFile(data=data):
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            about = file.get_metadata()
        title, author = ((value or b"").decode("cp1252", errors="replace") for value in (about.title, about.author))
        extraction.describe(title, author, about.create_time)
    with xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO()) as book:
        for sheet in book.sheets():
            extraction.heading(sheet.name + HIDDEN_SHEET if sheet.visibility else sheet.name, 1)
            add_grid(_rows(sheet, book), extraction)
            for (row, column), note in sheet.cell_note_map.items():
                extraction.paragraph(f"Comment on {xlrd.cellname(row, column)}: {note.text}")
            yield


def _rows(sheet: Any, book: Any) -> Iterator[list[str]]:
    merged = MergedCells((top, below - 1, left, beyond - 1) for top, below, left, beyond in sheet.merged_cells)
    for number, row in enumerate(sheet.get_rows()):
        figures = {at for at, cell in enumerate(row) if cell.ctype == xlrd.XL_CELL_NUMBER}
        cells = merged.filled(number, [_cell(cell, book) for cell in row], figures)
        is_hidden = number in sheet.rowinfo_map and sheet.rowinfo_map[number].hidden
        yield HiddenRow(cells) if is_hidden else cells


def _cell(cell: Any, book: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return display(bool(cell.value), "General")
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#ERROR"))
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return str(cell.value)
    key = book.xf_list[cell.xf_index].format_key
    code = BUILTIN_FORMATS[key] if key in range(14, 23) else getattr(book.format_map.get(key), "format_str", None)
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:
        code = code or BUILTIN_FORMATS[14]
        epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
        moment = from_excel(cell.value, epoch, is_timedelta_format(code))
        return stored(display(moment, code), moment)
    return stored(display(cell.value, code or "General"), cell.value)

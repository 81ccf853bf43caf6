"""Excel workbooks: every sheet, with its values as displayed, its comments, text boxes and charts."""

import functools
import io
import itertools
import re
import warnings
from contextlib import ExitStack, closing
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from stillroom.core.text import counted
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.office.drawings import add_linked_drawing, shape_text
from stillroom.extract.office.number_format import display
from stillroom.extract.office.xlsx_formulas import Formulas, calculated, formulas_in
from stillroom.extract.office.xlsx_repair import for_openpyxl
from stillroom.extract.package import Package, outermost
from stillroom.extract.tables.as_text import HIDDEN_SHEET
from stillroom.extract.tables.cells import HiddenRow, MergedCells, stored
from stillroom.extract.tables.grid import Grid

UNCALCULATED = "#NOT CALCULATED"
_FAILURES = ("#NAME?", "#N/IMPL!", "#CALC!", "#ERROR!", "#CIRC!", "#REF!")
"""These may say more about the library that calculates than about the formula."""
_HIDDEN_ROW = re.compile(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="([0-9]+)"')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')


def read(data: bytes, extraction: Extraction) -> Reading:
    package = Package(data, extraction.job)
    main = package.open_office_document(extraction)
    links, workbook, data = package.links(main), package.xml(main), for_openpyxl(data, package, main)
    asks_for_calculation = workbook.xpath("string(calcPr/@fullCalcOnLoad)") in ("1", "true")
    with ExitStack() as stack:
        saved = stack.enter_context(closing(_open(data)))

        @functools.cache
        def with_results() -> Any:
            return stack.enter_context(closing(_open(again))) if (again := calculated(data)) else None

        for listed in workbook.iter("sheet"):
            name, link = listed.get("name"), links.get(listed.get("r_id"))
            if link is None:
                continue
            extraction.heading(name if listed.get("state", "visible") == "visible" else name + HIDDEN_SHEET, 1)
            if link[0] == "worksheet":
                xml = package.read(link[1])
                formulas = formulas_in(xml, asks_for_calculation=asks_for_calculation)
                results = with_results() if formulas.uncalculated else None
                yield from _read_cells(saved[name], results and results[name], formulas, xml, extraction)
            _add_floating(package, link[1], extraction)


def _open(data: bytes) -> Any:
    with warnings.catch_warnings(action="ignore"):  # About features that would be lost on saving.
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)


def _read_cells(sheet: Any, with_results: Any, formulas: Formulas, xml: bytes, extraction: Extraction) -> Reading:
    for each in filter(None, (sheet, with_results)):
        each.reset_dimensions()  # Some programs state too small a range.
    areas = (range_boundaries(each.decode()) for each in _MERGED.findall(xml))
    merged = MergedCells((top - 1, bottom - 1, left - 1, right - 1) for left, top, right, bottom in areas)
    hidden = {int(number) for number in _HIDDEN_ROW.findall(xml)} if b"hidden=" in xml else set()
    grid, results, failed = Grid(extraction), with_results.iter_rows() if with_results else itertools.repeat(()), 0
    for number, (row, again) in enumerate(zip(sheet.iter_rows(), results, strict=False), 1):
        cells = []
        for column, cell in enumerate(row, 1):
            if (place := (number, column)) in formulas.uncalculated:
                cell = again[column - 1] if column <= len(again) else None
                if cell is None or cell.value in _FAILURES:
                    cells.append(f"{UNCALCULATED} ={formulas.uncalculated[place]}")
                    failed += 1
                    continue
            cells.append(_cell(cell, sums_its_column=place in formulas.sums))
        cells = merged.filled(number - 1, cells, {at for at, cell in enumerate(row) if cell.data_type == "n"})
        grid.add(HiddenRow(cells) if number in hidden else cells)
        if number % 1000 == 0:
            yield
    grid.finish()
    if failed:
        extraction.warn(
            f"On the sheet {sheet.title}, {counted(failed, 'formula')} had no saved result and could not be "
            "calculated. Open the workbook in Excel, and save it again."
        )


def _cell(cell: Any, *, sums_its_column: bool) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, str):
        return str(unescape(cell.value))  # A line break is stored as _x000D_.
    return stored(display(cell.value, cell.number_format or "General"), cell.value, sums_its_column=sums_its_column)


def _add_floating(package: Package, sheet: str, extraction: Extraction) -> None:
    for part in package.linked(sheet, "drawing"):
        links = package.links(part)
        for shape in outermost(package.xml(part), {"sp", "chart", "relIds", "blip"}, {"Fallback"}):
            if shape.tag == "sp":
                extraction.paragraph(shape_text(shape))
            else:
                add_linked_drawing(shape, package, links, extraction)
    for part in package.linked(sheet, "comments"):
        for comment in package.xml(part).iter("comment"):
            extraction.paragraph(f"Comment on {comment.get('ref')}: {''.join(t.text or '' for t in comment.iter('t'))}")

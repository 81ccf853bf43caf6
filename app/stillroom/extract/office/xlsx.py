"""Excel workbooks: every sheet, with its values as displayed, its comments, text boxes and charts."""

import io
import itertools
import re
import warnings
from contextlib import ExitStack, closing
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from stillroom.extract.blocks import HIDDEN_SHEET, Extraction, Reading
from stillroom.extract.cells import MergedLabels, stored
from stillroom.extract.grid import Grid
from stillroom.extract.office.drawings import add_linked_drawing, shape_text
from stillroom.extract.office.number_format import display
from stillroom.extract.package import Package, outermost

# A workbook that a program wrote, and Excel never opened, has formulas without results.
_UNCALCULATED = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")
_ADDS = re.compile(rb"SUM\(|SUBTOTAL\(")
_SUM_OF_A_COLUMN = re.compile(r"=(?:SUM\(|SUBTOTAL\(\d+, ?)\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)")
_HIDDEN_ROW = re.compile(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="([0-9]+)"')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')


def read(data: bytes, extraction: Extraction) -> Reading:
    package = Package(data, extraction.job)
    main = package.open_office_document(extraction)
    links = package.links(main)
    with ExitStack() as stack:
        values, formulas = stack.enter_context(closing(_open(data, results=True))), None
        for listed in package.xml(main).iter("sheet"):
            name, link = listed.get("name"), links.get(listed.get("r_id"))
            if link is None:
                continue
            extraction.heading(name if listed.get("state", "visible") == "visible" else name + HIDDEN_SHEET, 1)
            if link[0] == "worksheet":
                xml = package.read(link[1])
                needs_formulas = _UNCALCULATED.search(xml) or (extraction.keeps_values and _ADDS.search(xml))
                if needs_formulas and formulas is None:
                    formulas = stack.enter_context(closing(_open(data, results=False)))
                written = formulas[name] if formulas and needs_formulas else None
                yield from _read_cells(values[name], written, xml, extraction)
            _add_floating(package, link[1], extraction)


def _open(data: bytes, *, results: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # About features that would be lost on saving.
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)


def _read_cells(sheet: Any, with_formulas: Any, xml: bytes, extraction: Extraction) -> Reading:
    for each in filter(None, (sheet, with_formulas)):
        each.reset_dimensions()  # Some programs state too small a range.
    formulas = with_formulas.iter_rows(values_only=True) if with_formulas else itertools.repeat(())
    grid, merged = Grid(extraction), _merged_labels(xml)
    hidden = {int(number) for number in _HIDDEN_ROW.findall(xml)} if b"hidden=" in xml else set()
    for count, (row, sources) in enumerate(zip(sheet.iter_rows(), formulas, strict=False), 1):
        cells = [_cell(cell, source, extraction.keeps_values) for cell, source in itertools.zip_longest(row, sources)]
        cells = merged.filled(count - 1, cells, {at for at, cell in enumerate(row) if cell.data_type == "n"})
        grid.add(extraction.hidden_row(cells) if count in hidden else cells)
        if count % 1000 == 0:
            yield
    grid.finish()


def _merged_labels(xml: bytes) -> MergedLabels:
    areas = (range_boundaries(each.decode()) for each in _MERGED.findall(xml))
    return MergedLabels((top - 1, bottom - 1, left - 1) for left, top, _, bottom in areas)


def _cell(cell: Any, formula: Any, keeps_values: bool) -> str:
    if cell.value is None:
        return formula if isinstance(formula, str) and cell.data_type == "n" else ""
    if isinstance(cell.value, str):
        return str(unescape(cell.value))  # A line break is stored as _x000D_.
    shown = display(cell.value, cell.number_format or "General")
    if not keeps_values:
        return shown
    sums = isinstance(formula, str) and _SUM_OF_A_COLUMN.fullmatch(formula)
    return stored(shown, cell.value, sums_its_column=bool(sums and sums[1] == cell.column_letter))


def _add_floating(package: Package, sheet: str, extraction: Extraction) -> None:
    for part in package.linked(sheet, "drawing"):
        links = package.links(part)
        for shape in outermost(package.xml(part), {"sp", "chart", "relIds"}, {"Fallback"}):
            if shape.tag == "sp":
                extraction.paragraph(shape_text(shape))
            else:
                add_linked_drawing(shape, package, links, extraction)
    for part in package.linked(sheet, "comments"):
        for comment in package.xml(part).iter("comment"):
            extraction.paragraph(f"Comment on {comment.get('ref')}: {''.join(t.text or '' for t in comment.iter('t'))}")

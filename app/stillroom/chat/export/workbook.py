"""A calculation as an Excel workbook: its inputs with their sources, and formulas that follow them."""

import io

from openpyxl import Workbook
from openpyxl.styles import Font

from stillroom.core.calculation import Calculation, Figure, Term
from stillroom.core.text import printable
from stillroom.evidence.figures.arithmetic import value_of
from stillroom.evidence.figures.notation import for_a_spreadsheet, unit_in_words, worked_out
from stillroom.evidence.figures.wording import what_it_is

_HEADERS = {"Figure": 60, "Value": 16, "Unit": 16, "Document": 40, "Page": 8, "Table": 50, "SHA-256": 20}
_FIRST_INPUT = 4


def as_xlsx(question: str, calculation: Calculation) -> bytes:
    workbook, inputs = Workbook(), calculation.formula.figures
    sheet = workbook.worksheets[0]
    sheet.title = "Calculation"
    rows: list[list[object]] = [[question], [calculation.doubt], list(_HEADERS), *map(_input, inputs)]
    for row in rows:
        sheet.append([printable(each) if isinstance(each, str) else each for each in row])
    for cell in (cell for row in sheet.iter_rows() for cell in row if isinstance(cell.value, str)):
        cell.data_type = "s"  # Or a label that begins with "=" would be run.
    for term in worked_out(calculation.formula):
        formula = for_a_spreadsheet(term, lambda figure: f"B{_FIRST_INPUT + inputs.index(figure)}")
        sheet.append([term.operation.replace("_", " ").capitalize(), f"={formula}", unit_in_words(value_of(term))])
        sheet.cell(sheet.max_row, 1).font = sheet.cell(sheet.max_row, 2).font = Font(bold=True)
    for cell, width in zip(sheet[_FIRST_INPUT - 1], _HEADERS.values(), strict=True):
        cell.font, sheet.column_dimensions[cell.column_letter].width = Font(bold=True), width
    workbook.save(data := io.BytesIO())
    return data.getvalue()


def _input(figure: Figure) -> list[object]:
    value = value_of(Term.of(figure))
    own: list[object] = [what_it_is(figure), value.amount, unit_in_words(value)]
    passage = figure.citation.passage if figure.citation else None
    return [*own, passage.document, passage.page, figure.table, passage.sha256] if passage else own

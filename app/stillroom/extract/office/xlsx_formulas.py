"""A sheet's formulas: which of them add up their column, and which were saved without a result."""

import html
import re
from dataclasses import dataclass

from openpyxl.utils.cell import coordinate_to_tuple

_FORMULA = re.compile(
    rb'<(?:\w+:)?c [^>]*?\br="(?P<place>(?P<column>[A-Z]{1,3})[0-9]{1,7})"[^>]*>\s*'
    rb"<(?:\w+:)?f(?: [^>]*?)?(?:/>|>(?P<formula>[^<]*)</[\w:]+>)\s*(?:<(?:\w+:)?v(?: [^>/]*)?>(?P<result>[^<]*))?"
)
_SUM_OF_A_COLUMN = re.compile(rb"(?:SUM\(|SUBTOTAL\(\d+, ?)\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\)")

CellPlace = tuple[int, int]
"""Its row and its column, each counted from 1."""


@dataclass(frozen=True)
class Formulas:
    sums: set[CellPlace]
    uncalculated: dict[CellPlace, str]


def formulas_in(xml: bytes, *, asks_for_calculation: bool) -> Formulas:
    """A program that writes a workbook leaves each result out, or puts 0 for it and asks Excel to calculate."""
    found = list(_FORMULA.finditer(xml)) if re.search(rb"[<:]f[ >]", xml) else []
    stand_in = b"0" if asks_for_calculation and all(each["result"] in (None, b"", b"0") for each in found) else None
    formulas = Formulas(set(), {})
    for each in found:
        formula, is_text = each["formula"] or b"", b't="str"' in each[0]
        if (summed := _SUM_OF_A_COLUMN.fullmatch(formula)) and summed[1] == each["column"]:
            formulas.sums.add(coordinate_to_tuple(each["place"].decode()))
        if (not each["result"] and not is_text) or (stand_in and each["result"] == stand_in):
            formulas.uncalculated[coordinate_to_tuple(each["place"].decode())] = html.unescape(formula.decode())
    return formulas


def calculated(data: bytes) -> bytes | None:
    """The workbook with the result of each formula. None if it cannot be calculated."""
    import formualizer

    try:
        return bytes(formualizer.recalculate_xlsx_bytes(data)["bytes"])
    except (OSError, ValueError, RuntimeError):
        return None

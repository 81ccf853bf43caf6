"""Decide for a whole column whether it holds amounts or dates, and how they are written."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from stillroom.core.amounts import DASHES, Amount, Mark, readings
from stillroom.core.dates import Order, date_readings
from stillroom.extract.tables.cells import stored_value

_BLANK = re.compile(rf"[{DASHES}\s]*|null", re.IGNORECASE)
_CODE = re.compile(r"[0-9]+[A-J]|[0-9]{19,}")
_PADDED = re.compile("0[0-9]+")
_SAMPLE = 5000
_STRAYS = 0.1
"""With more cells than this that have digits and are no amount, it is a column of codes."""
_EXACT = Decimal("1e-9")

_readings = functools.lru_cache(maxsize=1 << 16)(readings)
_date_readings = functools.lru_cache(maxsize=1 << 14)(date_readings)


@dataclass
class Values:
    """One of the two lists is filled, with None for each cell that is something else. Of a text, neither is."""

    amounts: list[Amount | None] = field(default_factory=list)
    dates: list[str | None] = field(default_factory=list)
    doubt: str = ""
    """Why it can be read in two ways."""


def is_blank(cell: str) -> bool:
    return stored_value(cell) is None and bool(_BLANK.fullmatch(cell))


def mark_shown_by(cells: Sequence[str]) -> Mark | None:
    """The one that most of the cells need, of those that can be read in only one way."""
    found = (_readings(cell) for cell in cells if stored_value(cell) is None)
    return next(
        (mark for mark, _ in Counter(mark for each in found if len(each) == 1 for mark in each).most_common(1)), None
    )


def values_of(cells: Sequence[str], usual: Mark | None, by_separator: Mark | None) -> Values:
    """`usual` is the mark that the rest of the table shows, and `by_separator` the one that the file suggests."""
    filled = [cell for cell in cells if not is_blank(cell)]
    sample = filled[:: len(filled) // _SAMPLE + 1]
    if _is_mostly([bool(_as_dates(cell)) for cell in sample], sample):
        return _dates(cells)
    if not _is_mostly([bool(_as_amounts(cell)) for cell in sample], sample):
        return Values()
    mark, doubt = mark_shown_by(sample) or mark_shown_by(filled) or usual, ""
    if mark is None:
        mark, doubt = _mark_by_shape(filled, by_separator)
    found = map(_as_amounts, cells)
    amounts = [each.get(mark) or next(iter(each.values()), None) for each in found]
    return Values() if _are_codes(cells) else Values(amounts, doubt=doubt)


def _is_mostly(fitting: Sequence[bool], cells: Sequence[str]) -> bool:
    """Words such as "TBC", and errors such as #DIV/0!, stand in for a value. They do not make the column a text."""
    strays = sum(
        not fits and cell[:1] != "#" and any(map(str.isdigit, cell)) for fits, cell in zip(fitting, cells, strict=True)
    )
    return any(fitting) and 3 * sum(fitting) >= len(cells) and strays <= _STRAYS * len(cells)


def _are_codes(cells: Sequence[str]) -> bool:
    """Seats or clauses such as 12A, and numbers too long to calculate with."""
    return any(_CODE.fullmatch(cell) for cell in cells if stored_value(cell) is None)


def _as_amounts(cell: str) -> dict[Mark, Amount]:
    if (value := stored_value(cell)) is None:
        return _readings(cell)
    if not isinstance(value, Decimal) or _PADDED.fullmatch(cell):  # Its format makes it a code.
        return {}
    unit = next((each.unit for each in _readings(cell).values()), "")
    return dict.fromkeys(Mark, Amount(value, unit, _EXACT))


def _as_dates(cell: str) -> dict[Order, str]:
    if (value := stored_value(cell)) is None:
        return _date_readings(cell)
    return dict.fromkeys(Order, value) if isinstance(value, str) else {}


def _dates(cells: Sequence[str]) -> Values:
    found = list(map(_as_dates, cells))
    needed = {order for each in found if len(each) == 1 for order in each}
    unclear = next((cell for cell, each in zip(cells, found, strict=True) if len(set(each.values())) > 1), None)
    if unclear and len(needed) != 1:
        return Values(doubt=f"“{unclear}” may have the day or the month first, and its column does not tell which")
    order = next(iter(needed), Order.DAY_FIRST)
    return Values(dates=[each.get(order) or next(iter(each.values()), None) for each in found])


def _mark_by_shape(cells: Sequence[str], by_separator: Mark | None) -> tuple[Mark, str]:
    """For a column in which each mark is followed by exactly three digits. With the doubt that is left, if any."""
    found = {cell: each for cell in cells if (each := _as_amounts(cell))}
    if not (unclear := next((cell for cell, each in found.items() if len(set(each.values())) > 1), None)):
        return Mark.POINT, ""
    # Whole numbers beside them suggest that the others are whole too, and only long enough to be grouped.
    has_whole_ones = any(len(set(each.values())) == 1 and abs(each[Mark.POINT].value) >= 100 for each in found.values())
    doubt = f"“{unclear}” may be in the thousands or have three decimals, and its table does not tell which"
    if "," in unclear:
        return Mark.POINT, doubt if by_separator is Mark.COMMA and not has_whole_ones else ""
    return (Mark.COMMA, "") if by_separator is Mark.COMMA else (Mark.POINT, doubt if has_whole_ones else "")

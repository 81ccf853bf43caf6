"""Give a table's columns names and types that SQL can use."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import apsw

from stillroom.core.text import loosely

_AROUND = re.compile(r"[€$£¥%\s'’]|^[A-Z]{3}(?![A-Za-z-])|(?<![A-Za-z])[A-Z]{3}$")
_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)?(?:\.\d+)?(?<=\d)")
_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|[1-9]\d*|0)(?:,\d+)?")
_BLANKS = {"", "-", "–", "—", "n/a", "na", "#n/a", "null"}
_MOSTLY = 0.9
_EXAMPLES, _LONGEST_EXAMPLE = 8, 60

Value = str | int | float | None


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    """`number`, `date` or `text`."""
    examples: tuple[str, ...] = ()
    """Those of its values that the question names; all, if it has few."""
    unread: int = 0
    """How many cells of a column of numbers are no number."""


def typed(
    titles: Sequence[str], rows: Sequence[Sequence[str]], question: str
) -> tuple[list[Column], list[tuple[Value, ...]]]:
    columns, values = list[Column](), list[list[Value]]()
    for at, title in enumerate(titles):
        name, cells = _name(title, at, [column.name for column in columns]), [row[at] for row in rows]
        filled = [cell for cell in cells if cell.lower() not in _BLANKS]
        # A point is taken for the decimal sign unless more of the cells can be read with a comma.
        numbers = max(([_number(cell, comma=comma) for cell in cells] for comma in (False, True)), key=_count)
        if filled and _count(numbers) >= _MOSTLY * len(filled):
            columns.append(Column(name, "number", unread=len(filled) - _count(numbers)))
            values.append(numbers)
        else:
            dated = filled and all(re.match(r"\d{4}-\d\d-\d\d", cell) for cell in filled)
            examples = () if dated else _examples(filled, question)
            columns.append(Column(name, "date" if dated else "text", examples))
            values.append([cell or None for cell in cells])
    return columns, list(zip(*values, strict=True))


def _examples(cells: Sequence[str], question: str) -> tuple[str, ...]:
    values, asked = (
        [cell for cell, _ in Counter(cells).most_common() if len(cell) <= _LONGEST_EXAMPLE],
        loosely(question),
    )
    if len(set(cells)) <= _EXAMPLES:
        return tuple(values)
    named = (
        each
        for each in values
        if loosely(each) in asked and re.search(rf"(?<!\w){re.escape(loosely(each))}(?!\w)", asked)
    )
    return tuple(sorted(named, key=len, reverse=True)[:_EXAMPLES])


def _name(title: str, at: int, taken: Sequence[str]) -> str:
    name = re.sub(r"[\W_]+", "_", loosely(title)).strip("_")[:40] or f"column_{at + 1}"
    name = f"n_{name}" if name[0].isdigit() else name + "_" * (name.upper() in apsw.keywords)
    return f"{name}_{at + 1}" if name in taken else name


def _number(cell: str, *, comma: bool) -> Value:
    """One with a leading zero is a code."""
    text = _AROUND.sub("", cell)
    digits = text.strip("()").lstrip("+-−")
    if not (_COMMA if comma else _POINT).fullmatch(digits) or len(digits) > 22:
        return None
    plain = digits.replace(".", "").replace(",", ".") if comma else digits.replace(",", "")
    return (float(plain) if "." in plain or len(plain) > 18 else int(plain)) * (-1 if text[0] in "(-−" else 1)


def _count(numbers: list[Value]) -> int:
    return sum(number is not None for number in numbers)

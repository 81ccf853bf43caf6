"""Give a table's columns names and types that SQL can use."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import apsw

from stillroom.core.amounts import Amount, Mark, currency_of, readings
from stillroom.core.text import loosely
from stillroom.evidence.tables.totals import Verdict, find_totals
from stillroom.evidence.tables.values import Values, is_blank, mark_shown_by, values_of

_EXAMPLES, _LONGEST_EXAMPLE = 8, 60
_SAMPLE, _CELLS_OF_A_FULL_ROW = 1000, 3
_LARGEST_INTEGER = 1 << 63

T = TypeVar("T")
Value = str | int | float | None


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    """`number`, `date` or `text`."""
    examples: tuple[str, ...] = ()
    """Those of its values that the question names; all, if it has few."""
    unread: int = 0
    """How many cells of a column of numbers or dates are something else."""
    unread_texts: tuple[str, ...] = ()
    """The first few of them."""
    doubt: str = ""
    """Why it can be read in two ways, so that nothing may be worked out from it."""
    units_in: str = ""
    """The column that has each row's currency or unit, if they differ."""


_Filled = tuple[Column, Sequence[Value]]


@dataclass(frozen=True)
class Typed:
    columns: list[Column]
    rows: list[tuple[Value, ...]]
    totals: list[tuple[str, Verdict]]
    """Each row that is or may be one, in words."""
    notes: list[str]
    """The lines below the table, which are none of its rows."""


def typed(
    titles: Sequence[str], rows: Sequence[Sequence[str]], question: str, by_separator: Mark | None = None
) -> Typed:
    """Without the table's own totals. `by_separator` is the decimal mark that the kind of file suggests."""
    rows, notes = _without_notes(rows)
    cells = [[row[at] for row in rows] for at in range(len(titles))]
    marks = {mark for column in cells if (mark := mark_shown_by(column[:_SAMPLE]))}
    values = [values_of(column, next(iter(marks)) if len(marks) == 1 else None, by_separator) for column in cells]
    totals = find_totals(rows, {at: each.amounts for at, each in enumerate(values) if each.amounts})
    left_out = {row for row, verdict in totals.items() if verdict is not Verdict.PERHAPS} | _units_row(rows, values)

    def kept(column: Sequence[T]) -> list[T]:
        return [each for number, each in enumerate(column) if number not in left_out]

    names: list[str] = []
    for at, title in enumerate(titles):
        names.append(_name(title, at, names))
    cells, columns, units = list(map(kept, cells)), list[_Filled](), list[_Filled]()
    for at, (name, texts, found) in enumerate(zip(names, cells, values, strict=True)):
        if amounts := kept(found.amounts):
            units_in = _currency_beside(at, cells, names)
            if len({amount.unit for amount in amounts if amount} - {""}) > 1:
                units_in = _name(f"{name} unit", at, [*names, *(column.name for column, _ in units)])
                units.append(_of_texts(units_in, [amount.unit if amount else "" for amount in amounts], question))
            numbers = list(map(_number, amounts))
            columns.append(_of_values(Column(name, "number", doubt=found.doubt, units_in=units_in), texts, numbers))
        elif found.dates:
            columns.append(_of_values(Column(name, "date"), texts, kept(found.dates)))
        else:
            columns.append(_of_texts(name, texts, question, found.doubt))
    columns += units
    told = [(" ".join(filter(None, rows[row])), verdict) for row, verdict in totals.items()]
    return Typed([column for column, _ in columns], list(zip(*(data for _, data in columns), strict=True)), told, notes)


def _without_notes(rows: Sequence[Sequence[str]]) -> tuple[Sequence[Sequence[str]], list[str]]:
    """A note is a last row with words in its first cell alone, below rows that all have several cells."""
    end = len(rows)
    while end and not any(rows[end - 1][1:]) and not readings(rows[end - 1][0]):
        end -= 1
    if (
        end == len(rows)
        or not end
        or any(sum(map(bool, row)) < _CELLS_OF_A_FULL_ROW for row in rows[:end][-_EXAMPLES:])
    ):
        return rows, []
    return rows[:end], [row[0] for row in rows[end:]]


def _of_texts(name: str, texts: Sequence[str], question: str, doubt: str = "") -> _Filled:
    return Column(name, "text", _examples(texts, question), doubt=doubt), [str(text) or None for text in texts]


def _of_values(column: Column, texts: Sequence[str], values: Sequence[Value]) -> _Filled:
    unread = [str(text) for text, value in zip(texts, values, strict=True) if value is None and not is_blank(text)]
    return replace(column, unread=len(unread), unread_texts=tuple(dict.fromkeys(unread))[:_EXAMPLES]), values


def _units_row(rows: Sequence[Sequence[str]], values: Sequence[Values]) -> set[int]:
    """The first row, if it has only words, and only above amounts."""
    filled = [found for cell, found in zip(rows[0], values, strict=True) if cell] if rows else []
    return {0} if len(values) > 1 and filled and all(each.amounts and not each.amounts[0] for each in filled) else set()


def _currency_beside(at: int, cells: Sequence[Sequence[str]], names: Sequence[str]) -> str:
    """The name of a neighbouring column that holds several currencies, and nothing else."""
    for beside in (each for each in (at + 1, at - 1) if 0 <= each < len(cells)):
        texts = {cell.upper() for cell in cells[beside]} - {""}
        if len(texts) > 1 and all(map(currency_of, texts)):
            return names[beside]
    return ""


def _number(amount: Amount | None) -> Value:
    if amount is None:
        return None
    is_whole = amount.value == amount.value.to_integral_value() and abs(amount.value) < _LARGEST_INTEGER
    return int(amount.value) if is_whole else float(amount.value)


def _examples(cells: Sequence[str], question: str) -> tuple[str, ...]:
    counts, asked = Counter(str(cell) for cell in cells if not is_blank(cell)), loosely(question)
    values = [cell for cell, _ in counts.most_common() if len(cell) <= _LONGEST_EXAMPLE]
    if len(counts) <= _EXAMPLES:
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

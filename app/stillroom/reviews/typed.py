"""A cell's text as the date or the amount that it is: for sorting, for totals, and for what a person types in."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Any

from stillroom.core.amounts import Amount
from stillroom.core.column import Column, ValueKind
from stillroom.core.errors import InvalidInput
from stillroom.core.text import counted, fold, one_line, shorten
from stillroom.evidence.values import LIST_SEPARATOR, amount_in, days_meant, tally, totals
from stillroom.reviews.records import NOT_FOUND, ReviewTable, Row, SavedColumn, State

MAX_VALUE = 2000
_MOST_TALLIED = 6


def typed(kind: ValueKind, text: str) -> date | Amount | str:
    """The text itself, if it is not of its column's kind. A contract may well give a date as "on completion"."""
    if kind is ValueKind.DATE and len(days := days_meant(text)) == 1:
        return days[0]
    return (amount_in(text) if kind is ValueKind.AMOUNT else None) or text


def sort_key(kind: ValueKind, text: str) -> tuple[int, str, Any]:
    """Dates and amounts come before other texts, and each currency by itself."""
    value = typed(kind, text)
    if isinstance(value, Amount):
        return 0, value.unit, value.value
    return (0, "", value) if isinstance(value, date) else (1, "", fold(value))


def as_typed_in(column: Column, text: str) -> str | None:
    """What is stored for a person's own value. None stands for "not found"."""
    if fold(text := one_line(text)) in ("", NOT_FOUND):
        return None
    if len(text) > MAX_VALUE:
        raise InvalidInput(f"A value can have at most {MAX_VALUE:,} characters. Put the rest in a note.")
    if column.options:
        if option := next((each for each in column.options if fold(each) == fold(text)), None):
            return option
        raise InvalidInput(f"This column takes one of: {', '.join(column.options)}.")
    if len(days := days_meant(text) if column.kind is ValueKind.DATE else []) > 1:
        raise InvalidInput(f"“{text}” could be {days[0]} or {days[1]}. Type one of those.")
    return days[0].isoformat() if days else text


def summary(table: ReviewTable, column: SavedColumn, rows: Sequence[Row]) -> str:
    """The counts or the totals of a column over these rows, and how many of its cells are in each state."""
    cells = [table.cell(row, column) for row in rows]
    texts, states = [each.text for each in cells if each.text], Counter(table.state(row, column) for row in rows)
    facts = [_of_values(column, texts)] if texts else []
    if missing := sum(bool(each.wording) for each in cells) - len(texts):
        facts.append(f"{missing:,} {NOT_FOUND}")
    told = ", ".join(f"{states[state]:,} {state}" for state in reversed(State) if states[state])
    return ". ".join(filter(None, ("; ".join(facts), told)))


def _of_values(column: Column, texts: Sequence[str]) -> str:
    values = [typed(column.kind, text) for text in texts]
    others = sum(isinstance(each, str) for each in values)
    if amounts := [each for each in values if isinstance(each, Amount)]:
        sums = [f"{total:,} {unit}".strip() + f" from {count:,}" for unit, (total, count) in totals(amounts).items()]
        return f"Total {', and '.join(sums)}" + (f"; {counted(others, 'other value')} not added" if others else "")
    if days := [each for each in values if isinstance(each, date)]:
        return f"From {min(days)} to {max(days)}" + (f"; {counted(others, 'other value')}" if others else "")
    items = [item for text in texts for item in text.split(LIST_SEPARATOR)] if column.kind is ValueKind.LIST else texts
    counts = list(tally(items).items())
    if len(counts) == len(items) and not column.options:
        return counted(len(texts), "value")
    most = len(counts) if column.options else _MOST_TALLIED
    listed = [f"{shorten(text, 40)}: {count:,}" for text, count in counts[:most]]
    return "; ".join([*listed, *([f"{counted(len(counts) - most, 'other')}"] if len(counts) > most else [])])

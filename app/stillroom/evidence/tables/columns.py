"""Give a stored table's columns the names and types that SQL can use."""

import bisect
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import apsw

from stillroom.core.amounts import currency_of
from stillroom.core.structure import Holds, TableOutline, TableRows, Total
from stillroom.core.text import loosely
from stillroom.extract.tables.values import is_blank

_EXAMPLES, _LONGEST_EXAMPLE = 8, 60

T = TypeVar("T")
Values = Sequence[str | None]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Holds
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
    has_variants: bool = False
    """Whether it has texts that are typed differently and have the same `plain_spelling`."""


@dataclass(frozen=True)
class Shape:
    columns: list[Column]
    rows: int
    totals: list[tuple[str, Total]]
    """Each row that is or may be one, in words."""
    hidden_rows: int
    notes: list[str]


def for_sql(table: TableOutline, runs: Sequence[TableRows], question: str) -> tuple[Shape, list[Values]]:
    """With the values of each column. Headers, the table's own totals and a row of units are left out."""
    left_out = {*range(table.header_rows), table.units_row}
    left_out |= {row for row, total in table.totals.items() if total is not Total.PERHAPS}
    is_kept = [row not in left_out for row in range(table.row_count)]

    def kept(parts: Iterable[Sequence[T]]) -> list[T]:
        return list(itertools.compress(itertools.chain.from_iterable(parts), is_kept))

    names: list[str] = []
    for at, stored in enumerate(table.columns):
        names.append(_name(stored.title, at, names))
    texts = [kept(run.texts[at] for run in runs) for at in range(len(names))]
    columns, further = list[tuple[Column, Values]](), list[tuple[Column, Values]]()
    for at, (name, stored) in enumerate(zip(names, table.columns, strict=True)):
        if stored.holds is Holds.TEXT:
            columns.append(_of_texts(name, texts[at], question, stored.doubt))
            continue
        units_in = _currency_beside(at, texts, names) if stored.holds is Holds.NUMBER else ""
        units = kept(run.units.get(at) or [""] * len(run.starts) for run in runs)
        if len(set(units) - {""}) > 1:
            units_in = _name(f"{name} unit", at, [*names, *(column.name for column, _ in further)])
            further.append(_of_texts(units_in, units, question))
        column = Column(name, stored.holds, doubt=stored.doubt, units_in=units_in)
        columns.append(_of_values(column, texts[at], kept(run.values[at] for run in runs)))
    totals = [(_in_words(runs, row), total) for row, total in table.totals.items()]
    hidden = sum(is_kept[row] for row in table.hidden_rows if row < table.row_count)
    columns += further
    return Shape([each for each, _ in columns], sum(is_kept), totals, hidden, table.notes), [
        each for _, each in columns
    ]


def _in_words(runs: Sequence[TableRows], row: int) -> str:
    run = runs[bisect.bisect(runs, row, key=lambda each: each.first) - 1]
    return " ".join(filter(None, (column[row - run.first] for column in run.texts)))


def _of_texts(name: str, texts: Sequence[str], question: str, doubt: str = "") -> tuple[Column, Values]:
    distinct = set(texts)
    has_variants = len(set(map(plain_spelling, distinct))) < len(distinct)
    column = Column(name, Holds.TEXT, _examples(texts, question), doubt=doubt, has_variants=has_variants)
    return column, [text or None for text in texts]


def plain_spelling(text: str) -> str:
    """Letter case, a closing full stop, full-width letters and the coding of an accent make no other value."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(". ")


def _of_values(column: Column, texts: Sequence[str], values: Values) -> tuple[Column, Values]:
    unread = [text for text, value in zip(texts, values, strict=True) if value is None and not is_blank(text)]
    return replace(column, unread=len(unread), unread_texts=tuple(dict.fromkeys(unread))[:_EXAMPLES]), values


def _currency_beside(at: int, cells: Sequence[Sequence[str]], names: Sequence[str]) -> str:
    """The name of a neighbouring column that holds several currencies, and nothing else."""
    for beside in (each for each in (at + 1, at - 1) if 0 <= each < len(cells)):
        texts = set(cells[beside]) - {""}
        if all(currency_of(text.upper()) for text in texts) and len({text.upper() for text in texts}) > 1:
            return names[beside]
    return ""


def _examples(cells: Sequence[str], question: str) -> tuple[str, ...]:
    counts, asked = Counter(cells), loosely(question)
    if len(counts) <= 2 * _EXAMPLES:
        values = [cell for cell, _ in counts.most_common() if not is_blank(cell)]
        if len(values) <= _EXAMPLES:
            return tuple(cell for cell in values if len(cell) <= _LONGEST_EXAMPLE)
    named = (
        each
        for each in counts
        if len(each) <= _LONGEST_EXAMPLE
        and loosely(each) in asked
        and not is_blank(each)
        and re.search(rf"(?<!\w){re.escape(loosely(each))}(?!\w)", asked)
    )
    return tuple(sorted(named, key=len, reverse=True)[:_EXAMPLES])


def _name(title: str, at: int, taken: Sequence[str]) -> str:
    name = re.sub(r"[\W_]+", "_", loosely(title)).strip("_")[:40] or f"column_{at + 1}"
    name = f"n_{name}" if name[0].isdigit() else name + "_" * (name.upper() in apsw.keywords)
    return f"{name}_{at + 1}" if name in taken else name

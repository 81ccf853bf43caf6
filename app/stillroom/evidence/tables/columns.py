"""Give a stored table's columns the names and types that SQL can use."""

import bisect
import functools
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import apsw

from stillroom.core.amounts import currency_of
from stillroom.core.structure import Holds, TableOutline, TableRows, Total
from stillroom.core.text import loosely, shorten
from stillroom.extract.tables.values import is_blank

_EXAMPLES, _LONGEST_EXAMPLE = 8, 60
_ORDINALS = {"st", "nd", "rd", "th"}

T = TypeVar("T")
Values = Sequence[str | None]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Holds
    title: str = ""
    examples: tuple[str, ...] = ()
    """Its commonest texts."""
    has_few_values: bool = False
    """Whether those are all, and so are kinds into which its rows fall."""
    unread: int = 0
    """How many cells of a column of numbers or dates are something else."""
    unread_texts: tuple[str, ...] = ()
    """The first few of them."""
    doubt: str = ""
    """Why it can be read in two ways, so that nothing may be worked out from it."""
    unit: str = ""
    """The currency or unit of its amounts, if they have only one."""
    units_in: str = ""
    """The column that has each row's currency or unit, if they differ."""
    has_variants: bool = False
    """Whether it has texts that are typed differently and have the same `plain_spelling`."""


@dataclass(frozen=True)
class Sheet:
    """A table that is read as one with others of its layout."""

    name: str
    outline: TableOutline
    runs: Sequence[TableRows]

    @functools.cached_property
    def is_kept(self) -> list[bool]:
        """For each row. Headers, the table's own totals and a row of units are left out."""
        table = self.outline
        left_out = {*range(table.header_rows), table.units_row}
        left_out |= {row for row, total in table.totals.items() if total is not Total.PERHAPS}
        return [row not in left_out for row in range(table.row_count)]

    @functools.cached_property
    def names(self) -> list[str]:
        return names_of(self.outline)


@dataclass(frozen=True)
class Shape:
    columns: list[Column]
    rows: int
    totals: list[tuple[str, Total]]
    """Each row that is or may be one, in words."""
    hidden_rows: int
    notes: list[str]
    origin: Column | None = None
    """If the rows are of several sheets, the column that says of which."""


@dataclass(frozen=True)
class Cells:
    values: dict[str, Values]
    texts: dict[str, Sequence[str]]
    """As they are displayed."""
    places: list[tuple[int, int]]
    """For each row: which of the sheets it is of, and where its line starts in that document."""


def names_of(table: TableOutline) -> list[str]:
    names: list[str] = []
    for at, stored in enumerate(table.columns):
        names.append(_name(stored.title, at, names))
    return names


def for_sql(sheets: Sequence[Sheet]) -> tuple[Shape, Cells]:
    """The sheets have the same columns, in any order."""
    names, columns, further = sheets[0].names, list[tuple[Column, Values]](), list[tuple[Column, Values]]()
    texts: dict[str, Sequence[str]] = {name: _kept(sheets, name, lambda run, at: run.texts[at]) for name in names}
    for at, name in enumerate(names):
        stored = [sheet.outline.columns[sheet.names.index(name)] for sheet in sheets]
        holds = next((each.holds for each in stored if each.holds is not Holds.TEXT), Holds.TEXT)
        column = Column(name, holds, stored[0].title or name, doubt=max(each.doubt for each in stored))
        if holds is Holds.TEXT:
            columns.append(_of_texts(column, texts[name]))
            continue
        units = _units(_kept(sheets, name, lambda run, at: run.units.get(at) or [""] * len(run.starts)))
        units_in = _currency_beside(at, list(texts.values()), names) if holds is Holds.NUMBER else ""
        if len(distinct := set(units) - {""}) > 1:
            units_in = _name(f"{name} unit", at, [*names, *(column.name for column, _ in further)])
            further.append(_of_texts(Column(units_in, Holds.TEXT, f"Unit of {column.title}"), units))
        column = replace(column, units_in=units_in, unit="" if units_in else next(iter(distinct), ""))
        values = _kept(sheets, name, lambda run, at: run.values.get(at) or [None] * len(run.starts))
        columns.append(_of_values(column, texts[name], values))
    numbers = [number for number, sheet in enumerate(sheets) for _ in range(sum(sheet.is_kept))]
    if len(sheets) > 1:
        origin = Column(_name("sheet", len(names), names), Holds.TEXT, "Sheet")
        further.append(_of_texts(origin, [sheets[number].name for number in numbers]))
    columns += further
    shape = Shape(
        [each for each, _ in columns],
        len(numbers),
        [(_in_words(each.runs, row), total) for each in sheets for row, total in each.outline.totals.items()],
        sum(each.is_kept[row] for each in sheets for row in each.outline.hidden_rows if row < len(each.is_kept)),
        [note for each in sheets for note in each.outline.notes],
        columns[-1][0] if len(sheets) > 1 else None,
    )
    texts |= {each.name: [text or "" for text in values] for each, values in further}
    places = list(zip(numbers, _kept(sheets, names[0], lambda run, _: run.starts), strict=True))
    return shape, Cells({each.name: values for each, values in columns}, texts, places)


def _kept(sheets: Sequence[Sheet], name: str, of_run: Callable[[TableRows, int], Sequence[T]]) -> list[T]:
    """`of_run` is given a run of rows, and the place of the column in it."""
    found: list[T] = []
    for sheet in sheets:
        at = sheet.names.index(name)
        found += itertools.compress(itertools.chain.from_iterable(of_run(run, at) for run in sheet.runs), sheet.is_kept)
    return found


def _units(written: Sequence[str]) -> list[str]:
    """The ending of "2nd" is none, and "day" is the same as "Days"."""
    spellings: dict[str, str] = {}
    same = {
        each: "" if each in _ORDINALS else spellings.setdefault(_singular(each), each)
        for each, _ in Counter(written).most_common()
    }
    return [same[each] for each in written]


def _singular(unit: str) -> str:
    """A short one is a symbol, in which each letter counts."""
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit


def _in_words(runs: Sequence[TableRows], row: int) -> str:
    run = runs[bisect.bisect(runs, row, key=lambda each: each.first) - 1]
    return " ".join(filter(None, (column[row - run.first] for column in run.texts)))


def _of_texts(column: Column, texts: Sequence[str]) -> tuple[Column, Values]:
    counts = Counter(texts)
    commonest = [text for text, _ in counts.most_common(2 * _EXAMPLES) if not is_blank(text)]
    are_kinds = len(commonest) <= _EXAMPLES and 0 < len(commonest) < sum(map(counts.__getitem__, commonest))
    column = replace(
        column,
        examples=tuple(shorten(each, _LONGEST_EXAMPLE) for each in commonest[:_EXAMPLES]),
        has_few_values=are_kinds and all(len(each) < _LONGEST_EXAMPLE for each in commonest),
        has_variants=len(set(map(plain_spelling, counts))) < len(counts),
    )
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


def _name(title: str, at: int, taken: Sequence[str]) -> str:
    name = re.sub(r"[\W_]+", "_", loosely(title)).strip("_")[:40] or f"column_{at + 1}"
    name = f"n_{name}" if name[0].isdigit() else name + "_" * (name.upper() in apsw.keywords)
    return f"{name}_{at + 1}" if name in taken else name

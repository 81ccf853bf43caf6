"""Give each number of a table the words that a reader would: its row's label and group, its headers, and its scale.

A stored table knows the headers that its file marks as such. Reports also stack them, and begin anew half-way down.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from stillroom.core.amounts import DASHES, Mark, amount_of, currency_of, power_of, readings
from stillroom.core.papers import CITED_WORK
from stillroom.core.structure import Holds, TableCell, TableOutline
from stillroom.core.text import one_line, shorten
from stillroom.evidence.figures.periods import without_years, years_in
from stillroom.extract.tables.building import CAPTION
from stillroom.knowledge.terms import stems

_DASHES = re.compile(rf"[$€£¥]? ?[{DASHES}]+ ?%?")
_JUST_A_YEAR = re.compile(r"(?:19|20)\d\d\W*(?:\(\w\))?")
_SCALE = re.compile(r"(?i)\b(thousand|million|billion|crore|lakh)s?\b|(?:[$€£¥]|\b(?-i:[A-Z]{3}))\s?(mn?|bn|k)\b")
_THOUSANDS = re.compile(r"(?<![\d,.])['’]?000s?\b")
_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹]|\b[A-Z]{3}\b")
_PERCENT = re.compile(r"(?i)(?<![\d.])(?<!\d )%|\bper ?cent(?:age)?\b")
_PER_UNIT = re.compile(r"(?i)\bper (?!cent)\w")
_LONGEST_CAPTION = 160


@dataclass(frozen=True)
class LabelledCell:
    at: int
    """Its column's place."""
    column: str
    amount: str
    power: int | None
    unit: str


@dataclass(frozen=True)
class LabelledRow:
    table: int
    start: int
    """Of its line in the document's text."""
    caption: str
    group: str
    """The line above it that heads several rows, such as "Current assets"."""
    label: str
    cells: list[LabelledCell]


def labelled_rows(
    table: TableOutline, rows: Sequence[Sequence[TableCell]], starts: Sequence[int]
) -> Iterator[LabelledRow]:
    """Those that have a number."""
    header_rows = 0 if _begins_with_money(table) else table.header_rows
    body = list(zip(rows, starts, strict=True))[header_rows:]
    first = _first_of_values(table, [cells for cells, _ in body])
    headers = [[column.title * bool(header_rows) for column in table.columns[first:]]]
    corner, group, is_heading = table.columns[0].title, "", True
    caption = shorten(" – ".join(dict.fromkeys(filter(None, (table.heading, table.caption)))), _LONGEST_CAPTION)
    if CAPTION.match(table.caption):  # A numbered table floats away from its section, and its caption explains it.
        caption = table.caption
    currencies = [{row[at].unit for row, _ in body if currency_of(row[at].unit)} for at in range(len(table.columns))]
    for cells, start in body:
        label, values = one_line(" ".join(cell.text for cell in cells[:first])), cells[first:]
        label = CITED_WORK.sub("", label) or label
        texts = [cell.text for cell in values]
        if (
            len(own := list(filter(None, texts))) == 1
            and stated_power(own[0])
            and _is_header(values, may_be_years=False)
        ):
            corner = f"{corner} {label} {own[0]}"
        elif not own:
            group, corner = label.rstrip(":") or group, f"{corner} {label}" if is_heading else corner
        elif _is_header(values, may_be_years=is_heading or not label):
            if is_heading:
                headers, corner = [*headers, texts], f"{corner} {label}"
            elif all(texts):
                headers, is_heading = [texts], True
            elif not label and any(map(years_in, texts)):  # The same columns, for another year.
                headers, is_heading = [texts, list(map(without_years, headers[-1]))], True
            elif not label:
                headers, is_heading = [headers[-1], texts], True
        else:
            titles, is_heading = _titles(headers), False
            units = f"{table.units} {corner}"
            found = (
                _labelled(at, cell, title, f"{group} {label}", units, currencies[at])
                for at, (cell, title) in enumerate(zip(values, titles, strict=True), first)
            )
            if numbers := list(filter(None, found)):
                yield LabelledRow(table.number, start, caption, group, label or "Total", numbers)


def _begins_with_money(table: TableOutline) -> bool:
    """Markdown has no table without a header, so its first row may be one like the others."""
    amounts = (readings(column.title).get(Mark.POINT) for column in table.columns[1:])
    return table.header_rows == 1 and all(amount and amount.value and currency_of(amount.unit) for amount in amounts)


def _first_of_values(table: TableOutline, body: Sequence[Sequence[TableCell]]) -> int:
    """The columns before it label the rows."""
    for at in range(1, len(table.columns)):
        if table.columns[at].holds is Holds.NUMBER or any(_amount(row[at]) for row in body):
            return at
    return len(table.columns)


def _is_header(values: Sequence[TableCell], *, may_be_years: bool) -> bool:
    return not any(_amount(cell) and not (may_be_years and _JUST_A_YEAR.fullmatch(cell.text)) for cell in values)


def _titles(headers: Sequence[Sequence[str]]) -> list[str]:
    """Where a file does not say how far a header reaches, those of a line share the columns evenly."""
    lines = []
    for number, texts in enumerate(headers, 1):
        filled = list(filter(None, texts))
        is_over_others = any(sum(map(bool, below)) > len(filled) for below in headers[number:])
        if filled and is_over_others and len(texts) % len(filled) == 0:
            lines.append([text for text in filled for _ in range(len(texts) // len(filled))])
        elif is_over_others:
            lines.append([next(filter(None, texts[at::-1]), "") for at in range(len(texts))])
        else:
            lines.append(list(texts))
    return [one_line(" ".join(dict.fromkeys(parts))) for parts in zip(*lines, strict=True)]


def _amount(cell: TableCell) -> tuple[Decimal, str] | None:
    """A column that has headers among its rows may have been stored as text. A dash is nil."""
    if isinstance(cell.value, Decimal):
        return cell.value, cell.unit
    if _DASHES.fullmatch(cell.text):
        return Decimal(0), ""
    without_a_note = re.sub(r"(?<=.) ?\([^()]*\)$", "", cell.text)
    if cell.value is None and (amount := amount_of(cell.text) or amount_of(without_a_note)):
        return amount.value, amount.unit
    return None


def _labelled(at: int, cell: TableCell, title: str, row: str, units: str, currencies: set[str]) -> LabelledCell | None:
    if not (found := _amount(cell)):
        return None
    amount, unit = found
    if unit == "%" or (not unit and _PERCENT.search(f"{title} {row}")):
        return LabelledCell(at, title, f"{amount:f}", 0, "%")
    if own := re.search(r"\d\)? ?([A-Za-z]+)", cell.text):  # Its own scale has been multiplied in.
        power = power_of(own[1])
        return LabelledCell(at, title, f"{amount.scaleb(-power).normalize() if power else amount:f}", power, unit)
    if _is_excepted(f"{row} {title}", units) or _PER_UNIT.search(f"{row} {title}"):
        return LabelledCell(at, title, f"{amount:f}", stated_power(row), unit)
    stated = (currency_of(sign) for text in (title, units) for sign in _CURRENCY.findall(text))
    unit = unit or next(filter(None, stated), "") or (min(currencies) if len(currencies) == 1 else "")
    return LabelledCell(at, title, f"{amount:f}", stated_power(row) or stated_power(title) or stated_power(units), unit)


def _is_excepted(label: str, units: str) -> bool:
    """As a row of shares is by "in millions, except share data"."""
    if not (exception := units.lower().partition("except")[2]):
        return False
    exempt, own, filler = map(set, stems([exception, label, "amounts data"]))
    return bool((exempt - filler) & own)


def stated_power(words: str) -> int | None:
    """Of a scale such as "in millions". A sum such as "$5 million" states none."""
    for found in _SCALE.finditer(words):
        if not re.search(r"\d ?$", words[: found.start()]) or years_in(words[: found.start()][-5:]):
            return power_of(found[1] or found[2])
    return 3 if _THOUSANDS.search(words) else None

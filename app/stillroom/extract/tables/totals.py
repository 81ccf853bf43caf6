"""Find the rows of a table that only add up others. The arithmetic decides; labels and empty cells support it."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from stillroom.core.amounts import Amount
from stillroom.core.structure import Total
from stillroom.extract.tables.cells import Cell

_WORDS = r"(?:grand|sub|sous|zwischen|gesamt)?[- ]?(?:tot(?:al[se]?|aal|aux|alt)|sum(?:m[ae])?|suma|gesamt)"
_SAYS_TOTAL = re.compile(rf"\b{_WORDS}\b|[合小总總][计計]", re.IGNORECASE)
_ROWS_WITHOUT_SUPPORT, _LEAST_WITHOUT_SUPPORT = 3, 50
"""A last row that looks like any other may equal the sum by chance, if that is of few rows or of small numbers."""
_SAMPLE = 5000
_NOISE = Decimal("0.001")

Amounts = Sequence[Amount | None]


def says_total(label: str) -> bool:
    return bool(_SAYS_TOTAL.search(label))


def find_totals(rows: Sequence[Sequence[str]], amounts: Mapping[int, Amounts]) -> dict[int, Total]:
    """By the row's place. `amounts` has those of each column of amounts, by that column's place."""
    return _Search(rows, amounts).run() if amounts else {}


@dataclass
class _Sums:
    """Of each column, over the rows so far that are no totals."""

    rows: int
    values: dict[int, Decimal]
    steps: dict[int, Decimal]
    """They bound the error of rounding."""

    def copy(self) -> "_Sums":
        return _Sums(self.rows, dict(self.values), dict(self.steps))


class _Search:
    def __init__(self, rows: Sequence[Sequence[str]], amounts: Mapping[int, Amounts]) -> None:
        self._rows = rows
        self._amounts = amounts
        sample = range(0, len(rows), len(rows) // _SAMPLE + 1)
        self._usual_labels = Counter(len(self._labels(number)) for number in sample).most_common(1)[0][0]
        self._start = _Sums(0, dict.fromkeys(amounts, Decimal(0)), dict.fromkeys(amounts, Decimal(0)))
        self._all = self._start.copy()
        self._section = self._group = self._start
        """The sums as they were at the last total, and at the last total of totals."""

    def run(self) -> dict[int, Total]:
        found: dict[int, Total] = {}
        sums = self._all
        for number in range(len(self._rows)):
            own = {at: amount for at, column in self._amounts.items() if (amount := column[number])}
            if verdict := self._verdict(number, own, has_others=bool(found)):
                found[number] = verdict
                if self._section.rows == sums.rows:
                    self._group = self._section
                self._section = sums.copy()
                continue
            sums.rows += 1
            for at, amount in own.items():
                sums.values[at] += amount.value
                sums.steps[at] += amount.step
        return found

    def _labels(self, number: int) -> list[str]:
        amounts = self._amounts
        return [
            cell for at, cell in enumerate(self._rows[number]) if cell and not (at in amounts and amounts[at][number])
        ]

    def _verdict(self, number: int, own: Mapping[int, Amount], *, has_others: bool) -> Total | None:
        if any(isinstance(cell, Cell) and cell.sums_its_column for cell in self._rows[number]):
            return Total.SURE
        labels, is_last = self._labels(number), number == len(self._rows) - 1
        is_sparse, says_so = len(labels) < self._usual_labels, says_total("\n".join(labels))
        if not own or not (says_so or is_sparse or is_last):
            return None
        if says_so and not self._all.rows:
            return Total.SURE if self._sums_the_rest(number, own) else None
        summed = self._rows_summed(own, says_so=says_so)
        if says_so:
            if summed > 1 or (summed and (is_sparse or is_last or has_others)):
                return Total.SURE
            return Total.WRONG if is_sparse or (is_last and self._tops_the_rest(own)) else None
        if summed < 2:
            return None
        is_large = any(abs(amount.value) >= _LEAST_WITHOUT_SUPPORT for amount in own.values())
        return Total.SURE if is_sparse or (summed >= _ROWS_WITHOUT_SUPPORT and is_large) else Total.PERHAPS

    def _rows_summed(self, own: Mapping[int, Amount], *, says_so: bool) -> int:
        """Of how many of the rows above it is the sum. With a label, one column will do, give or take the rounding."""

        def fits(at: int, since: _Sums) -> bool:
            slack = (self._all.steps[at] - since.steps[at] + own[at].step) / 2 if says_so else 0
            gap = abs(self._all.values[at] - since.values[at] - own[at].value)
            return bool(own[at].value) and gap < max(slack, _NOISE)

        needed = 1 if says_so else sum(bool(amount.value) for amount in own.values()) // 2 + 1
        starts = (self._start, self._group, self._section)
        fitting = (since for since in starts if sum(fits(at, since) for at in own) >= needed)
        return self._all.rows - next(fitting, self._all).rows

    def _sums_the_rest(self, number: int, own: Mapping[int, Amount]) -> bool:
        for at, amount in own.items():
            below = list(filter(None, itertools.islice(self._amounts[at], number + 1, None)))
            slack = max(sum(each.step for each in (amount, *below)) / 2, _NOISE)
            if len(below) > 1 and abs(sum(each.value for each in below) - amount.value) < slack:
                return True
        return False

    def _tops_the_rest(self, own: Mapping[int, Amount]) -> bool:
        """Whether no row is larger, in a table where one label is all that could tell it from a supplier's row."""
        largest = {at: max(abs(each.value) for each in self._amounts[at] if each) for at in own}
        return self._usual_labels <= 1 and any(abs(amount.value) == largest[at] for at, amount in own.items())

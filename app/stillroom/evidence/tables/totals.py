"""Find the rows of a table that only add up others. The arithmetic decides; labels and empty cells support it."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from enum import Enum, auto

from stillroom.core.amounts import Amount
from stillroom.extract.cells import Stored

_WORDS = r"(?:grand|sub|sous|zwischen|gesamt)?[- ]?(?:tot(?:al[se]?|aal|aux|alt)|sum(?:m[ae])?|suma|gesamt)"
_SAYS_TOTAL = re.compile(rf"\b{_WORDS}\b|[合小总總][计計]", re.IGNORECASE)
_ROWS_WITHOUT_SUPPORT, _LEAST_WITHOUT_SUPPORT = 3, 50
"""A last row that looks like any other may equal the sum by chance, if that is of few rows or of small numbers."""
_NOISE = Decimal("0.001")

Amounts = Sequence[Amount | None]


class Verdict(Enum):
    TOTAL = auto()
    WRONG_TOTAL = auto()
    """It is laid out and labelled as one, and is not the sum of its rows."""
    PERHAPS = auto()
    """It equals the sum of the rows above, and nothing else speaks for a total. It stays."""


def find_totals(rows: Sequence[Sequence[str]], amounts: Mapping[int, Amounts]) -> dict[int, Verdict]:
    """By the row's place. `amounts` has those of each column of amounts, by that column's place."""
    return _Search(rows, amounts).run() if amounts else {}


class _Search:
    def __init__(self, rows: Sequence[Sequence[str]], amounts: Mapping[int, Amounts]) -> None:
        self._rows = rows
        self._amounts = amounts
        self._labels = [
            [cell for at, cell in enumerate(row) if cell and not (at in amounts and amounts[at][number])]
            for number, row in enumerate(rows)
        ]
        self._usual_labels = Counter(map(len, self._labels)).most_common(1)[0][0]
        self._values: dict[int, list[Decimal]] = {at: [Decimal(0)] for at in amounts}
        self._steps: dict[int, list[Decimal]] = {at: [Decimal(0)] for at in amounts}
        """Both are running sums over the rows that are no totals. The steps bound the error of rounding."""
        self._section = self._group = 0
        """How many such rows there were at the last total, and at the last total of totals."""
        self._count = 0

    def run(self) -> dict[int, Verdict]:
        found: dict[int, Verdict] = {}
        for number in range(len(self._rows)):
            own = {at: amount for at, column in self._amounts.items() if (amount := column[number])}
            if verdict := self._verdict(number, own, has_others=bool(found)):
                found[number] = verdict
                if self._section == self._count:
                    self._group = self._count
                self._section = self._count
                continue
            self._count += 1
            for at in self._amounts:
                self._values[at].append(self._values[at][-1] + (own[at].value if at in own else 0))
                self._steps[at].append(self._steps[at][-1] + (own[at].step if at in own else 0))
        return found

    def _verdict(self, number: int, own: Mapping[int, Amount], *, has_others: bool) -> Verdict | None:
        if any(isinstance(cell, Stored) and cell.sums_its_column for cell in self._rows[number]):
            return Verdict.TOTAL
        labels, is_last = self._labels[number], number == len(self._rows) - 1
        is_sparse, says_so = len(labels) < self._usual_labels, any(map(_SAYS_TOTAL.search, labels))
        if not own or not (says_so or is_sparse or is_last):
            return None
        if says_so and not self._count:
            return Verdict.TOTAL if self._sums_the_rest(number, own) else None
        summed = self._rows_summed(own, says_so=says_so)
        if says_so:
            if summed > 1 or (summed and (is_sparse or is_last or has_others)):
                return Verdict.TOTAL
            return Verdict.WRONG_TOTAL if is_sparse or (is_last and self._tops_the_rest(own)) else None
        if summed < 2:
            return None
        is_large = any(abs(amount.value) >= _LEAST_WITHOUT_SUPPORT for amount in own.values())
        return Verdict.TOTAL if is_sparse or (summed >= _ROWS_WITHOUT_SUPPORT and is_large) else Verdict.PERHAPS

    def _rows_summed(self, own: Mapping[int, Amount], *, says_so: bool) -> int:
        """Of how many of the rows above it is the sum. With a label, one column will do, give or take the rounding."""

        def fits(at: int, start: int) -> bool:
            values, steps = self._values[at], self._steps[at]
            slack = (steps[-1] - steps[start] + own[at].step) / 2 if says_so else 0
            return bool(own[at].value) and abs(values[-1] - values[start] - own[at].value) < max(slack, _NOISE)

        needed = 1 if says_so else sum(bool(amount.value) for amount in own.values()) // 2 + 1
        starts = (start for start in (0, self._group, self._section) if sum(fits(at, start) for at in own) >= needed)
        return self._count - next(starts, self._count)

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

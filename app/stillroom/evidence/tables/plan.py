"""What is to be done with a table's rows. A model chooses it, and code turns it into SQL and into words."""

from dataclasses import dataclass
from enum import StrEnum

from stillroom.core.structure import Span
from stillroom.evidence.tables.columns import Column


class Test(StrEnum):
    IS = "is"
    IS_NOT = "is not"
    HAS = "has"
    LACKS = "lacks"
    ABOVE = ">"
    FROM = ">="
    BELOW = "<"
    UP_TO = "<="


@dataclass(frozen=True)
class Condition:
    column: Column
    test: Test
    text: str
    """Its value, as the cell or the question writes it."""
    values: tuple[str, ...] = ()
    """The same for SQL: a cell's spellings, a number, or a period such as "2024-03". None stands for an empty cell."""
    span: Span | None = None
    """The words of the question that it comes from."""
    is_found: bool = False
    """Whether those words are what a cell holds, or are in one."""

    def __str__(self) -> str:
        return f"{self.column.name} {self.test} {self.text}"


class Total(StrEnum):
    COUNT = "count"
    COUNT_DIFFERENT = "count_different"
    SUM = "sum"
    AVERAGE = "average"


@dataclass(frozen=True)
class Quantity:
    """Something that each row has, or with `total`, that a group of rows has."""

    column: Column | None = None
    """None stands for the row itself: its place, or as a total, its count."""
    sign: str = ""
    other: Column | None = None
    """With `sign`, it is worked out from two columns."""
    period: str = ""
    """The year, quarter or month of a date."""
    total: Total | None = None

    @property
    def is_a_cell(self) -> bool:
        return bool(self.column) and not (self.other or self.period or self.total)


class Operation(StrEnum):
    LOOK_UP = "look_up"
    TOTAL = "total"
    SHARE = "share"
    DIFFERENCE = "difference"
    HIGHEST = "highest"
    LOWEST = "lowest"
    FIRST = "first"
    LAST = "last"
    AFTER = "after"
    BEFORE = "before"
    SAME = "same"


RANKINGS = (Operation.HIGHEST, Operation.LOWEST, Operation.FIRST, Operation.LAST)
FROM_THE_TOP = (Operation.HIGHEST, Operation.LAST)
BESIDE_A_ROW = (Operation.AFTER, Operation.BEFORE, Operation.SAME)


@dataclass(frozen=True)
class Plan:
    operation: Operation
    show: tuple[Quantity, ...] = ()
    """What is shown of each row, or what the rows of a group share."""
    measure: Quantity | None = None
    """What is added up, or what rows or groups are ranked or matched by."""
    where: tuple[Condition, ...] = ()
    is_any_enough: bool = False
    """Otherwise all must hold, but of the values that are named for one column, any."""
    sides: tuple[Condition, ...] = ()
    """The two that a difference is between."""
    top: int = 1
    odds: float | None = None
    """The model's, for this plan among all that it could have chosen."""

    @property
    def picks_rows(self) -> bool:
        return not (self.measure and self.measure.total)

    @property
    def alternatives(self) -> list[list[Condition]]:
        """Its conditions, in groups. One of each group must hold."""
        groups: dict[object, list[Condition]] = {}
        for each in self.where:
            key = "" if self.is_any_enough else each.column.name if each.test in (Test.IS, Test.HAS) else each
            groups.setdefault(key, []).append(each)
        return list(groups.values())

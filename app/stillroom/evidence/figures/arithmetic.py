"""Work a formula out, in `Decimal`, with units and scales."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from stillroom.core.amounts import currency_of
from stillroom.core.calculation import Operation, Term
from stillroom.core.errors import InvalidInput
from stillroom.evidence.figures.periods import year_of

POINTS = "percentage points"
SELECTING = (Operation.LOOK_UP, Operation.HIGHEST, Operation.LOWEST, Operation.ABOVE, Operation.BELOW)
"""Their result is some of their terms."""


class CannotCalculate(InvalidInput):
    pass


@dataclass(frozen=True)
class Value:
    amount: Decimal
    power: int | None = None
    unit: str = ""


def value_of(term: Term) -> Value:
    if figure := term.figure:
        return Value(Decimal(figure.amount), figure.power, figure.unit)
    if term.operation is Operation.PRODUCT:
        return _product(*map(value_of, term.terms))
    values = alike(term.terms)
    amounts, first = [each.amount for each in values], values[0]
    match term.operation:
        case Operation.SUM:
            return replace(first, amount=sum(amounts, Decimal(0)))
        case Operation.AVERAGE:
            return replace(first, amount=sum(amounts, Decimal(0)) / len(amounts))
        case Operation.CHANGE | Operation.DIFFERENCE:
            gap = amounts[1] - amounts[0] if term.operation is Operation.CHANGE else amounts[0] - amounts[1]
            return Value(gap, first.power, POINTS if first.unit == "%" else first.unit)
        case Operation.PERCENT_CHANGE:
            return Value(100 * _divided(amounts[1] - amounts[0], abs(amounts[0])), 0, "%")
        case Operation.PERCENT_OF:
            return Value(100 * _divided(*amounts), 0, "%")
        case Operation.RATIO:
            return Value(_divided(*amounts), 0)
        case Operation.YEARLY_GROWTH if min(amounts) > 0:
            return Value(100 * ((amounts[1] / amounts[0]) ** (1 / Decimal(years_between(term))) - 1), 0, "%")
    raise CannotCalculate("A yearly rate needs two amounts above zero.")


def selected(term: Term) -> list[Term]:
    """The result of one of `SELECTING`. A tie has several."""
    if term.operation is Operation.LOOK_UP:
        return list(term.terms)
    pairs = list(zip(term.terms, (each.amount for each in alike(term.terms)), strict=True))
    if term.operation in (Operation.HIGHEST, Operation.LOWEST):
        extreme = (max if term.operation is Operation.HIGHEST else min)(amount for _, amount in pairs)
        return [each for each, amount in pairs if amount == extreme]
    (_, limit), *rest = pairs
    return [each for each, amount in rest if (amount > limit if term.operation is Operation.ABOVE else amount < limit)]


def alike(terms: Sequence[Term]) -> list[Value]:
    """Their values, in one unit and one scale. One that states no unit or no scale is taken to have the others'."""
    values = list(map(value_of, terms))
    units = list(dict.fromkeys(each.unit for each in values if each.unit))
    if len({_kind_of(unit, units) for unit in units}) > 1:
        raise CannotCalculate(f"The figures are in different units: {' and '.join(units)}.")
    power = next((each.power for each in values if each.power is not None), None)
    return [
        Value(each.amount.scaleb(0 if each.power is None else each.power - (power or 0)), power, "".join(units[:1]))
        for each in values
    ]


def years_between(term: Term) -> int:
    first, last = (year_of(each.figures[0]) for each in term.terms)
    if not (first and last and last > first):
        raise CannotCalculate("A yearly rate needs the figures of two different years.")
    return last - first


def _kind_of(unit: str, others: Sequence[str]) -> str:
    """A report that says "US$" once goes on with "$"."""
    if unit == "$":
        return next((each for each in others if each in ("USD", "CAD", "AUD", "HKD", "SGD", "NZD")), unit)
    return "%" if unit == POINTS else currency_of(unit) or unit.lower().removesuffix("s")


def _product(left: Value, right: Value) -> Value:
    if currency_of(left.unit) and currency_of(right.unit):
        raise CannotCalculate("Two sums of money cannot be multiplied.")
    units = [each.unit for each in (left, right)]
    amount = (left.amount * right.amount).scaleb(-2 * units.count("%"))
    power = None if left.power is right.power is None else (left.power or 0) + (right.power or 0)
    unit = next(filter(currency_of, units), "") or next((each for each in units if each != "%"), "")
    return Value(amount, power, unit)


def _divided(above: Decimal, below: Decimal) -> Decimal:
    if not below:
        raise CannotCalculate("That would be a division by zero.")
    return above / below

"""Tell the result of a plan, and which rows it is of. No model has a part in this."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from stillroom.core.structure import Holds
from stillroom.core.table import Table
from stillroom.core.text import as_markdown, counted, one_line, shorten
from stillroom.evidence.figures.arithmetic import Value
from stillroom.evidence.figures.notation import in_words, rounded
from stillroom.evidence.tables.columns import Column
from stillroom.evidence.tables.loading import Loaded
from stillroom.evidence.tables.plan import RANKINGS, Condition, Operation, Plan, Quantity, Test, Total
from stillroom.evidence.tables.service import Matching

_MOST_NAMED, _LONGEST_CELL = 12, 200
_TESTS = {Test.ABOVE: "is above", Test.FROM: "is at least", Test.BELOW: "is below", Test.UP_TO: "is at most"}
_OF_DATES = {Test.IS: "is in", Test.IS_NOT: "is not in", Test.ABOVE: "is after", Test.BELOW: "is before"}
_OF_DATES |= {Test.FROM: "is not before", Test.UP_TO: "is not after"}
_TOTALS = {Total.COUNT_DIFFERENT: "number of different values of", Total.SUM: "sum of", Total.AVERAGE: "average of"}
_SIGNS = {"-": "−", "*": "×", "/": "÷"}


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    loaded: Loaded
    result: Table
    """Where amounts are in several units, its first column has the unit."""
    selected: int
    """How many rows the plan's conditions hold for."""
    used: Matching

    @property
    def table(self) -> Table:
        """Its result under plain titles. Cells are as the document displays them, if all of them are at hand."""
        plan, columns = self.plan, self.loaded.shape.columns
        quantities = _quantities(plan)
        titles = tuple(_capitalised(_name(each)) for each in quantities)
        if plan.picks_rows and all(each.is_a_cell for each in quantities) and self.used.count == len(self.used.places):
            places = [columns.index(each.column) for each in quantities if each.column]
            rows = [tuple(row[at] for at in places) for row in self.used.first.rows]
            return Table(titles, tuple(self._in_ranked_order(rows)))
        if plan.operation in (Operation.SHARE, Operation.DIFFERENCE):
            titles = tuple(_capitalised(_condition(each)) for each in plan.sides) or ("These rows", "All rows")
        return Table(("Unit", *titles)[-len(self.result.columns) :], self.result.rows)

    def _in_ranked_order(self, rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        ranked = [row[0] for row in self.result.rows]
        return sorted(rows, key=lambda row: ranked.index(row[0])) if {row[0] for row in rows} == set(ranked) else rows


def told(outcome: Outcome) -> str:
    """One sentence of Markdown, which begins with the answer or comes to it at once."""
    plan = outcome.plan
    if plan.picks_rows:
        return _picked(outcome)
    assert plan.measure
    width, rows = len(outcome.result.columns), [row for row in outcome.result.rows if any(row)]
    has_units = width > (2 if plan.show or plan.operation is not Operation.TOTAL else 1)
    by_unit = itertools.groupby(rows, lambda row: row[0] if has_units else _unit(plan.measure))
    results = [(unit, [row[has_units:] for row in group]) for unit, group in by_unit]
    name, scope = _name(plan.measure), _scope(outcome)
    if not results:
        return as_markdown(f"There is no {name} for {scope}.")
    if plan.operation is Operation.SHARE:
        shares = (_share(group[0][0], group[0][1], unit) for unit, group in results)
        return f"It comes to {_joined(list(shares))}, as {as_markdown(f'the {name} for {scope}')}."
    if plan.operation is Operation.DIFFERENCE:
        differences = [_difference(plan, group[0][0], group[0][1], unit) for unit, group in results]
        return f"The difference is {_joined(differences)}; that is from {as_markdown(scope)}."
    return _totals(outcome, results)


def _picked(outcome: Outcome) -> str:
    plan, table = outcome.plan, outcome.table
    if not table.rows:
        return as_markdown(f"No row fits: that would be {_which(outcome, '')}.")
    first = len(table.columns) - len(_quantities(plan))
    parts = [
        f"{_listed([_bold(each) for each in dict.fromkeys(row[first + at] or 'Empty' for row in table.rows)])}"
        f" ({as_markdown(_name(quantity))})"
        for at, quantity in enumerate(plan.show)
    ]
    values = list(dict.fromkeys(row[-1] for row in table.rows)) if len(_quantities(plan)) > len(plan.show) else []
    return f"{_joined(parts)}, in {as_markdown(_which(outcome, f' ({_listed(values)})' if values else ''))}."


def _which(outcome: Outcome, values: str) -> str:
    plan, scope, rows = outcome.plan, _scope(outcome), "rows" if outcome.used.count > 1 else "row"
    if not plan.measure:
        return scope
    name, top = _name(plan.measure), f" {plan.top}" * (plan.top > 1)
    if plan.operation is Operation.SAME:
        return f"the {rows} with the same {name}{values} as {scope}"
    if plan.operation not in RANKINGS:
        return f"the {rows} {plan.operation} {scope}{f', by {name}{values}' if plan.measure.column else ''}"
    if not plan.measure.column:
        return f"the {plan.operation}{top} of {scope}"
    return f"the {rows} with the {plan.operation}{top} {name}{values} of {scope}"


def _totals(outcome: Outcome, results: Sequence[tuple[str, list[tuple[str, ...]]]]) -> str:
    plan, scope = outcome.plan, as_markdown(_scope(outcome))
    assert plan.measure
    name = as_markdown(_name(plan.measure))
    if not plan.show and plan.measure.total is Total.COUNT:
        count, where = _bold(_amount(results[0][1][0][0], "")), as_markdown(_where(plan))
        rows = counted(outcome.loaded.shape.rows, outcome.loaded.kind)
        return f"{count} of {rows} {where}." if where else f"The count is {count}: all of its {outcome.loaded.kind}s."
    if not plan.show:
        return f"The {name} is {_joined([_bold(_amount(group[0][0], unit)) for unit, group in results])}, for {scope}."
    per = as_markdown(_name(plan.show[0]))
    if plan.operation in RANKINGS:  # Those that tie with the last of the best are among them.
        best = [(unit, row) for unit, rows in results for at, row in enumerate(rows) if _is_best(at, rows, plan.top)]
        named = [f"{_bold(group)} ({as_markdown(_amount(value, unit))})" for unit, (group, value) in best]
        return f"{_listed(named)}: the {per} with the {plan.operation} {name}, in {scope}."
    named = [
        f"{_bold(_amount(value, unit))} for {as_markdown(_cell(group or 'none'))}"
        for unit, rows in results
        for group, value in rows
    ]
    return f"The {name} by {per} is {_listed(named)}, in {scope}."


def _is_best(at: int, rows: Sequence[tuple[str, ...]], top: int) -> bool:
    return at < top or rows[at][1] == rows[top - 1][1]


def _share(part: str, whole: str, unit: str) -> str:
    if not Decimal(whole or 0):
        return "nothing"
    share = in_words(rounded(Value(100 * Decimal(part or 0) / Decimal(whole), unit="%")))
    return f"{_bold(share)} ({as_markdown(f'{_amount(part or str(0), unit)} of {_amount(whole, unit)}')})"


def _difference(plan: Plan, first: str, second: str, unit: str) -> str:
    assert plan.measure
    is_of_dates = plan.measure.column and plan.measure.column.kind is Holds.DATE
    if not (first and second):
        return as_markdown(f"unknown, as there is no {_name(plan.measure)} where {_condition(plan.sides[bool(first)])}")
    if is_of_dates:
        size = counted(abs(date.fromisoformat(first[:10]) - date.fromisoformat(second[:10])).days, "day")
    else:
        size = _amount(str(abs(Decimal(first) - Decimal(second))), unit)
        first, second = _amount(first, unit), _amount(second, unit)
    one, other = map(_condition, plan.sides)
    return (
        f"{_bold(size)}{as_markdown(f': the {_name(plan.measure)} is {first} where {one}, and {second} where {other}')}"
    )


def _scope(outcome: Outcome) -> str:
    rows, where = counted(outcome.loaded.shape.rows, outcome.loaded.kind), _where(outcome.plan)
    return f"the {outcome.selected:,} of {rows}{where}" if where or outcome.plan.sides else f"all {rows}"


def _where(plan: Plan) -> str:
    groups = [" or ".join(map(_condition, group)) for group in plan.alternatives]
    return f" where {', and '.join(groups)}" if groups else ""


def _condition(condition: Condition) -> str:
    tests = _OF_DATES if condition.column.kind is Holds.DATE and condition.values else _TESTS
    text = f"“{condition.text}”" if condition.test in (Test.HAS, Test.LACKS) else condition.text
    return f"{_title(condition.column)} {tests.get(condition.test, condition.test)} {text}"


def _quantities(plan: Plan) -> list[Quantity]:
    """Those of its result's columns."""
    measures = [plan.measure] if plan.measure and (plan.measure.column or plan.measure.total) else []
    return list(dict.fromkeys([*plan.show, *measures]))


def _name(quantity: Quantity) -> str:
    if not (column := quantity.column):
        return "number of rows"
    name = f"{quantity.period} of {_title(column)}" if quantity.period else _title(column)
    if quantity.other:
        name = f"{name} {_SIGNS.get(quantity.sign, quantity.sign)} {_title(quantity.other)}"
    if quantity.total is Total.SUM and column.kind is Holds.DATE:
        return f"earliest {name}"
    return f"{_TOTALS[quantity.total]} {name}" if quantity.total else name


def _unit(measure: Quantity | None) -> str:
    if not (measure and measure.column) or measure.total is Total.COUNT_DIFFERENT:
        return ""
    units = {each.unit for each in (measure.column, measure.other) if each}
    if measure.sign == "/":
        return measure.column.unit if measure.other and not measure.other.unit else ""
    return max(units) if len(units - {""}) == 1 else ""


def _amount(text: str, unit: str) -> str:
    return in_words(rounded(Value(Decimal(text), unit=unit))) if text else "nothing"


def _title(column: Column) -> str:
    return one_line(column.title)


def _cell(text: str) -> str:
    return shorten(one_line(text), _LONGEST_CELL)


def _bold(text: str) -> str:
    return f"**{as_markdown(_cell(text))}**"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _listed(parts: Sequence[str]) -> str:
    more = len(parts) - _MOST_NAMED
    return _joined([*parts[:_MOST_NAMED], *([f"{more:,} more"] if more > 0 else [])])


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))

"""Turn a plan into a SELECT from `data`, which SQLite and PostgreSQL both understand."""

import re
from collections.abc import Sequence

from stillroom.core.structure import Holds
from stillroom.evidence.tables.plan import (
    BESIDE_A_ROW,
    FROM_THE_TOP,
    RANKINGS,
    Condition,
    Operation,
    Plan,
    Quantity,
    Test,
    Total,
)

_QUARTER = "'-Q' || ((CAST(substr({0}, 6, 2) AS INTEGER) + 2) / 3)"
PERIODS = {"year": "substr({0}, 1, 4)", "quarter": f"substr({{0}}, 1, 4) || {_QUARTER}", "month": "substr({0}, 1, 7)"}
_TOTALS = {
    Total.COUNT: "COUNT({})",
    Total.COUNT_DIFFERENT: "COUNT(DISTINCT {})",
    Total.SUM: "SUM({})",
    Total.AVERAGE: "AVG({})",
}


def is_sql(text: str) -> bool:
    return bool(
        re.match(r"\s*(?:SELECT|WITH)\b.*\bFROM\b", text, re.DOTALL)
        or re.match(r"(?is)\s*(?:select|with)\b.*\bfrom data\b", text)
    )


def as_sql(plan: Plan, *, is_portable: bool = False) -> str:
    """Unless it `is_portable`, it finds words in a cell by the function `has_words`, and not by their letters."""
    shown, measure, where = list(map(_quantity, plan.show)), plan.measure, rows_used(plan, is_portable=is_portable)
    if plan.picks_rows:
        measures = [_quantity(measure)] if measure and measure.column else []
        order = f" ORDER BY {_quantity(measure)}{_direction(plan)}" if measure and plan.top > 1 else ""
        return f"SELECT {', '.join(dict.fromkeys([*shown, *measures]))} FROM data{_where(where)}{order}"
    assert measure
    if plan.operation is Operation.SHARE:
        return f"SELECT {_total(measure, where)}, {_total(measure)} FROM data"
    if plan.operation is Operation.DIFFERENCE:
        sides = (_total(measure, _condition(each, is_portable)) for each in plan.sides)
        return f"SELECT {', '.join(sides)} FROM data{_where(where)}"
    sql = f"SELECT {', '.join([*shown, _total(measure)])} FROM data{_where(where)}"
    if plan.operation in RANKINGS:
        return f"{sql} GROUP BY 1 HAVING {_total(measure)} IS NOT NULL ORDER BY 2{_direction(plan)}, 1"
    return f"{sql} GROUP BY 1 ORDER BY 1" if shown else sql


def conditions(plan: Plan, *, is_portable: bool = False) -> str:
    groups = [*plan.alternatives, *([plan.sides] if plan.sides else [])]
    return _all([_any([_condition(each, is_portable) for each in group]) for group in groups])


def rows_used(plan: Plan, *, is_portable: bool = False) -> str:
    """The condition of those that it picks, or that it adds up."""
    own = conditions(plan, is_portable=is_portable)
    if plan.operation in RANKINGS and not plan.picks_rows:
        return _all([own, *(f"{_quantity(each)} IS NOT NULL" for each in plan.show)])
    if not (plan.measure and plan.operation in (*RANKINGS, *BESIDE_A_ROW)):
        return own
    by = _quantity(plan.measure)
    if plan.operation is Operation.SAME:
        return f"{by} IN (SELECT {by} FROM data{_where(own)}) AND NOT COALESCE({own}, false)"
    if plan.operation in BESIDE_A_ROW:
        nearest, sign, edge = ("MIN", ">", "MAX") if plan.operation is Operation.AFTER else ("MAX", "<", "MIN")
        return (
            f"{by} = (SELECT {nearest}({by}) FROM data WHERE {by} {sign} (SELECT {edge}({by}) FROM data WHERE {own}))"
        )
    best, worst, sign = ("MAX", "MIN", ">=") if plan.operation in FROM_THE_TOP else ("MIN", "MAX", "<=")
    if plan.top == 1:
        return _all([own, f"{by} = (SELECT {best}({by}) FROM data{_where(own)})"])
    ranked = f"SELECT {by} AS x FROM data{_where(_all([own, f'{by} IS NOT NULL']))} ORDER BY {by}{_direction(plan)}"
    return _all([own, f"{by} {sign} (SELECT {worst}(x) FROM ({ranked} LIMIT {plan.top}) AS best)"])


def _quantity(quantity: Quantity) -> str:
    if not quantity.column:
        return "rowid"
    name = quantity.column.name
    if quantity.other and quantity.sign == "/":
        return f"(CAST({name} AS DOUBLE PRECISION) / NULLIF({quantity.other.name}, 0))"
    if quantity.other:
        return f"({name} {quantity.sign} {quantity.other.name})"
    return PERIODS[quantity.period].format(name) if quantity.period else name


def _total(measure: Quantity, only: str = "") -> str:
    """Dates cannot be added up, so the earliest stands for them."""
    assert measure.total
    is_a_date = measure.column and measure.column.kind is Holds.DATE and measure.total is Total.SUM
    value = _quantity(measure) if measure.column else "1" if only else "*"
    return ("MIN({})" if is_a_date else _TOTALS[measure.total]).format(
        f"CASE WHEN {only} THEN {value} END" if only else value
    )


def _condition(condition: Condition, is_portable: bool) -> str:
    column, test, values = condition.column, condition.test, condition.values
    name, is_negated = column.name, test in (Test.IS_NOT, Test.LACKS)
    if not values:
        return f"{name} IS {'NOT ' * is_negated}NULL"
    written = list(values) if column.kind is Holds.NUMBER else list(map(_text, values))
    value = _period(name, values[0]) if column.kind is Holds.DATE else name
    if test in (Test.HAS, Test.LACKS):
        like = _text(f"%{re.sub('[%_]', '_', condition.text)}%")
        holds = f"{name} LIKE {like}" if is_portable else f"has_words({name}, {written[0]})"
    elif test in (Test.IS, Test.IS_NOT):
        holds = f"{value} IN ({', '.join(written)})" if len(written) > 1 else f"{value} = {written[0]}"
    else:
        holds = f"{value} {test} {written[0]}"
    return f"NOT COALESCE({holds}, false)" if is_negated else holds


def _period(name: str, period: str) -> str:
    """As much of a date as the period has."""
    if "Q" in period:
        return (_QUARTER if period[0] == "-" else PERIODS["quarter"]).format(name)
    return f"substr({name}, {5 if period[0] == '-' else 1}, {len(period)})"


def _text(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def _direction(plan: Plan) -> str:
    return " DESC" * (plan.operation in FROM_THE_TOP)


def _where(condition: str) -> str:
    return f" WHERE {condition}" if condition else ""


def _all(parts: Sequence[str]) -> str:
    return " AND ".join(filter(None, parts))


def _any(parts: Sequence[str]) -> str:
    return f"({' OR '.join(parts)})" if len(parts) > 1 else parts[0]

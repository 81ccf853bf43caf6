"""Have the model choose a plan, under a grammar that has only this table's columns and this question's conditions."""

import json
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.structure import Holds
from stillroom.core.text import one_line, shorten
from stillroom.evidence.tables.columns import Column
from stillroom.evidence.tables.plan import BESIDE_A_ROW, Condition, Operation, Plan, Quantity, Test, Total
from stillroom.evidence.tables.sql import PERIODS
from stillroom.evidence.tables.ties import Ties
from stillroom.knowledge.terms import stems
from stillroom.llm.model import ChatModel, Message
from stillroom.llm.prompts import instructions

NO_PLAN = "The model could not put that as a query. Ask in other words, or give a SELECT from data."
_NONE, _ROW, _COUNT = "none", "row order", "row count"
_MOST_COLUMNS, _MOST_CONDITIONS, _MOST_HINTS, _MOST_COMBINED = 24, 400, 8, 5
_MOST_CHOSEN, _LONGEST_QUESTION, _LONGEST_EXAMPLE = 6, 600, 30

Schema = dict[str, Any]


@dataclass(frozen=True)
class Asked:
    question: str
    earlier: str = ""
    """What was asked just before, if the question builds on it."""
    may_decline: bool = False
    has_order: bool = True
    """A database keeps its rows in none."""

    @property
    def words(self) -> str:
        return f"{self.question} {self.earlier}".strip()


def write_plan(
    model: ChatModel, asked: Asked, columns: Sequence[Column], ties: Ties, stop: threading.Event
) -> Plan | None:
    """None if the model finds that no query answers the question, or chooses one that makes no sense."""
    found = [each for each in ties.conditions if each.is_found][:_MOST_HINTS]
    wanted = _by_fit(columns, asked, found)[:_MOST_COLUMNS]
    columns = [each for each in columns if each in wanted]
    conditions = {str(each): each for each in ties.conditions if each.column in wanted}
    quantities = _quantities(columns, wanted)
    lines = [
        f"Columns: {', '.join(map(_described, columns))}",
        f"Earlier: {shorten(asked.earlier, _LONGEST_QUESTION)}" * bool(asked.earlier),
        f"Question: {shorten(asked.question, _LONGEST_QUESTION)}",
        f"Found: {'; '.join(map(str, found))}" * bool(found),
    ]
    messages = [Message("system", instructions("query")), Message("user", "\n".join(filter(None, lines)), fixed=0)]
    tops = sorted({int(each) for fact in ties.numbers for each in fact.written if 1 < each <= 1000 and not each % 1})
    ways = _ways(quantities, list(conditions)[:_MOST_CONDITIONS], tops, asked)
    decision = model.decide(messages, _for_a_server(ways) if model.host else _one_of(ways), stop)
    try:
        plan = _as_plan(json.loads(decision.json), quantities, conditions)
    except KeyError:  # A server's schema is looser.
        raise InvalidInput(NO_PLAN) from None
    return plan and replace(plan, odds=decision.odds)


def _by_fit(columns: Sequence[Column], asked: Asked, found: Sequence[Condition]) -> list[Column]:
    words, *titles = map(set, stems([asked.words, *(column.title for column in columns)]))
    fits = {column: len(words & title) for column, title in zip(columns, titles, strict=True)}
    return sorted(columns, key=lambda column: -fits[column] - any(each.column == column for each in found))


def _described(column: Column) -> str:
    if column.kind is not Holds.TEXT:
        return f"{column.name} ({column.kind})"
    examples = [shorten(one_line(each), _LONGEST_EXAMPLE) for each in column.examples]
    return f"{column.name} ({'; '.join(examples if column.has_few_values else [*examples[:1], '…'])})"


def _quantities(columns: Sequence[Column], by_fit: Sequence[Column]) -> dict[str, Quantity]:
    found = {each.name: Quantity(each) for each in columns}
    for column in (each for each in columns if each.kind is Holds.DATE):
        found |= {f"{period} of {column.name}": Quantity(column, period=period) for period in PERIODS}
    numbers = [each for each in by_fit if each.kind is Holds.NUMBER][:_MOST_COMBINED]
    for first, second in ((first, second) for first in numbers for second in numbers if first != second):
        found |= {f"{first.name} {sign} {second.name}": Quantity(first, sign, second) for sign in "+-*/"}
    return found


def _ways(
    quantities: Mapping[str, Quantity], conditions: Sequence[str], tops: Sequence[int], asked: Asked
) -> list[Schema]:
    """A schema for each group of operations that take the same inputs."""

    def holding(kind: Holds) -> list[str]:
        return [
            name for name, each in quantities.items() if each.column and each.column.kind is kind and not each.period
        ]

    def way(operations: Sequence[str], least: int, inputs: Schema, optional: Schema | None = None) -> list[Schema]:
        if least > len(conditions) or any(each == {"enum": []} for each in inputs.values()):
            return []
        where = {"type": "array", "minItems": least, "maxItems": min(len(conditions), _MOST_CHOSEN)}
        required = {"operation": {"enum": list(operations)}, **inputs, "where": where | {"items": condition}}
        rest = {"any": {"const": True}} | (optional or {})
        return [{"type": "object", "properties": required | rest, "required": list(required)}]

    condition = {"enum": list(conditions) or [""]}
    numbers, dates, row = holding(Holds.NUMBER), holding(Holds.DATE), [_ROW] * asked.has_order
    plain = {"enum": [name for name, each in quantities.items() if not each.other]}
    totals = [f"{total} of {name}" for total in (Total.SUM, Total.AVERAGE) for name in numbers]
    top, in_order = {"top": {"enum": list(tops)}} if tops else {}, [*row, *dates, *filter(str.isidentifier, numbers)]
    shown = {"type": "array", "items": {"enum": list(quantities)}, "minItems": 1, "maxItems": _MOST_CHOSEN}
    declining = {"type": "object", "properties": {"operation": {"enum": [_NONE]}}, "required": ["operation"]}
    return [
        *way([Operation.LOOK_UP], 0, {"show": shown}),
        *way([Total.COUNT], 0, {}, {"per": plain}),
        *way([Total.COUNT_DIFFERENT], 0, {"of": plain}, {"per": plain}),
        *way([Total.SUM, Total.AVERAGE], 0, {"of": {"enum": numbers}}, {"per": plain}),
        *way([Operation.SHARE], 1, {"of": {"enum": [_COUNT, *numbers]}}),
        *way([Operation.DIFFERENCE], 2, {"of": {"enum": [_COUNT, *numbers, *dates]}}),
        *way(["highest", "lowest"], 0, {"by": {"enum": [_COUNT, *numbers, *dates, *totals]}, "show": plain}, top),
        *way([Operation.FIRST, Operation.LAST], 0, {"by": {"enum": in_order}, "show": plain}, top),
        *way([Operation.AFTER, Operation.BEFORE], 1, {"by": {"enum": in_order}, "show": plain}),
        *way([Operation.SAME], 1, {"by": plain, "show": plain}),
        *[declining] * asked.may_decline,
    ]


def _one_of(ways: Sequence[Schema]) -> Schema:
    return {"anyOf": [each | {"additionalProperties": False} for each in ways], "additionalProperties": True}


def _for_a_server(ways: Sequence[Schema]) -> Schema:
    """Servers take no alternatives at the top, so theirs does not tie the inputs to the operation."""
    forms: dict[str, dict[str, Schema]] = {}
    for name, schema in (each for way in ways for each in way["properties"].items()):
        loose = schema | {"minItems": 0} if name == "where" else schema
        forms.setdefault(name, {})[json.dumps(loose)] = loose
    properties = {name: {"anyOf": list(each.values())} for name, each in forms.items()}
    return {"type": "object", "properties": properties, "required": ["operation", "where"]}


def _as_plan(chosen: Schema, quantities: Mapping[str, Quantity], conditions: Mapping[str, Condition]) -> Plan | None:
    if (name := chosen["operation"]) == _NONE:
        return None
    where = tuple(conditions[each] for each in dict.fromkeys(chosen["where"]))
    named = chosen.get("show") or chosen.get("per") or ()
    show = tuple(quantities[each] for each in dict.fromkeys([named] if isinstance(named, str) else named))
    plan = Plan(Operation.TOTAL, show, None, where, bool(chosen.get("any")), top=chosen.get("top", 1))
    if name in list(Total):
        of = Quantity() if name == Total.COUNT else quantities[chosen["of"]]
        return replace(plan, show=show[:1], measure=replace(of, total=Total(name)))
    plan = replace(plan, operation=Operation(name))
    if plan.operation in (Operation.SHARE, Operation.DIFFERENCE):
        measure = _measure(chosen["of"], quantities)
        plan = replace(plan, show=(), measure=replace(measure, total=measure.total or Total.SUM))
        return _with_sides(plan) if plan.operation is Operation.DIFFERENCE else plan
    if not show or (plan.operation in BESIDE_A_ROW and not where):
        return None
    if plan.operation is Operation.LOOK_UP:
        return plan
    return replace(plan, show=show[:1], measure=_measure(chosen["by"], quantities))


def _measure(name: str, quantities: Mapping[str, Quantity]) -> Quantity:
    if name in quantities:
        return quantities[name]
    if name in (_ROW, _COUNT):
        return Quantity(total=Total.COUNT if name == _COUNT else None)
    total, _, of = name.partition(" of ")
    return replace(quantities[of], total=Total(total))


def _with_sides(plan: Plan) -> Plan | None:
    """A difference is between two values of one column, and the other conditions hold for both."""
    pairs = [group for group in replace(plan, is_any_enough=False).alternatives if len(group) == 2]
    sides = tuple(pairs[0]) if pairs else tuple(each for each in plan.where if each.test in (Test.IS, Test.HAS))
    rest = tuple(each for each in plan.where if each not in sides)
    return replace(plan, sides=sides, where=rest, is_any_enough=False) if len(sides) == 2 else None

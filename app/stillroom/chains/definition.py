"""What a chain is, and how it is read from and written to plain data.

Only its shape is checked here, so that a draft with mistakes can be kept. `checking` finds the rest.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stillroom.chains.shapes import ActionData, CaseData, ChainData, InputData, shaped
from stillroom.core.errors import InvalidInput
from stillroom.core.redaction import redacted
from stillroom.core.text import shorten
from stillroom.tools.arguments import TYPES, checked, parameters

MAX_CHARACTERS, MAX_ACTIONS, MAX_NESTING = 2_000_000, 100, 4
LOOP, PARALLEL = "loop", "parallel"
_NAME = re.compile(r"(?!.*__)[A-Za-z][\w-]{0,39}", re.ASCII)


@dataclass(frozen=True)
class Input:
    name: str
    type: str = "string"
    description: str = ""
    required: bool = True
    default: Any = None


@dataclass(frozen=True)
class Action:
    name: str
    type: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    actions: tuple["Action", ...] = ()
    """Those inside a loop or a parallel action."""


@dataclass(frozen=True)
class Case:
    inputs: Mapping[str, Any]
    expected: Any = None


@dataclass(frozen=True)
class Chain:
    name: str
    description: str = ""
    inputs: tuple[Input, ...] = ()
    actions: tuple[Action, ...] = ()
    output: Any = None
    """A template. Without one, the output is that of the last action."""
    datasets: Mapping[str, tuple[Case, ...]] = field(default_factory=dict)

    @property
    def schema(self) -> dict[str, Any]:
        def of(each: Input) -> dict[str, Any]:
            return {"type": each.type, "description": each.description} | (
                {} if each.default is None else {"default": each.default}
            )

        required, optional = (
            {each.name: of(each) for each in self.inputs if each.required == wanted} for wanted in (True, False)
        )
        return parameters(required, optional)


def every_action(actions: Sequence[Action]) -> Iterator[Action]:
    for action in actions:
        yield action
        yield from every_action(action.actions)


def from_data(data: Any) -> Chain:
    if len(json.dumps(data)) > MAX_CHARACTERS:
        raise InvalidInput(f"A chain can have at most {MAX_CHARACTERS:,} characters, with its datasets.")
    top = shaped(ChainData, redacted(data, ()))
    if not _NAME.fullmatch(name := _trimmed(top.get("name"))):
        raise InvalidInput("A chain's name is a letter and then up to 39 letters, digits, - and single _.")
    actions = _actions(top.get("actions") or [], 1)
    if sum(1 for _ in every_action(actions)) > MAX_ACTIONS:
        raise InvalidInput(f"A chain can have at most {MAX_ACTIONS} actions.")
    datasets = {title: cases_of(cases or []) for title, cases in (top.get("datasets") or {}).items()}
    inputs = tuple(map(_input, top.get("inputs") or []))
    return Chain(name, _trimmed(top.get("description")), inputs, actions, top.get("output"), datasets)


def cases_of(data: Any) -> tuple[Case, ...]:
    return tuple(Case(each.get("inputs") or {}, each.get("expected")) for each in shaped(list[CaseData], data))


def to_data(chain: Chain) -> dict[str, Any]:
    def action(each: Action) -> dict[str, Any]:
        return {"name": each.name, "type": each.type, **each.settings} | _given(
            actions=list(map(action, each.actions)) or None
        )

    inputs = [
        {"name": each.name, "type": each.type}
        | _given(description=each.description or None, default=each.default)
        | ({} if each.required or each.default is not None else {"required": False})
        for each in chain.inputs
    ]
    datasets = {title: list(map(case_data, cases)) for title, cases in chain.datasets.items()}
    head = {"name": chain.name, "description": chain.description, "inputs": inputs}
    return head | {"actions": list(map(action, chain.actions))} | _given(output=chain.output, datasets=datasets or None)


def case_data(case: Case) -> dict[str, Any]:
    return {"inputs": dict(case.inputs)} | _given(expected=case.expected)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _input(found: InputData) -> Input:
    name, kind, default = _trimmed(found.get("name")), _trimmed(found.get("type")) or "string", found.get("default")
    if kind not in TYPES:
        raise InvalidInput(f"The type of the input {shorten(name, 40)} must be one of: {', '.join(TYPES)}.")
    if default is not None:
        default = checked(parameters({"default": {"type": kind}}), {"default": default})["default"]
    is_required = found.get("required") is not False and default is None
    return Input(name, kind, _trimmed(found.get("description")), is_required, default)


def _actions(listed: Sequence[ActionData], depth: int) -> tuple[Action, ...]:
    if listed and depth > MAX_NESTING:
        raise InvalidInput(f"Actions can be nested at most {MAX_NESTING} deep.")
    return tuple(
        Action(
            _trimmed(each.get("name")),
            _trimmed(each.get("type")),
            {key: value for key, value in each.items() if key not in ("name", "type", "actions") and value is not None},
            _actions(each.get("actions") or [], depth + 1),
        )
        for each in listed
    )


def _trimmed(text: str | None) -> str:
    return (text or "").strip()

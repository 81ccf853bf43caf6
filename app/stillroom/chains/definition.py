"""What a chain is, and how it is read from and written to plain data.

Only its shape is checked here, so that a draft with mistakes can be kept. `checking` finds the rest.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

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
    top = _mapping(redacted(data, ()), "A chain", ("name", "description", "inputs", "actions", "output", "datasets"))
    if not _NAME.fullmatch(name := _text(top, "name")):
        raise InvalidInput("A chain's name is a letter and then up to 39 letters, digits, - and single _.")
    actions = _actions(top.get("actions"), 1)
    if sum(1 for _ in every_action(actions)) > MAX_ACTIONS:
        raise InvalidInput(f"A chain can have at most {MAX_ACTIONS} actions.")
    datasets = {title: cases_of(cases) for title, cases in _mapping(top.get("datasets") or {}, "datasets").items()}
    inputs = tuple(map(_input, _list(top.get("inputs"), "inputs")))
    return Chain(name, _text(top, "description"), inputs, actions, top.get("output"), datasets)


def cases_of(data: Any) -> tuple[Case, ...]:
    cases = (_mapping(each, "A case", ("inputs", "expected")) for each in _list(data, "A dataset"))
    return tuple(Case(_mapping(each.get("inputs") or {}, "A case's inputs"), each.get("expected")) for each in cases)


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


def _input(data: Any) -> Input:
    found = _mapping(data, "An input", ("name", "type", "description", "required", "default"))
    name, kind, default = _text(found, "name"), _text(found, "type") or "string", found.get("default")
    if kind not in TYPES:
        raise InvalidInput(f"The type of the input {shorten(name, 40)} must be one of: {', '.join(TYPES)}.")
    if default is not None:
        default = checked(parameters({"default": {"type": kind}}), {"default": default})["default"]
    return Input(
        name, kind, _text(found, "description"), found.get("required", True) is not False and default is None, default
    )


def _actions(data: Any, depth: int) -> tuple[Action, ...]:
    listed = [_mapping(each, "An action") for each in _list(data, "actions")]
    if listed and depth > MAX_NESTING:
        raise InvalidInput(f"Actions can be nested at most {MAX_NESTING} deep.")
    return tuple(
        Action(
            _text(each, "name"),
            _text(each, "type"),
            {key: value for key, value in each.items() if key not in ("name", "type", "actions") and value is not None},
            _actions(each.get("actions"), depth + 1),
        )
        for each in listed
    )


def _mapping(data: Any, what: str, keys: Sequence[str] = ()) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InvalidInput(f"{what} must be names with values.")
    if keys and (unknown := [key for key in data if key not in keys]):
        raise InvalidInput(f"{what} has no “{shorten(unknown[0], 40)}”. It has: {', '.join(keys)}.")
    return data


def _list(data: Any, what: str) -> list[Any]:
    if not isinstance(data or [], list):
        raise InvalidInput(f"{what} must be a list.")
    return data or []


def _text(data: Mapping[str, Any], key: str) -> str:
    if not isinstance(value := data.get(key) or "", str):
        raise InvalidInput(f"A {key} must be text.")
    return value.strip()

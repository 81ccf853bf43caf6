"""Read JSON, and pick a value out of it."""

import json
import re
from decimal import Decimal
from typing import Any

from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.text import shorten

MAX_DEPTH = 40
_STEP = re.compile(r"""\["([^"]*)"\]|\['([^']*)'\]|([^.\[\]]+)""")
_KINDS = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}


class _Digits(str):
    """A number that a float would change stays as it was written."""


def parse(text: str) -> Any:
    def refuse(name: str) -> None:
        raise ValueError(f"{name} is not a number that JSON has")

    def number(digits: str) -> float | str:
        return (
            value if len(digits) < 40 and Decimal(repr(value := float(digits))) == Decimal(digits) else _Digits(digits)
        )

    try:
        value = json.loads(text.removeprefix("\ufeff"), parse_constant=refuse, parse_float=number)
    except (ValueError, ArithmeticError) as error:
        raise InvalidInput(f"That is not valid JSON: {shorten(str(error), 120)}.") from None
    except RecursionError:
        raise _too_deep() from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        level = [part for each in level for part in _parts(each)]
    if level:
        raise _too_deep()
    return value


def pick(value: Any, path: str) -> Any:
    """`path` is like `orders[0].total`, with or without `$.` before it."""
    for step in map("".join, _STEP.findall(re.sub(r"^\$(?=[.\[]|$)", "", path))):
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and re.fullmatch(r"-?\d{1,9}", step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            there = f"the keys {shorten(', '.join(value), 200)}" if isinstance(value, dict) else describe(value)
            raise NotFound(f"There is no “{shorten(step, 40)}” in that path. What is there: {there}.")
    return value


def kind_of(value: Any) -> str:
    return _KINDS.get(type(value), "number")


def describe(value: Any) -> str:
    return f"an {kind_of(value)} of {len(value):,}" if isinstance(value, dict | list) else f"a {kind_of(value)}"


def _parts(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _too_deep() -> InvalidInput:
    return InvalidInput(f"That JSON is nested more than {MAX_DEPTH} deep.")

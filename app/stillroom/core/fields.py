"""Settings that are a frozen dataclass of numbers, switches and choices, to and from what a person types."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeVar

from stillroom.core.errors import InvalidInput
from stillroom.core.text import shorten

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T", bound="DataclassInstance")
_SWITCH = {"on": True, "off": False, "true": True, "false": False}


def changed(settings: T, values: Mapping[str, Any]) -> T:
    """Each value is converted to its field's type. None, and a name that no field has, change nothing."""
    now = asdict(settings)
    given = {name: value for name, value in values.items() if name in now and value is not None}
    return replace(settings, **{name: converted(name, type(now[name]), value) for name, value in given.items()})


def converted(name: str, kind: type, value: Any) -> Any:
    try:
        return _SWITCH[str(value).lower()] if kind is bool else kind(value)
    except (KeyError, ValueError):
        options = ", ".join(str(option) for option in kind) if issubclass(kind, Enum) else ""
        wanted = {bool: "on or off", int: "a whole number", float: "a number"}.get(kind, f"one of {options}")
        raise InvalidInput(f"{name.replace('_', '-')} must be {wanted}, not “{shorten(str(value), 40)}”.") from None

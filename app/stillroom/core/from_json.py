"""Make a dataclass again from the JSON of `dataclasses.asdict`."""

import dataclasses
import functools
import types
import typing
from enum import Enum
from typing import Any

_fields = functools.cache(typing.get_type_hints)


def rebuilt(kind: Any, value: Any) -> Any:
    """A field that was not stored takes its default."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if value is None:
        return None
    if origin is types.UnionType:
        return rebuilt(inner[0], value)
    if origin is tuple and inner[-1] is not Ellipsis:
        return tuple(map(rebuilt, inner, value))
    if origin is tuple:
        return tuple(rebuilt(inner[0], item) for item in value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: rebuilt(_fields(kind)[name], item) for name, item in value.items()})
    return kind(value) if isinstance(kind, type) and issubclass(kind, Enum) else value

"""An answer as JSON, and back."""

import dataclasses
import functools
import json
import types
import typing
from enum import Enum
from typing import Any

from stillroom.agent.events import Answer


def encode(answer: Answer) -> str:
    """Without its text, which has a column of its own."""
    details = dataclasses.asdict(answer)
    del details["text"]
    return json.dumps(details)


def decode(text: str, details: str) -> Answer:
    answer: Answer = _build(Answer, json.loads(details) | {"text": text})
    return answer


def _build(kind: Any, value: Any) -> Any:
    """A field that was not stored takes its default."""
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if value is None:
        return None
    if origin is types.UnionType:
        return _build(inner[0], value)
    if origin is tuple and inner[-1] is not Ellipsis:
        return tuple(map(_build, inner, value))
    if origin is tuple:
        return tuple(_build(inner[0], item) for item in value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: _build(_fields(kind)[name], item) for name, item in value.items()})
    return kind(value) if isinstance(kind, type) and issubclass(kind, Enum) else value


_fields = functools.cache(typing.get_type_hints)

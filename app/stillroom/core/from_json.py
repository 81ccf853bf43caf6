"""Make a dataclass again from plain data, such as the JSON of `dataclasses.asdict`."""

import functools
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pydantic import TypeAdapter

T = TypeVar("T")


def rebuilt(kind: type[T], value: Any) -> T:
    """A field that was not stored takes its default."""
    built: T = _adapter(kind).validate_python(value)  # type: ignore[arg-type]
    return built


@functools.cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)

"""The shape of a chain as plain data. Any value may be left out or empty."""

from typing import Any, TypeVar

from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from stillroom.core.errors import InvalidInput
from stillroom.core.from_json import rebuilt
from stillroom.core.text import shorten

T = TypeVar("T")


class _Closed(TypedDict):
    __pydantic_config__ = {"extra": "forbid"}  # type: ignore[misc]  # noqa: RUF012


class InputData(_Closed, total=False):
    name: str | None
    type: str | None
    description: str | None
    required: bool | None
    default: Any


class ActionData(TypedDict, total=False):
    """Its other keys are its settings."""

    __pydantic_config__ = {"extra": "allow"}  # type: ignore[misc]  # noqa: RUF012

    name: str | None
    type: str | None
    actions: "list[ActionData] | None"


class CaseData(_Closed, total=False):
    inputs: dict[str, Any] | None
    expected: Any


class ChainData(_Closed, total=False):
    name: str | None
    description: str | None
    inputs: list[InputData] | None
    actions: list[ActionData] | None
    output: Any
    datasets: dict[str, list[CaseData] | None] | None


def shaped(shape: type[T], data: Any) -> T:
    """An error names the place of the first mistake, and counts from 1."""
    from pydantic import ValidationError

    try:
        return rebuilt(shape, data)
    except ValidationError as error:
        first = error.errors()[0]
        place = " > ".join(str(each + 1 if isinstance(each, int) else each) for each in first["loc"])
        raise InvalidInput(f"At {shorten(place, 120) or 'the top'}: {first['msg']}.") from None

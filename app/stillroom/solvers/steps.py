"""What a solver tells of its work while it is at it."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar

from stillroom.core.errors import Cancelled
from stillroom.tools.tool import Caller, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Working:
    activity: str


@dataclass(frozen=True)
class ToolStarted:
    tool_name: str


@dataclass(frozen=True)
class ToolFinished:
    result: ToolResult


@dataclass(frozen=True)
class Stage:
    """The time from now on counts for this stage of the turn."""

    name: str


Step = Working | ToolStarted | ToolFinished | Stage

T = TypeVar("T")
Steps = Generator[Step, None, T]
"""Work that yields its steps, and returns its result."""


def result_of(steps: Steps[T]) -> T:
    """For work that nobody watches."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: T = end.value
        return result


def call_in_view(toolbox: Toolbox, caller: Caller, name: str, arguments: Any) -> Steps[ToolResult]:
    """A call that is listed with the answer."""
    yield ToolStarted(name)
    result = toolbox.call(caller, name, arguments)
    yield ToolFinished(result)
    if result.status is ToolStatus.CANCELLED:
        raise Cancelled
    return result

"""How far a long job has come."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    activity: str
    done: int = 0
    total: int = 0
    """Bytes or steps in all, or 0 when the end cannot be foreseen."""


def outcome_of(steps: Generator[Progress, None, T]) -> T:
    """Run a job to its end, without showing how far it is."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            outcome: T = end.value
            return outcome

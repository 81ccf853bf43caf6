"""How far a long job has come."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    activity: str
    done: int = 0
    total: int = 0
    """Bytes or steps in all, or 0 when the end cannot be foreseen."""

"""Entries of the audit log as a reader sees them, and the filter that picks them."""

import json
import math
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any, Self

from stillroom.core.days import midnight

COLUMNS = "number, time, user, action, status, seconds, details"
STATUSES = ("ok", "failed", "denied", "cancelled", "started")


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    time: float
    user: str
    action: str
    status: str
    """`started` if the action is still running, or its process died."""
    seconds: float
    details: dict[str, Any]

    @classmethod
    def from_row(cls, row: Any) -> Self:
        try:
            details = dict(json.loads(row[6]))
        except (ValueError, TypeError):  # An altered log can still be read.
            details = {"unreadable": row[6]}
        number, when, user, action, status, seconds, _ = row
        return cls(number, when, user, action, status, seconds, details)

    @property
    def summary(self) -> str:
        return ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in self.details.items() if value != "")

    def as_record(self) -> dict[str, Any]:
        facts = {"number": self.number, "time": utc(self.time), "user": self.user, "action": self.action}
        return facts | {"status": self.status, "seconds": round(self.seconds, 3)}


@dataclass(frozen=True)
class AuditFilter:
    """What is left empty lets all through. The days are local, and both are included."""

    user: str = ""
    action: str = ""
    status: str = ""
    since: date | None = None
    until: date | None = None

    @property
    def kind(self) -> tuple[str, str, str]:
        return self.user, self.action, self.status

    @property
    def period(self) -> tuple[float, float]:
        return midnight(self.since) if self.since else -math.inf, midnight(self.until, 1) if self.until else math.inf


def utc(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")

"""Entries of the audit log as a reader sees them, and the filter that picks them."""

import json
import time
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Self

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
        return ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in self.details.items())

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
        return _midnight(self.since, 0, float("-inf")), _midnight(self.until, 1, float("inf"))


def utc(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def _midnight(day: date | None, days_later: int, otherwise: float) -> float:
    if day is None:
        return otherwise
    return time.mktime((min(max(day, date(1971, 1, 1)), date(2999, 1, 1)) + timedelta(days_later)).timetuple())

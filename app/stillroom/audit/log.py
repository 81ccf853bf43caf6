"""An append-only, hash-chained log. Admins read it, so it never holds arguments, questions, names or document text."""

import hmac
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from stillroom.core.errors import AccessDenied, Cancelled
from stillroom.core.principal import Principal, Role
from stillroom.storage.database import Database

STARTED = "started"
_PAGE = 1000


@dataclass(frozen=True)
class Entry:
    id: int
    time: float
    user: str
    action: str
    status: str
    """`started` if the action is still running, or its process died."""
    seconds: float
    details: dict[str, Any]


class AuditLog:
    def __init__(self, library: Database, key: bytes) -> None:
        self._database = library
        self._key = key

    def record(
        self,
        principal: Principal,
        action: str,
        status: str,
        seconds: float = 0.0,
        details: Mapping[str, str | int] | None = None,
        ends: int | None = None,
    ) -> int:
        """Return the row's id, which a later row that tells the outcome gives as `ends`."""
        with self._database.transaction():
            last = self._database.run("SELECT id, hash FROM audit ORDER BY id DESC LIMIT 1")
            id, previous = (last[0][0] + 1, last[0][1]) if last else (1, b"")
            who = (principal.organisation, principal.user)
            row = (id, time.time(), *who, action, str(status), float(seconds), ends, json.dumps(details or {}))
            self._database.run(
                "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row, self._link(previous, row)
            )
        return int(id)

    @contextmanager
    def recording(self, principal: Principal, action: str) -> Iterator[dict[str, str | int]]:
        """Log an action that is not a tool call, before it runs and after. It may add to the details as it goes."""
        details: dict[str, str | int] = {}
        entry, started, status = self.record(principal, action, STARTED), time.monotonic(), "failed"
        try:
            yield details
            status = "ok"
        except (AccessDenied, Cancelled) as error:
            status = "denied" if isinstance(error, AccessDenied) else "cancelled"
            raise
        finally:
            self.record(principal, action, status, time.monotonic() - started, details, entry)

    def entries(self, principal: Principal) -> Iterator[Entry]:
        """One for each action in the admin's organisation, oldest first."""
        if principal.role is not Role.ADMIN:
            raise AccessDenied("Access denied: only an admin can read the audit log.")
        condition = "organisation = ? AND NOT EXISTS (SELECT 1 FROM audit AS later WHERE later.ends = audit.id)"
        for id, when, _, user, action, status, seconds, _, details, _ in self._rows(condition, principal.organisation):
            yield Entry(id, when, user, action, status, seconds, json.loads(details))

    def first_broken_link(self) -> int | None:
        """The id of the first row that does not follow from the one before it."""
        previous = b""
        for *row, stored in self._rows("1"):
            if stored != self._link(previous, tuple(row)):
                return int(row[0])
            previous = stored
        return None

    def _link(self, previous: bytes, row: tuple[Any, ...]) -> bytes:
        return hmac.digest(self._key, previous + json.dumps(row).encode(), "sha256")

    def _rows(self, condition: str, *values: Any) -> Iterator[Any]:
        after = 0
        sql = f"SELECT * FROM audit WHERE {condition} AND id > ? ORDER BY id LIMIT {_PAGE}"
        while rows := self._database.run(sql, *values, after):
            yield from rows
            after = rows[-1][0]

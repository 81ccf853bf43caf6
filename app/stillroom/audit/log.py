"""Write the log. Admins read it, so it never holds arguments, questions, document text or names from a vault."""

import hmac
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from stillroom.core.errors import AccessDenied, Cancelled, StillroomError, VaultModeOn
from stillroom.core.principal import Principal, Role
from stillroom.storage.data_folder import audit_head
from stillroom.storage.database import Database

STARTED = "started"
HEAD_LOST = "audit head lost"

Details = Mapping[str, str | int]


def status_of(error: BaseException) -> str:
    cancelled = isinstance(error, Cancelled) or not isinstance(error, Exception)
    return "cancelled" if cancelled else "denied" if isinstance(error, AccessDenied) else "failed"


def cause_of(error: BaseException) -> Details:
    """Not its message, which may quote what was asked for."""
    return {"refused_by": "Vault Mode"} if isinstance(error, VaultModeOn) else {}


class AuditLog:
    """Each row carries a keyed hash of the one before. The last hash is also kept in a file, the head.

    The head is written after the commit. A crash can leave it behind the log, which proves nothing, but never ahead.
    """

    def __init__(self, library: Database, library_key: bytes) -> None:
        self.database = library
        self.head = audit_head(library.path.parent, library_key)
        self._key = hmac.digest(library_key, b"stillroom audit chain", "sha256")

    def note(self, principal: Principal, action: str, /, **details: str | int) -> None:
        """Something has been done. Within a transaction of the library, the two stand or fall together."""
        self.record(principal, action, "ok", details=details)

    def tell_others(self, organisation: str | None, action: str, **details: str) -> None:
        """Tell every other organisation of something that concerns the whole library, without a user's name."""
        for other in set(self._organisations()) - {organisation}:
            self.note(Principal("", other, Role.MEMBER), action, **details)

    def record(
        self,
        principal: Principal,
        action: str,
        status: str,
        seconds: float = 0.0,
        details: Details | None = None,
        ends: int | None = None,
        *,
        is_call: bool = False,
    ) -> int:
        """Return the row's number, which a later row that tells the outcome gives as `ends`."""
        with self.database.transaction():
            self.database.after_commit(self._advance_head)
            if (heads := self.head.read()) is None:
                self._record_the_loss()
            values = (action, int(is_call), str(status), float(seconds), ends, json.dumps(details or {}))
            return self._append(principal.organisation, heads or {}, principal.user, *values)

    @contextmanager
    def recording(self, principal: Principal, action: str, /, **known: str | int) -> Iterator[dict[str, str | int]]:
        """Log an action that is not a tool call, before it runs and after. It may add to the details as it goes."""
        details = dict(known)
        entry, started = self.record(principal, action, STARTED, details=details), time.monotonic()
        try:
            yield details
        except BaseException as error:
            with suppress(StillroomError):  # The first error is the one to tell.
                seconds = time.monotonic() - started
                self.record(principal, action, status_of(error), seconds, {**details, **cause_of(error)}, entry)
            raise
        self.record(principal, action, "ok", time.monotonic() - started, details, entry)

    def link(self, previous: bytes, row: Sequence[Any]) -> bytes:
        return hmac.digest(self._key, previous + json.dumps(row).encode(), "sha256")

    def _append(self, organisation: str, heads: Mapping[str, Any], *values: Any) -> int:
        # After a cut-off end, the log goes on from the head, and so keeps the gap for good.
        known, hash = heads.get(organisation, (0, ""))
        number, previous = max((known, bytes.fromhex(hash)), self._last(organisation), key=lambda link: link[0])
        row = (organisation, number + 1, time.time(), *values)
        self.database.run(f"INSERT INTO audit VALUES ({', '.join('?' * 11)})", *row, self.link(previous, row))
        return int(number + 1)

    def _record_the_loss(self) -> None:
        """Or a new head would hide that the end may have been cut off."""
        for organisation in self._organisations():
            self._append(organisation, {}, "", HEAD_LOST, 0, "failed", 0.0, None, "{}")

    def _advance_head(self) -> None:
        with suppress(OSError, StillroomError), self.head.lock:  # The next entry catches up.
            heads = self.head.read() or {}
            for organisation in self._organisations():
                if (last := self._last(organisation))[0] > heads.get(organisation, (0,))[0]:
                    heads[organisation] = last[0], last[1].hex()
            self.head.write(heads)

    def _last(self, organisation: str) -> tuple[int, bytes]:
        sql = "SELECT number, hash FROM audit WHERE organisation = ? ORDER BY number DESC LIMIT 1"
        return next(iter(self.database.run(sql, organisation)), (0, b""))

    def _organisations(self) -> list[str]:
        return [name for (name,) in self.database.run("SELECT DISTINCT organisation FROM users")]

"""The record of every request that has left this computer."""

import time
from dataclasses import dataclass

from stillroom.access.rules import Rules
from stillroom.core.changes import Changes, Topic
from stillroom.core.principal import Principal, Role
from stillroom.storage.database import Database


@dataclass(frozen=True)
class Contact:
    """The requests of one user, to one host, for one purpose, within one minute."""

    time: float
    user: str
    host: str
    purpose: str
    """A tool's name, `add_url` or `download`."""
    requests: int
    sent_bytes: int
    """Of the HTTP requests, with their headers."""


class Contacts:
    def __init__(self, library: Database, rules: Rules, changes: Changes) -> None:
        self._library = library
        self._rules = rules
        self._changes = changes

    def record(self, principal: Principal, host: str, purpose: str, sent_bytes: int) -> None:
        values = (time.time(), principal.organisation, principal.user, host, purpose, sent_bytes)
        self._library.run("INSERT INTO contacts VALUES (?, ?, ?, ?, ?, ?)", *values)
        self._changes.publish(Topic.CONTACTS)

    def count_since(self, moment: float, purpose: str) -> int:
        return int(self._library.value("SELECT count(*) FROM contacts WHERE time > ? AND purpose = ?", moment, purpose))

    def all(self, principal: Principal) -> list[Contact]:
        """The latest first. A member gets their own, and an admin the organisation's."""
        self._rules.require_active(principal)
        rows = self._library.run(
            "SELECT max(time), user, host, purpose, count(*), sum(sent_bytes) FROM contacts"
            " WHERE organisation = ? AND (user = ? OR ?)"
            " GROUP BY CAST(time / 60 AS INTEGER), user, host, purpose ORDER BY 1 DESC",
            *(principal.organisation, principal.user, principal.role is Role.ADMIN),
        )
        return [Contact(*row) for row in rows]

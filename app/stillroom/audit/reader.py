"""Read the log of an admin's own organisation."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from stillroom.access.rules import Rules
from stillroom.audit.entries import COLUMNS, AuditFilter, Entry
from stillroom.core.principal import Principal
from stillroom.storage.database import Database

CHARTED_DAYS = 30
MOST_CHARTED_DAYS = 92
_BATCH = 2000
_FITS = "?1 IN ('', user) AND ?2 IN ('', action) AND ?3 IN ('', status)"
_FINISHED = "audit INDEXED BY audit_by_kind WHERE status != 'started' AND organisation = ?"
_UNFINISHED = "audit_unfinished CROSS JOIN audit USING (organisation, number)"


@dataclass(frozen=True)
class Calls:
    total: int = 0
    failed: int = 0
    """With those that were refused."""


@dataclass(frozen=True)
class Chart:
    by_day: dict[date, Calls]
    """Every day of the period, in order."""
    by_tool: dict[str, Calls]
    """The most used first."""


class AuditReader:
    """An action has one entry: its outcome, or else its start."""

    def __init__(self, library: Database, rules: Rules) -> None:
        self._database = library
        self._rules = rules

    def entries(self, principal: Principal, wanted: AuditFilter | None = None) -> Iterator[Entry]:
        """All of them, oldest first."""
        self._rules.require_admin(principal)
        return self._entries(principal.organisation, wanted or AuditFilter())

    def page(self, principal: Principal, wanted: AuditFilter, count: int, after: Entry | None = None) -> list[Entry]:
        """The latest first. It takes as long for a million entries as for a thousand."""
        self._rules.require_admin(principal)
        organisation, (start, end) = principal.organisation, wanted.period
        before = (after.time, after.number) if after else (end, 0)
        with self._database.transaction(write=False):
            best: list[Any] = self._database.run(
                f"SELECT time, number FROM {_UNFINISHED} WHERE {_FITS} AND organisation = ? AND time >= ?"
                " AND (time, number) < (?, ?)",
                *(*wanted.kind, organisation, start, *before),
            )
            # The index has each kind of entry in order of time. A kind's rows are read only while they make the page.
            for kind in self._kinds(organisation):
                if all(asked in ("", value) for asked, value in zip(wanted.kind, kind, strict=True)):
                    rows = self._database.run(
                        f"SELECT time, number FROM {_FINISHED} AND user = ? AND action = ? AND status = ?"
                        " AND time BETWEEN ? AND ? AND (time < ? OR number < ?)"
                        " ORDER BY time DESC, number DESC LIMIT ?",
                        *(organisation, *kind, best[-1][0] if len(best) == count else start, before[0], *before, count),
                    )
                    best = heapq.nlargest(count, best + rows) if rows else best
            sql = f"SELECT {COLUMNS} FROM audit WHERE organisation = ? AND number = ?"
            rows = self._database.run_many(sql, [(organisation, number) for _, number in heapq.nlargest(count, best)])
        return list(map(Entry.from_row, rows))

    def choices(self, principal: Principal) -> tuple[list[str], list[str]]:
        """The users and the actions that occur."""
        self._rules.require_admin(principal)
        kinds = list(self._kinds(principal.organisation))
        return sorted({user for user, _, _ in kinds if user}), sorted({action for _, action, _ in kinds})

    def chart(self, principal: Principal, wanted: AuditFilter) -> Chart:
        """Of the tool calls in the last days of the filter's period."""
        self._rules.require_admin(principal)
        last = max(wanted.until or date.today(), date.min + timedelta(MOST_CHARTED_DAYS))
        count = min((last - wanted.since).days + 1, MOST_CHARTED_DAYS) if wanted.since else CHARTED_DAYS
        days = [last - timedelta(back) for back in reversed(range(max(count, 0)))]

        def summed_by(column: str) -> dict[str, Calls]:
            rows = self._database.run(
                f"SELECT {column}, sum(calls), sum(calls * (status IN ('failed', 'denied'))) FROM audit_days"
                f" WHERE {_FITS} AND organisation = ? AND day > ? AND day <= ? GROUP BY 1 ORDER BY 2 DESC, 1",
                *(*wanted.kind, principal.organisation, str(last - timedelta(len(days))), str(last)),
            )
            return {name: Calls(total, failed) for name, total, failed in rows}

        by_day = summed_by("day")
        return Chart({day: by_day.get(str(day), Calls()) for day in days}, summed_by("action"))

    def _entries(self, organisation: str, wanted: AuditFilter) -> Iterator[Entry]:
        after = 0
        while rows := self._database.run(
            f"SELECT {COLUMNS} FROM audit WHERE {_FITS} AND organisation = ? AND number > ? AND time >= ? AND time < ?"
            " AND (status != 'started' OR (organisation, number) IN audit_unfinished) ORDER BY number LIMIT ?",
            *(*wanted.kind, organisation, after, *wanted.period, _BATCH),
        ):
            yield from map(Entry.from_row, rows)
            after = rows[-1][0]

    def _kinds(self, organisation: str) -> Iterator[tuple[str, str, str]]:
        """Each combination of user, action and status, by leaps through the index."""
        select = f"SELECT user, action, status FROM {_FINISHED}"
        leaps = ("AND user = ? AND action = ? AND status > ?", "AND user = ? AND action > ?", "AND user > ?")
        rows = self._database.run(f"{select} ORDER BY 1, 2, 3 LIMIT 1", organisation)
        while rows:
            yield (kind := rows[0])
            tries = (
                self._database.run(f"{select} {leap} ORDER BY 1, 2, 3 LIMIT 1", organisation, *kind[: leap.count("?")])
                for leap in leaps
            )
            rows = next(filter(None, tries), [])

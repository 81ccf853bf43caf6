"""Read the audit log on a team's server. It answers as the library's own log does, so one viewer shows both."""

import threading
from collections.abc import Iterator
from pathlib import Path

from stillroom.audit.entries import AuditFilter, Entry
from stillroom.audit.export import export_entries
from stillroom.audit.log import AuditLog
from stillroom.core.errors import AccessDenied
from stillroom.core.principal import Principal, Role
from stillroom.knowledge.team.membership import Team
from stillroom.network.team.link import Link

_BATCH = 2000
_SELECT = """
    SELECT number, time, "user", action, 'ok', 0::float, details::text FROM audit
    WHERE organisation = ?1 AND ?2 IN ('', "user") AND ?3 IN ('', action) AND ?4 IN ('', 'ok') AND time >= ?5
"""


class TeamLog:
    def __init__(self, team: Team, local: AuditLog) -> None:
        self._team = team
        self._local = local

    def entries(self, principal: Principal, wanted: AuditFilter | None = None) -> Iterator[Entry]:
        """All of them, oldest first."""
        (link, organisation), wanted = self._as_admin(principal), wanted or AuditFilter()

        def batches(after: int = 0) -> Iterator[Entry]:
            sql = f"{_SELECT} AND time < ?6 AND number > ?7 ORDER BY number LIMIT {_BATCH}"
            while rows := link.run(sql, organisation, *wanted.kind, *wanted.period, after):
                yield from map(Entry.from_row, rows)
                after = rows[-1][0]

        return batches()

    def page(self, principal: Principal, wanted: AuditFilter, count: int, after: Entry | None = None) -> list[Entry]:
        """The latest first."""
        (link, organisation), (start, end) = self._as_admin(principal), wanted.period
        sql = f"{_SELECT} AND (time, number) < (?6, ?7) ORDER BY time DESC, number DESC LIMIT ?8"
        before = (after.time, after.number) if after else (end, 0)
        return list(map(Entry.from_row, link.run(sql, organisation, *wanted.kind, start, *before, count)))

    def choices(self, principal: Principal) -> tuple[list[str], list[str]]:
        """The users and the actions that occur."""
        link, organisation = self._as_admin(principal)
        rows = link.run('SELECT DISTINCT "user", action FROM audit WHERE organisation = ?', organisation)
        return sorted({user for user, _ in rows}), sorted({action for _, action in rows})

    def export(
        self,
        principal: Principal,
        path: Path,
        wanted: AuditFilter | None = None,
        stop: threading.Event | None = None,
        *,
        replace: bool = False,
    ) -> int:
        count = export_entries(self.entries(principal, wanted), path, stop or threading.Event(), replace=replace)
        self._local.note(principal, "export", of="the team's audit log", entries=count)
        return count

    def _as_admin(self, principal: Principal) -> tuple[Link, str]:
        """The server would show a member nothing. This tells them why."""
        store = self._team.store_for(principal)
        if (me := store.survey().me).role is not Role.ADMIN:
            raise AccessDenied("Access denied: only an admin of the team can read its log.")
        return store.database, me.organisation

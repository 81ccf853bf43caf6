"""All that an admin can do with the log."""

import threading
from pathlib import Path

from stillroom.access.rules import Rules
from stillroom.audit.entries import AuditFilter
from stillroom.audit.export import export_entries
from stillroom.audit.log import AuditLog
from stillroom.audit.reader import AuditReader
from stillroom.audit.verifying import Verification, verify
from stillroom.core.principal import Principal


class Audit(AuditReader):
    def __init__(self, log: AuditLog, rules: Rules) -> None:
        super().__init__(log.database, rules)
        self._log = log

    def verify(self, principal: Principal, stop: threading.Event | None = None) -> Verification:
        self._rules.require_admin(principal)
        return verify(self._log, principal.organisation, stop or threading.Event())

    def export(
        self,
        principal: Principal,
        path: Path,
        wanted: AuditFilter | None = None,
        stop: threading.Event | None = None,
        *,
        replace: bool = False,
    ) -> int:
        """As CSV if the name ends in .csv, and otherwise as JSON Lines. Return how many entries there were."""
        count = export_entries(self.entries(principal, wanted), path, stop or threading.Event(), replace=replace)
        self._log.note(principal, "export", of="the audit log", entries=count)
        return count

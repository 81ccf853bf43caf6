"""What the audit log is told of sources and documents."""

from stillroom.audit.log import AuditLog
from stillroom.core.principal import Principal
from stillroom.knowledge.records import Source

ADDED, DELETED = "document added", "document deleted"


class Journal:
    def __init__(self, log: AuditLog) -> None:
        self.log = log

    def note(self, principal: Principal, action: str, source: Source, **details: str | int) -> None:
        """Of a personal vault or a team source, it says only that something happened in one.

        This library's admins may have no right to either. The team's server keeps a log of its own.
        """
        kind = "a personal vault" if source.personal else "a team source" if source.in_team else None
        told = {"source": kind} if kind else {"source": source.name, **details}
        self.log.note(principal, action, **told)

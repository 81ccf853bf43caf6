"""What the audit log is told of sources and documents."""

from stillroom.audit.log import AuditLog
from stillroom.core.principal import Principal
from stillroom.knowledge.records import Source

ADDED, DELETED = "document added", "document deleted"


class Journal:
    def __init__(self, log: AuditLog) -> None:
        self.log = log

    def note(self, principal: Principal, action: str, source: Source, **details: str | int) -> None:
        """Of a personal vault, it says only that something happened in one."""
        told = {"source": "a personal vault"} if source.personal else {"source": source.name, **details}
        self.log.note(principal, action, **told)

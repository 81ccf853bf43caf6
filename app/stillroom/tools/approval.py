"""Asking the user before a call, and remembering where they have allowed sending."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from stillroom.core.changes import Changes, Topic
from stillroom.core.principal import Principal

if TYPE_CHECKING:  # The command line loads this module to build its help, which must not wait for SQLite.
    from stillroom.audit.log import AuditLog
    from stillroom.storage.data_folder import DataFolder


class Decision(StrEnum):
    DENY = "deny"
    ONCE = "once"
    FOR_CHAT = "for this chat"
    ALWAYS = "always"


@dataclass(frozen=True)
class Approval:
    tool_name: str
    action: str
    text: str
    host: str | None
    choices: tuple[Decision, ...]


Approver = Callable[[Approval], Decision]
"""Called on the caller's thread, which it may block. It raises `Cancelled` if the turn is stopped meanwhile."""


def nobody(approval: Approval) -> Decision:
    return Decision.DENY


class Permissions:
    """Kept in the user's personal store."""

    def __init__(self, data: "DataFolder", log: "AuditLog", changes: Changes) -> None:
        self._log = log
        self._data = data
        self._changes = changes

    def allows(self, principal: Principal, tool: str, host: str, chat: str | None, fingerprint: str = "") -> bool:
        sql = (
            "SELECT 1 FROM permissions WHERE tool = ? AND host = ? AND fingerprint = ?"
            " AND (conversation_id IS NULL OR conversation_id = ?)"
        )
        return bool(self._data.personal(principal).value(sql, tool, host, fingerprint, chat))

    def has_lapsed(self, principal: Principal, tool: str, fingerprint: str) -> bool:
        """Whether the tool was trusted when it was another than it is now."""
        sql = "SELECT 1 FROM permissions WHERE tool = ? AND fingerprint != ?"
        return bool(self._data.personal(principal).value(sql, tool, fingerprint))

    def has_used_vault(self, principal: Principal, chat: str | None) -> bool:
        sql = "SELECT used_vault FROM conversations WHERE id = ?"
        return bool(chat and self._data.personal(principal).value(sql, chat))

    def note_use_of_vault(self, principal: Principal, chat: str) -> None:
        self._data.personal(principal).run("UPDATE conversations SET used_vault = 1 WHERE id = ?", chat)

    def note_decision(self, principal: Principal, action: str, host: str, *, allowed: bool) -> None:
        """Of something that is no tool call, and so has no entry of its own in the audit log."""
        self._log.record(principal, action, "ok" if allowed else "denied", details={"host": host})

    def grant(self, principal: Principal, tool: str, host: str, chat: str | None, fingerprint: str = "") -> None:
        with (database := self._data.personal(principal)).transaction():
            database.run("DELETE FROM permissions WHERE tool = ? AND fingerprint != ?", tool, fingerprint)
            database.run("INSERT INTO permissions VALUES (?, ?, ?, ?)", tool, host, chat, fingerprint)
        self._log.note(principal, "setting", tool=tool, host=host, allowed="in one chat" if chat else "always")
        self._changes.publish(Topic.PRIVACY)

    def all(self, principal: Principal) -> list[tuple[str, str, bool]]:
        """Each tool and host, and whether it is allowed always or only in some chats."""
        sql = "SELECT tool, host, max(conversation_id IS NULL) FROM permissions GROUP BY host, tool"
        return [(tool, host, bool(always)) for tool, host, always in self._data.personal(principal).run(sql)]

    def revoke(self, principal: Principal, tool: str, host: str) -> None:
        self._data.personal(principal).run("DELETE FROM permissions WHERE tool = ? AND host = ?", tool, host)
        self._log.note(principal, "setting", tool=tool, host=host, allowed="no longer")
        self._changes.publish(Topic.PRIVACY)

"""The access rules, in one place. They are read afresh for each call, so a change holds at once."""

from enum import StrEnum
from typing import TYPE_CHECKING

from stillroom.core.errors import AccessDenied
from stillroom.core.principal import OWNER, Principal, Role

if TYPE_CHECKING:  # The reader's process needs `Level`, and no database.
    from stillroom.storage.database import Database

EVERYONE = ""
"""In a grant, in place of a user: the whole of the source's organisation."""


class Level(StrEnum):
    """What someone may do with a source. Each includes those before it."""

    NONE = "none"
    READ = "read"
    WRITE = "write"
    """Add and delete documents."""
    MANAGE = "manage"
    """Share it, and change its settings."""

    @property
    def rank(self) -> int:
        return list(Level).index(self)

    def allows(self, need: "Level") -> bool:
        return self.rank >= need.rank


def level_on(principal: Principal, organisation: str, creator: str, granted: Level | None) -> Level:
    """A source is private to its creator and to the admins of its organisation, until it is shared."""
    if principal.organisation != organisation:
        return Level.NONE
    return Level.MANAGE if principal.user == creator or principal.role is Role.ADMIN else granted or Level.NONE


def require_level(level: Level, need: Level) -> None:
    if level is Level.NONE:
        raise AccessDenied
    if not level.allows(need):
        who = "its creator or an admin" if need is Level.MANAGE else "someone who may write to it"
        raise AccessDenied(f"Access denied: with that source, only {who} can do that.")


class Rules:
    def __init__(self, library: "Database") -> None:
        self._library = library

    def principal(self, user: str) -> Principal | None:
        """None if they are unknown, or disabled."""
        rows = self._library.run("SELECT organisation, role, resets FROM users WHERE name = ? AND NOT disabled", user)
        return next((Principal(user, organisation, Role(role), resets) for organisation, role, resets in rows), None)

    def colleagues(self, principal: Principal) -> list[Principal]:
        sql = "SELECT name, role, resets FROM users WHERE organisation = ? AND name != ? AND NOT disabled ORDER BY name"
        rows = self._library.run(sql, principal.organisation, principal.user)
        return [Principal(name, principal.organisation, Role(role), resets) for name, role, resets in rows]

    def granted(self, principal: Principal) -> dict[str, Level]:
        """By the source's id: the higher of what was given to them, and to everyone."""
        rows = self._library.run("SELECT source_id, level FROM grants WHERE user IN (?, ?)", principal.user, EVERYONE)
        return dict(sorted(((id, Level(level)) for id, level in rows), key=lambda grant: grant[1].rank))

    def require_active(self, principal: Principal) -> None:
        if self.principal(principal.user) != principal:
            raise AccessDenied("Access denied: your account has been disabled or changed. Sign in again.")

    def require_admin(self, principal: Principal) -> None:
        self.require_active(principal)
        if principal.role is not Role.ADMIN:
            raise AccessDenied("Access denied: only an admin can do that.")

    def require_library_admin(self, principal: Principal) -> None:
        """For what all organisations have in common."""
        self.require_admin(principal)
        if (owner := self.principal(OWNER)) and owner.organisation != principal.organisation:
            raise AccessDenied("Access denied: only an admin of the library's first organisation can do that.")

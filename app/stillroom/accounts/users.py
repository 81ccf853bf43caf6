"""What an admin does with the users of their organisation."""

import re
from dataclasses import dataclass

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, InvalidInput, NotFound
from stillroom.core.principal import OWNER, Principal, Role
from stillroom.core.text import checked_name, fold, one_line, shorten
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.key_holder import KeyHolder, admit

OWNER_NEEDS_A_PASSWORD = (
    f"While {OWNER} has no password, any other user can open {OWNER}'s vault and chats. "
    "Set one in Settings or with: stillroom user password"
)
_NAME = re.compile(r"\w[\w.@+' -]{0,63}")


@dataclass(frozen=True)
class User:
    name: str
    role: Role
    disabled: bool
    invited: bool
    """They have yet to replace the password that an admin gave them."""

    @property
    def standing(self) -> str:
        return "disabled" if self.disabled else "invited" if self.invited else "active"


class Users:
    def __init__(self, data: DataFolder, rules: Rules, log: AuditLog, changes: Changes) -> None:
        self._data = data
        self._library = data.library
        self._rules = rules
        self._log = log
        self._changes = changes

    def all(self, principal: Principal) -> list[User]:
        self._rules.require_admin(principal)
        settled = {name for name, account in self._data.key_file.read().items() if account.slots.store}
        sql = "SELECT name, role, disabled FROM users WHERE organisation = ? ORDER BY name"
        rows = self._library.run(sql, principal.organisation)
        return [User(name, Role(role), bool(disabled), name not in settled) for name, role, disabled in rows]

    def add(
        self, principal: Principal, name: str, password: str, organisation: str | None = None, role: Role = Role.MEMBER
    ) -> Principal:
        """Only the owner adds to another organisation, which comes to be with its first user."""
        self._rules.require_admin(principal)
        if not _NAME.fullmatch(name := fold(one_line(name))):
            raise InvalidInput("A user's name has up to 64 letters, digits, spaces and signs such as . - @.")
        organisation = fold(checked_name(organisation or principal.organisation, "organisation"))
        if organisation != principal.organisation and principal.user != OWNER:
            raise AccessDenied(f"Access denied: only {OWNER} can add a user to another organisation.")
        if not self._data.key_file.read()[OWNER].slots.password:
            raise InvalidInput(OWNER_NEEDS_A_PASSWORD)
        invitation, new = KeyHolder(self._data).invitation(password), Principal(name, organisation, role)
        with self._data.changing_accounts() as accounts, self._library.transaction():
            sql = "INSERT OR IGNORE INTO users (name, organisation, role) VALUES (?, ?, ?) RETURNING 1"
            if not self._library.run(sql, name, organisation, role):
                raise InvalidInput(f"The name “{name}” is not available. Choose another.")
            admit(accounts, name, invitation)
            self._log.note(Principal(principal.user, organisation, principal.role), "user added", name=name, role=role)
            if organisation != principal.organisation:
                self._log.note(principal, "user added", to="another organisation")
        self._changes.publish(Topic.PRIVACY)
        return new

    def reset_password(self, principal: Principal, name: str, password: str) -> None:
        """It lets them into the library. Their personal store opens only to their old password or recovery key.

        Their open sessions and their API keys end.
        """
        name, invitation = self._other(principal, name), KeyHolder(self._data).invitation(password)
        with self._data.changing_accounts() as accounts, self._library.transaction():
            self._library.run("UPDATE users SET resets = resets + 1 WHERE name = ?", name)
            self._log.note(principal, "password reset", name=name)
            admit(accounts, name, invitation)
        self._changes.publish(Topic.PRIVACY)

    def set_disabled(self, principal: Principal, name: str, disabled: bool) -> None:
        self._set(principal, name, "disabled", disabled, "user disabled" if disabled else "user enabled")

    def set_role(self, principal: Principal, name: str, role: Role) -> None:
        self._set(principal, name, "role", role, "role changed", role=role)

    def _set(self, principal: Principal, name: str, column: str, value: object, action: str, **details: str) -> None:
        with self._library.transaction():
            name = self._other(principal, name)
            self._library.run(f"UPDATE users SET {column} = ? WHERE name = ?", value, name)
            self._log.note(principal, action, name=name, **details)
        self._changes.publish(Topic.PRIVACY)

    def _other(self, principal: Principal, name: str) -> str:
        if (name := fold(one_line(name))) not in {user.name for user in self.all(principal)}:
            raise NotFound(f"There is no user named “{shorten(name, 80)}”.")
        if name in (principal.user, OWNER):
            raise AccessDenied(f"Access denied: that cannot be done to your own account, or to {OWNER}'s.")
        return name

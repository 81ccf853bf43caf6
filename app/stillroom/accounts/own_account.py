"""The signed-in user's password, recovery key and idle time."""

from stillroom.access.rules import Rules
from stillroom.accounts.users import OWNER_NEEDS_A_PASSWORD
from stillroom.audit.entries import utc
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, InvalidInput
from stillroom.core.principal import OWNER, Principal, Role
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.key_holder import KeyHolder, KeyStatus
from stillroom.storage.preferences import Preferences

LOCK_MINUTES = range(0, 1441)
"""0 is never."""
USUAL_LOCK_MINUTES = 15


class OwnAccount:
    def __init__(self, data: DataFolder, rules: Rules, log: AuditLog, changes: Changes) -> None:
        self._data = data
        self._rules = rules
        self._log = log
        self._changes = changes

    def log_sign_in(self, principal: Principal) -> None:
        """After everybody's refused ones, which could not be logged while the library was locked."""
        library = self._data.library
        if any(account.unlogged for account in self._data.key_file.read().values()):
            with self._data.changing_accounts() as accounts, library.transaction():
                for name, organisation, role in library.run("SELECT name, organisation, role FROM users"):
                    while name in accounts and accounts[name].unlogged:
                        details = {"tried_at": utc(accounts[name].unlogged.pop(0))}
                        self._log.record(Principal(name, organisation, Role(role)), "sign-in", "denied", 0, details)
        if self._data.way_in:
            self._log.note(principal, "sign-in", by=self._data.way_in)

    def key_status(self, principal: Principal) -> KeyStatus:
        return self._holder(principal).status()

    def is_signed_in(self, principal: Principal) -> bool:
        """False once they have been disabled, or their role or password has been changed by an admin."""
        return self._rules.principal(principal.user) == principal

    def warnings(self, principal: Principal) -> list[str]:
        """What the user has to put right. It is said at each start until they have."""
        accounts = self._data.key_file.read()
        is_exposed = principal.user == OWNER and len(accounts) > 1 and not accounts[OWNER].slots.password
        found = (self._data.personal_store.notice, OWNER_NEEDS_A_PASSWORD if is_exposed else None)
        return [each for each in found if each]

    def can_lock(self, principal: Principal) -> bool:
        """Whether there is any sign-in: they have a password, or someone else has."""
        self._holder(principal)
        return any(account.slots.password for account in self._data.key_file.read().values())

    def new_recovery_key(self, principal: Principal) -> str:
        """It stands in for this computer's key, or for the password. The previous one stops working."""
        with self._log.recording(principal, "recovery key made"):
            key = self._holder(principal).new_recovery_key()
        self._changes.publish(Topic.PRIVACY)
        return key

    def set_password(self, principal: Principal, current: str, new: str | None) -> None:
        """None removes it, which only the owner may, and only while nobody else has an account."""
        if new is None and principal.user != OWNER:
            raise AccessDenied(f"Access denied: only {OWNER} can do without a password.")
        if new is None and len(self._data.key_file.read()) > 1:
            raise InvalidInput("This library has other users, who could then open your vault and chats.")
        with self._log.recording(principal, "password removed" if new is None else "password changed"):
            self._holder(principal).set_password(current, new)
        self._changes.publish(Topic.PRIVACY)

    def set_secret(self, principal: Principal, service: str, secret: str) -> None:
        """The key for an outside service. An empty one removes it."""
        Preferences(self._data, principal).secrets.set(service, secret)
        self._log.note(principal, "setting", key_for=service, to="a new key" if secret else "none")

    def lock_minutes(self, principal: Principal) -> int:
        return int(Preferences(self._data, principal).get("lock_minutes", USUAL_LOCK_MINUTES))

    def set_lock_minutes(self, principal: Principal, minutes: int) -> None:
        if minutes not in LOCK_MINUTES:
            raise InvalidInput(f"lock-minutes must be from 0, for never, to {LOCK_MINUTES[-1]:,}.")
        Preferences(self._data, principal).set("lock_minutes", minutes)
        self._log.note(principal, "setting", lock_minutes=minutes)
        self._changes.publish(Topic.PRIVACY)

    def _holder(self, principal: Principal) -> KeyHolder:
        self._rules.require_active(principal)
        self._data.personal(principal)
        return KeyHolder(self._data)

"""Back up and restore, with the rules and the record that go with them."""

import threading
from collections.abc import Generator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from stillroom.access.rules import Rules
from stillroom.accounts.restrictions import carry_accounts, carry_restrictions
from stillroom.audit.log import AuditLog
from stillroom.core.errors import AccessDenied, InvalidInput
from stillroom.core.paths import Folders
from stillroom.core.principal import OWNER, Principal
from stillroom.core.progress import Progress
from stillroom.storage.data_folder import DISABLED, DataFolder, has_library, locked, open_library
from stillroom.storage.database import Damaged, StorageError
from stillroom.storage.key_file import KeyFile
from stillroom.storage.unlocking import Credentials, KeyLost, Unlocking

if TYPE_CHECKING:
    from stillroom.storage.backup import Doubt
    from stillroom.storage.restore import Restored

WHAT_STAYS = "Passwords, disabled users, revoked shares and Vault Mode stay as they were in it. API keys have ended."


class Backups:
    def __init__(self, data: DataFolder, rules: Rules, log: AuditLog) -> None:
        self._data = data
        self._rules = rules
        self._log = log

    def write(
        self, principal: Principal, file: Path, passphrase: str, stop: threading.Event | None = None
    ) -> Generator[Progress, None, list["Doubt"]]:
        """Return the personal stores that it cannot vouch for."""
        from stillroom.storage.backup import write_backup

        with self._log.recording(principal, "backup") as details:
            self._rules.require_admin(principal)
            self._data.personal(principal)  # The backup holds the keys of whoever has signed in.
            owner = self._data.key_file.read()[OWNER].slots
            if principal.user != OWNER and not (owner.password or owner.recovery):
                raise InvalidInput(f"{OWNER} could not open this backup. They need a password or a recovery key first.")
            doubts = yield from write_backup(self._data, file, passphrase, stop or threading.Event())
            details["bytes"] = file.stat().st_size
        self._log.tell_others(principal.organisation, "backup", by="an admin of another organisation")
        return doubts


def restore(
    folders: Folders,
    file: Path,
    passphrase: str,
    *,
    replace: bool = False,
    stop: threading.Event | None = None,
    credentials: Credentials | None = None,
) -> Generator[Progress, None, Path | None]:
    """Into a data folder that is not open. Return where the library that it replaces has been put.

    If that library can still be opened, `credentials` must be those of one of its admins. What has been restricted in
    it since the backup stays restricted.
    """
    from stillroom.storage.restore import restore_backup

    present_key = _key_of_present_library(folders, credentials or Credentials()) if replace else None

    def before_swap(restored: "Restored") -> None:
        if present_key:
            is_same = present_key == restored.library_key
            if is_same:
                carry_accounts(KeyFile(folders.home), restored)
            with suppress(Damaged), closing(open_library(folders.home, present_key)) as present:
                carry_restrictions(present, restored.library, is_same_library=is_same)
        log = AuditLog(restored.library, restored.library_key)
        log.tell_others(None, "restore", by="someone with the backup's passphrase")

    return restore_backup(folders, file, passphrase, before_swap, replace=replace, stop=stop or threading.Event())


def _key_of_present_library(folders: Folders, credentials: Credentials) -> bytes | None:
    """None if there is no library, or its keys are lost. The roles in a damaged one cannot be asked for."""
    if not has_library(folders.home):
        return None
    with locked(folders.home), ExitStack() as opened:
        try:
            unlocking = Unlocking(folders, credentials)
            key = unlocking.keys().library
        except (KeyLost, StorageError):
            return None
        with suppress(Damaged):
            rules = Rules(opened.enter_context(closing(open_library(folders.home, key))))
            if (principal := rules.principal(credentials.name)) is None:
                raise AccessDenied(DISABLED)
            rules.require_library_admin(principal)
    return key

"""Back up and restore, with the rule and the record that go with them."""

import threading
from collections.abc import Generator, Iterator
from pathlib import Path

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.core.errors import InvalidInput
from stillroom.core.paths import Folders
from stillroom.core.principal import OWNER, Principal
from stillroom.core.progress import Progress
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import Database
from stillroom.storage.slots import Keys


class Backups:
    def __init__(self, data: DataFolder, rules: Rules, log: AuditLog) -> None:
        self._data = data
        self._rules = rules
        self._log = log

    def write(
        self, principal: Principal, file: Path, passphrase: str, stop: threading.Event | None = None
    ) -> Iterator[Progress]:
        from stillroom.storage.backup import write_backup

        with self._log.recording(principal, "backup") as details:
            self._rules.require_admin(principal)
            self._data.personal(principal)  # The backup holds the keys of whoever has signed in.
            owner = self._data.key_file.read()[OWNER].slots
            if principal.user != OWNER and not (owner.password or owner.recovery):
                raise InvalidInput(f"{OWNER} could not open this backup. They need a password or a recovery key first.")
            yield from write_backup(self._data, file, passphrase, stop or threading.Event())
            details["bytes"] = file.stat().st_size
        self._log.tell_others(principal.organisation, "backup", by="an admin of another organisation")


def restore(
    folders: Folders, file: Path, passphrase: str, *, replace: bool = False, stop: threading.Event | None = None
) -> Generator[Progress, None, Path | None]:
    """Into a data folder that is not open. Return where the library that it replaces has been put."""
    from stillroom.storage.restore import restore_backup

    def record(library: Database, keys: Keys) -> None:
        AuditLog(library, keys.library).tell_others(None, "restore", by="someone with the backup's passphrase")

    return restore_backup(folders, file, passphrase, record, replace=replace, stop=stop or threading.Event())

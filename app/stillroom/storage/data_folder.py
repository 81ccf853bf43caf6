"""The unlocked data folder: the library, and the personal store of the user who unlocked it."""

import hmac

from filelock import FileLock

from stillroom.core.errors import AccessDenied
from stillroom.core.paths import Folders
from stillroom.core.principal import Principal
from stillroom.storage.cache import Cache
from stillroom.storage.database import Database, StorageError
from stillroom.storage.keys import KeyFile, KeyStatus
from stillroom.storage.migrations import open_database

OWNER = "owner"


class DataFolder:
    def __init__(self, folders: Folders, recovery_key: str | None = None) -> None:
        self.path = folders.home
        self._user = OWNER
        self._key_file = KeyFile(folders, self._user)
        self._lock = FileLock(self.path / "open.lock")
        library, personal = self.path / "library.db", self.path / f"personal-{self._user}.db"
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._lock:
                self.is_new = not (self._key_file.path.exists() or library.exists() or personal.exists())
                if recovery_key is not None:
                    self._keys = self._key_file.recover(recovery_key)
                else:
                    self._keys = self._key_file.create() if self.is_new else self._key_file.unlock()
                self.library = open_database(library, self._keys.library, "library")
                try:
                    self._personal = open_database(personal, self._keys.personal, "personal")
                except BaseException:
                    self.library.close()
                    raise
        except OSError as error:
            raise StorageError(f"{error.filename or self.path} cannot be used: {error.strerror}.") from error

    @property
    def databases(self) -> tuple[Database, Database]:
        return self.library, self._personal

    @property
    def audit_key(self) -> bytes:
        return hmac.digest(self._keys.library, b"stillroom audit chain", "sha256")

    @property
    def cache(self) -> Cache:
        """Under the personal key, since what is cached may come from the user's own words."""
        return Cache(self.path / "cache", hmac.digest(self._keys.personal, b"stillroom cache", "sha256"))

    def personal(self, principal: Principal) -> Database:
        self._require_holder(principal)
        return self._personal

    def readable_by(self, principal: Principal) -> tuple[Database, ...]:
        return self.databases if principal.user == self._user else (self.library,)

    def key_status(self, principal: Principal) -> KeyStatus:
        self._require_holder(principal)
        return self._key_file.status()

    def new_recovery_key(self, principal: Principal) -> str:
        """Make the key that opens this folder without the keyring. The previous one stops working."""
        self._require_holder(principal)
        with self._lock:
            return self._key_file.new_recovery_key(self._keys)

    def close(self) -> None:
        for database in self.databases:
            database.close()

    def _require_holder(self, principal: Principal) -> None:
        if principal.user != self._user:
            raise AccessDenied

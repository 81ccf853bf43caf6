"""The unlocked data folder: the library, and the personal store of the user who unlocked it."""

import hmac
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock

from stillroom.core.errors import AccessDenied
from stillroom.core.paths import Folders
from stillroom.core.principal import OWNER, Principal
from stillroom.storage.cache import Cache
from stillroom.storage.database import Database, StorageError
from stillroom.storage.held_folder import HeldFolder
from stillroom.storage.key_file import Account, KeyFile
from stillroom.storage.migrations import Kind, open_database
from stillroom.storage.sealed_record import SealedRecord
from stillroom.storage.sealing import KEY_BYTES
from stillroom.storage.slots import Keys
from stillroom.storage.unlocking import Credentials, Locked, Unlocking

LIBRARY, AUDIT_HEAD, LOCK = "library.db", "audit.head", "open.lock"
REPLACED = "replaced-"
"""Starts the name of a folder with a library that a restore has moved aside."""
IN_USE = "in-use-"
"""Starts the name of a folder that each open `DataFolder` holds, for encrypted files that it is working on."""


def personal_name(store: str) -> str:
    return f"personal-{store}.db"


def audit_head(home: Path, library_key: bytes) -> SealedRecord:
    return SealedRecord(home / AUDIT_HEAD, hmac.digest(library_key, b"stillroom audit head", "sha256"))


def holds_a_library(home: Path) -> bool:
    return KeyFile(home).path.exists() or any(home.glob("*.db"))


@contextmanager
def explaining_faults(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"{error.filename or home} cannot be used: {error.strerror}.") from error


class DataFolder:
    def __init__(self, folders: Folders, credentials: Credentials) -> None:
        self.folders = folders
        self.path = folders.home
        self.user = credentials.name
        self.key_file = KeyFile(self.path)
        self._lock = FileLock(self.path / LOCK)
        with ExitStack() as opened, explaining_faults(self.path):
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._lock:
                self.is_new = not holds_a_library(self.path)
                if self.is_new:
                    self._create(credentials)
                self.scratch = opened.enter_context(closing(HeldFolder(self.path, IN_USE))).hold()
                self._unlock(credentials, opened)
            self._opened = opened.pop_all()

    @property
    def databases(self) -> tuple[Database, Database]:
        return self.library, self._personal

    @property
    def cache(self) -> Cache:
        """Under the personal key, since what is cached may come from the user's own words."""
        return Cache(self.path / "cache", hmac.digest(self.keys.personal, b"stillroom cache", "sha256"))

    def personal(self, principal: Principal) -> Database:
        if principal.user != self.user:
            raise AccessDenied
        return self._personal

    def readable_by(self, principal: Principal) -> tuple[Database, ...]:
        return self.databases if principal.user == self.user else (self.library,)

    @contextmanager
    def changing_accounts(self) -> Iterator[dict[str, Account]]:
        """Take this before any transaction."""
        with explaining_faults(self.path), self._lock:
            yield (accounts := self.key_file.read())
            self.key_file.save(accounts)

    def close(self) -> None:
        self._opened.close()

    def _create(self, credentials: Credentials) -> None:
        if credentials.name != OWNER or credentials.recovery_key is not None:
            raise Locked(f"There is no library in {self.path} yet. Its first user is {OWNER}.")
        owner = Account()
        owner.slots.trust_device(Keys(*(secrets.token_bytes(KEY_BYTES) for _ in range(2))), self.folders.keys)
        self.key_file.save({OWNER: owner})

    def _unlock(self, credentials: Credentials, opened: ExitStack) -> None:
        def database(name: str, key: bytes, kind: Kind, *, is_new: bool) -> Database:
            path = self.path / name
            if not (is_new or (path.exists() and path.stat().st_size)):
                raise StorageError(f"{path} is missing or empty. Put it back, or restore a backup.")
            return opened.enter_context(closing(open_database(path, key, kind)))

        unlocking = Unlocking(self.folders, credentials)
        self.keys = unlocking.keys()
        unfinished = unlocking.accounts[OWNER].slots.store is None  # The owner's store is the last thing made.
        self.library = database(LIBRARY, self.keys.library, "library", is_new=unfinished)
        if unfinished:
            audit_head(self.path, self.keys.library).write({})
        if not self.library.value("SELECT NOT disabled FROM users WHERE name = ?", self.user):
            unlocking.note_refusal()
            raise AccessDenied("This account has been disabled. Ask an admin.")
        self.keys, is_new = unlocking.renewed(self.keys)
        self.store = str(unlocking.accounts[self.user].slots.store)
        self._personal = database(personal_name(self.store), self.keys.personal, "personal", is_new=is_new)
        self.way_in = unlocking.finish()

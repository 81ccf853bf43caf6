"""The unlocked data folder: the library, and the personal store of the user who unlocked it."""

import hmac
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from stillroom.core.errors import AccessDenied, NotFound
from stillroom.core.paths import Folders
from stillroom.core.principal import OWNER, Principal, Role
from stillroom.storage.cache import Cache
from stillroom.storage.database import Damaged, Database, StorageError
from stillroom.storage.held_folder import HeldFolder, sweep
from stillroom.storage.key_file import Account, KeyFile
from stillroom.storage.layout import (
    AUDIT_HEAD,
    IN_USE,
    LIBRARY,
    LOCK,
    explaining_faults,
    holds_a_library,
    personal_name,
)
from stillroom.storage.migrations import open_database
from stillroom.storage.os_keyring import has_keyring
from stillroom.storage.personal_store import PersonalStore
from stillroom.storage.room import drop_ballast_if_full, take_ballast
from stillroom.storage.sealed_record import SealedRecord
from stillroom.storage.sealing import KEY_BYTES
from stillroom.storage.slots import Keys
from stillroom.storage.swap import finish_swap, is_swapping
from stillroom.storage.unlocking import Credentials, Locked, Unlocking

DISABLED = "This account has been disabled. Ask an admin."
WITHOUT_A_KEYRING = (
    "This computer has no keyring for the library's key. Lock the library with a password, or keep the key in a file. "
    "With the file, anyone who gets a copy of your home folder can open everything."
)


def audit_head(home: Path, library_key: bytes) -> SealedRecord:
    return SealedRecord(home / AUDIT_HEAD, hmac.digest(library_key, b"stillroom audit head", "sha256"))


def _lock_of(home: Path) -> BaseFileLock:
    return FileLock(home / LOCK, is_singleton=True)


@contextmanager
def locked(home: Path) -> Iterator[None]:
    """Nobody else opens the data folder meanwhile. A restore that was interrupted is finished first."""
    with explaining_faults(home):
        drop_ballast_if_full(home)
        with _lock_of(home):
            finish_swap(home)
            yield


def has_library(home: Path) -> bool:
    """It creates nothing."""
    return holds_a_library(home) or is_swapping(home)


def needs_a_first_password(folders: Folders, credentials: Credentials) -> bool:
    """Whether these would create a library whose key has no keyring to go into."""
    is_founder = credentials.name == OWNER and credentials.recovery_key is None and not credentials.new_password
    return is_founder and not has_library(folders.home) and not has_keyring()


def require_library(home: Path) -> None:
    if not has_library(home):
        raise NotFound(f"There is no library in {home}. If it is on another drive, connect that.")


def open_library(home: Path, key: bytes) -> Database:
    """The caller holds the data folder's lock."""
    if not ((path := home / LIBRARY).exists() and path.stat().st_size):
        raise Damaged(f"{path} is missing or empty. Put it back, or restore a backup.")
    return open_database(path, key, "library")


class DataFolder:
    def __init__(self, folders: Folders, credentials: Credentials) -> None:
        """A library that is created here is locked by `credentials.new_password`, if that is given."""
        self.folders = folders
        self.path = folders.home
        self.user = credentials.name
        self.key_file = KeyFile(self.path)
        self._lock = _lock_of(self.path)
        with ExitStack() as opened, explaining_faults(self.path):
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self.path):
                self.is_new = not holds_a_library(self.path)
                if self.is_new:
                    self._create(credentials)
                opened.callback(take_ballast, self.path)
                self.scratch = opened.enter_context(closing(HeldFolder(self.path, IN_USE))).hold()
                self._unlock(credentials, opened)
            self._opened = opened.pop_all()

    @property
    def databases(self) -> tuple[Database, Database]:
        return self.library, self.personal_store.database

    @property
    def cache(self) -> Cache:
        """Under the personal key, since what is cached may come from the user's own words."""
        return Cache(self.path / "cache", hmac.digest(self.keys.personal, b"stillroom cache", "sha256"))

    def personal(self, principal: Principal) -> Database:
        if principal.user != self.user:
            raise AccessDenied
        return self.personal_store.database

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
        owner, keys = Account(), Keys(*(secrets.token_bytes(KEY_BYTES) for _ in range(2)))
        if credentials.new_password:
            owner.slots.set_password(keys, credentials.new_password)
        else:
            owner.slots.trust_device(keys, self.folders)
        self.key_file.save({OWNER: owner})

    def _unlock(self, credentials: Credentials, opened: ExitStack) -> None:
        unlocking = Unlocking(self.folders, credentials)
        self.keys = unlocking.keys()
        if unlocking.accounts[OWNER].slots.store is None:  # The owner's store is the last thing made.
            self.library = opened.enter_context(
                closing(open_database(self.path / LIBRARY, self.keys.library, "library"))
            )
            audit_head(self.path, self.keys.library).write({})
        else:
            self.library = opened.enter_context(closing(open_library(self.path, self.keys.library)))
        if not (
            organisation := self.library.value(
                "SELECT organisation FROM users WHERE name = ? AND NOT disabled", self.user
            )
        ):
            unlocking.note_refusal()
            raise AccessDenied(DISABLED)
        self.keys, is_new = unlocking.renewed(self.keys)
        self.store = str(unlocking.accounts[self.user].slots.store)
        # Each process names its store in the folder that it holds.
        is_open_elsewhere = any((folder / self.store).exists() for folder in sweep(self.path, IN_USE))
        (self.scratch / self.store).touch()
        self.personal_store = PersonalStore(
            self.path / personal_name(self.store),
            self.keys.personal,
            Principal(self.user, organisation, Role.MEMBER),
            self.scratch,
            is_new=is_new,
            is_open_elsewhere=is_open_elsewhere,
        )
        opened.callback(self._close_personal_store)
        self.way_in = unlocking.finish()

    def _close_personal_store(self) -> None:
        has_colleagues = False
        with suppress(StorageError):
            has_colleagues = len(self.key_file.read()) > 1
        with self._lock if has_colleagues and self.path.exists() else nullcontext():
            self.personal_store.close(with_voucher=has_colleagues)

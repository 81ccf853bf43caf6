"""What the signed-in user can do with the keys: change their own ways in, and let someone else in."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from stillroom.core.errors import AccessDenied
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import StorageError
from stillroom.storage.key_file import Account, KeyFile
from stillroom.storage.layout import REPLACED
from stillroom.storage.slots import Keys, Slots


@dataclass(frozen=True)
class KeyStatus:
    has_password: bool
    has_recovery_key: bool
    file: Path | None
    """Set when there is neither a password nor a keyring to hold the key."""

    @property
    def description(self) -> str:
        if self.has_password:
            return "The keys are locked by your password."
        if self.file:
            return f"No system keyring was available, so the key is in a file that only you can read: {self.file}"
        return "The key is in the system keyring."


class KeyHolder:
    def __init__(self, data: DataFolder) -> None:
        self._data = data
        self._folder = data.folders.keys

    def status(self) -> KeyStatus:
        slots = self._data.key_file.read()[self._data.user].slots
        device = slots.device_key(self._folder)
        return KeyStatus(bool(slots.password), bool(slots.recovery), device.file if device else None)

    def new_recovery_key(self) -> str:
        with self._own_slots() as slots:
            return slots.new_recovery_key(self._data.keys)

    def set_password(self, current: str, new: str | None) -> None:
        """With None, this computer opens the library by itself again."""
        with self._own_slots() as slots:
            if slots.password and not slots.open_by_password(current):
                raise AccessDenied("The current password is wrong.")
            device, is_shared = slots.device_key(self._folder), self._is_anothers(slots)
            if new is not None:
                slots.set_password(self._data.keys, new)
            elif slots.password:
                slots.trust_device(self._data.keys, self._data.folders)
        if device and new is not None:
            self._lock_replaced(new)
            if not is_shared:
                device.lock(new)

    def invitation(self, password: str) -> Slots:
        """They open the library, and no personal store."""
        slots = Slots()
        slots.set_password(Keys(self._data.keys.library, b""), password)
        return slots

    def _lock_replaced(self, password: str) -> None:
        """A library that a restore moved aside may have the same keys, and would open without the password."""
        for folder in self._data.path.glob(f"{REPLACED}*"):
            with suppress(StorageError, KeyError):
                slots = KeyFile(folder).read()[self._data.user].slots
                if (device := slots.device_key(self._folder)) and not self._is_anothers(slots):
                    device.lock(password)

    def _is_anothers(self, slots: Slots) -> bool:
        """Whether this data folder is a copy of another, which still opens with the same device key."""
        with suppress(StorageError, KeyError, OSError):
            if slots.device and not (home := Path(slots.device["home"])).samefile(self._data.path):
                theirs = KeyFile(home).read()[self._data.user].slots.device
                return bool(theirs and theirs["id"] == slots.device["id"])
        return False

    @contextmanager
    def _own_slots(self) -> Iterator[Slots]:
        with self._data.changing_accounts() as accounts:
            if (slots := accounts[self._data.user].slots).store != self._data.store:
                raise AccessDenied("An admin has reset your password. Sign in again.")
            yield slots


def admit(accounts: dict[str, Account], name: str, invitation: Slots) -> None:
    """A personal store that the user has is put aside, locked as it was."""
    old = accounts.get(name, Account())
    earlier = [*old.earlier, old.slots] if old.slots.store else old.earlier
    accounts[name] = Account(invitation, earlier, unlogged=old.unlogged)

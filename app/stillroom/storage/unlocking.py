"""From what a person gives, to their keys."""

import math
import os
import secrets
import time
from dataclasses import dataclass, field
from typing import Self

from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.paths import Folders
from stillroom.core.principal import OWNER
from stillroom.core.text import counted, fold, one_line
from stillroom.storage.key_file import Account, KeyFile
from stillroom.storage.sealing import KEY_BYTES
from stillroom.storage.slots import Keys, Slots

FREE_TRIES = 3
LONGEST_WAIT_SECONDS = 60
_MOST_UNLOGGED = 1000
_WRONG, _NEEDED = "The name or the password is wrong.", "This library needs a password."


@dataclass(frozen=True)
class Credentials:
    user: str = OWNER
    password: str = field(default="", repr=False)
    recovery_key: str | None = field(default=None, repr=False)
    new_password: str = field(default="", repr=False)
    """Takes the place of one that an admin gave, or that is lost. A new library is locked by it."""
    earlier_secret: str = field(default="", repr=False)
    """After a reset: the old password or recovery key, which brings back the personal store that it locked."""

    @classmethod
    def from_environment(cls) -> Self:
        return cls(os.environ.get("STILLROOM_USER") or OWNER, os.environ.get("STILLROOM_PASSWORD", ""))

    @property
    def name(self) -> str:
        return fold(one_line(self.user))


class Locked(StillroomError):
    """What was given does not open the library."""


class KeyLost(Locked):
    """The account has no password, and this computer does not have its key."""


class PasswordNeeded(Locked):
    """It is missing, or wrong."""


class TooSoon(PasswordNeeded):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"After several wrong passwords, the next try is in {counted(math.ceil(seconds), 'second')}.")
        self.seconds = seconds


class NewPasswordNeeded(Locked):
    def __init__(self, message: str, *, after_reset: bool = False) -> None:
        super().__init__(message)
        self.after_reset = after_reset


class Unlocking:
    """The caller holds the data folder's lock, so passwords are tried one at a time."""

    def __init__(self, folders: Folders, credentials: Credentials) -> None:
        self._folders = folders
        self._given = credentials
        self._file = KeyFile(folders.home)
        self.accounts = self._file.read()
        self._renewed = False
        self._unsaved = self._file.is_outdated

    def keys(self) -> Keys:
        if (account := self.accounts.get(self._given.name)) is None:
            raise PasswordNeeded(_WRONG if self._given.password or self._given.recovery_key else _NEEDED)
        try:
            if self._given.recovery_key is not None:
                return self._by_recovery_key(account.slots, self._given.recovery_key)
            device = account.slots.device_key(self._folders.keys)
            if account.slots.password or (device and device.is_locked):
                return self._by_password(account)
            return self._by_device(account.slots)
        except (ValueError, KeyError, TypeError) as error:
            raise self._file.damaged() from error

    def renewed(self, keys: Keys) -> tuple[Keys, bool]:
        """Make the changes that this sign-in calls for, unsaved. Also say whether the personal store is to be made."""
        account, given = self.accounts[self._given.name], self._given
        slots, is_new = account.slots, account.slots.store is None
        self._renewed = is_new or given.recovery_key is not None
        if not self._renewed:
            return keys, False
        is_founding = is_new and given.name == OWNER
        if slots.password and not is_founding and given.new_password in ("", given.password):
            why = "An admin knows this password." if is_new else "The recovery key is right."
            raise NewPasswordNeeded(f"{why} Choose a new password.", after_reset=is_new and bool(account.earlier))
        if is_new and given.earlier_secret:
            keys, is_new = self._take_back(account, given.earlier_secret), False
        elif is_new:
            slots.store = secrets.token_hex(8)
            keys = Keys(keys.library, keys.personal or secrets.token_bytes(KEY_BYTES))
        if slots.password and not is_founding:
            slots.set_password(keys, given.new_password)
        elif not is_new:
            slots.trust_device(keys, self._folders)
        return keys, is_new

    def finish(self) -> str | None:
        """Save the changes, and say how the user came in, unless that was without signing in."""
        account = self.accounts[self._given.name]
        if self._renewed or self._unsaved or account.wrong:
            account.wrong = 0
            self._file.save(self.accounts)
        if self._given.recovery_key is not None:
            return "recovery key"
        return ("new password" if self._renewed else "password") if account.slots.password else None

    def note_refusal(self) -> None:
        account = self.accounts[self._given.name]
        account.wrong, account.last_wrong = account.wrong + 1, time.time()
        account.unlogged = [*account.unlogged, account.last_wrong][-_MOST_UNLOGGED:]
        self._file.save(self.accounts)

    def _by_device(self, slots: Slots) -> Keys:
        if keys := slots.open_by_device(self._folders.keys):
            if slots.device and "home" not in slots.device:  # It is of format 1.
                slots.device["home"], self._unsaved = str(self._folders.home), True
            return keys
        remedy = (
            "Unlock the system keyring and start again, or open the library with your recovery key."
            if slots.recovery
            else "No recovery key was made. Unlock the system keyring where it was created, or restore a backup."
        )
        raise KeyLost(f"This computer does not have the key to the library in {self._folders.home}. {remedy}")

    def _by_password(self, account: Account) -> Keys:
        if not self._given.password:
            raise PasswordNeeded(_NEEDED)
        if account.wrong >= FREE_TRIES:
            wait = min(2 ** (account.wrong - FREE_TRIES), LONGEST_WAIT_SECONDS)
            if 0 <= (since := time.time() - account.last_wrong) < wait:
                raise TooSoon(wait - since)
        if keys := account.slots.open_by_password(self._given.password):
            return keys
        if keys := account.slots.open_by_device(self._folders.keys, self._given.password):
            account.slots.set_password(keys, self._given.password)  # It was set on another copy of this data folder.
            self._unsaved = True
            return keys
        self.note_refusal()
        raise PasswordNeeded(_WRONG)

    def _by_recovery_key(self, slots: Slots, text: str) -> Keys:
        if keys := slots.open_by_recovery_key(text):
            return keys
        self.note_refusal()
        if slots.store is None:
            raise Locked("Sign in with the password that an admin gave you. A recovery key is asked for after that.")
        if not slots.recovery:
            raise Locked("No recovery key was ever made for this account.")
        raise Locked("That is not this account's recovery key. Check it for typing mistakes.")

    def _take_back(self, account: Account, secret: str) -> Keys:
        for old in account.earlier:
            if keys := old.open_by_recovery_key(secret) or old.open_by_password(secret):
                account.earlier.remove(old)
                account.slots.store, account.slots.recovery = old.store, old.recovery
                return keys
        self.note_refusal()  # Or an admin who has reset the password could guess freely.
        raise InvalidInput("That is neither an earlier password of yours nor a recovery key.")

"""`keys.json`: all that has to be known of each account before anything is unlocked."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from stillroom.storage.database import StorageError
from stillroom.storage.files import write_private
from stillroom.storage.layout import KEYS, SPARE_KEYS
from stillroom.storage.migrations import NewerFormat
from stillroom.storage.slots import Slots

FORMAT = 2


@dataclass
class Account:
    slots: Slots = field(default_factory=Slots)
    earlier: list[Slots] = field(default_factory=list)
    """Those that a reset has put aside. They sign nobody in, but their owner can take their store back."""
    wrong: int = 0
    """Wrong passwords in a row."""
    last_wrong: float = 0.0
    unlogged: list[float] = field(default_factory=list)
    """The times of those that the audit log, which was locked, does not have yet."""

    @property
    def stores(self) -> list[str]:
        return [slots.store for slots in (self.slots, *self.earlier) if slots.store]


class KeyFile:
    """One wrong bit in it would lock everything, so it has a checksum and a spare copy.

    A caller that saves holds the data folder's lock from before it read.
    """

    def __init__(self, home: Path) -> None:
        self.path = home / KEYS
        self._spare = home / SPARE_KEYS
        self.is_outdated = False
        """Whether the last reading found that it should be saved again: it is of an earlier format, or was damaged."""

    def read(self) -> dict[str, Account]:
        for path in (self.path, self._spare):
            with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
                record = json.loads(path.read_bytes())
                check = record.pop("check", None)
                if check == _checksum(record) or (check is None and not self._spare.exists()):
                    if record["format"] > FORMAT:
                        raise NewerFormat(self.path, record["format"], FORMAT)
                    self.is_outdated = path != self.path or not self._has_a_true_spare()
                    return {name: _account(**account) for name, account in record["accounts"].items()}
        raise self.damaged()

    def save(self, accounts: dict[str, Account]) -> None:
        record = {"format": FORMAT, "accounts": {name: asdict(account) for name, account in accounts.items()}}
        for path in (self.path, self._spare):
            write_private(path, json.dumps(record | {"check": _checksum(record)}))

    def damaged(self) -> StorageError:
        return StorageError(
            f"{self.path} is missing or damaged, and the library cannot be opened without it. "
            "Nothing has been changed. Put back a copy of that file, or restore a backup."
        )

    def _has_a_true_spare(self) -> bool:
        return self._spare.exists() and self._spare.read_bytes() == self.path.read_bytes()


def _checksum(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record).encode()).hexdigest()


def _account(slots: dict[str, Any], earlier: list[dict[str, Any]], **rest: Any) -> Account:
    account = Account(Slots(**slots), [Slots(**each) for each in earlier], **rest)
    for each in (account.slots, *account.earlier):
        bytes.fromhex((each.store or "") + (each.device["id"] if each.device else ""))  # They go into files' names.
    return account

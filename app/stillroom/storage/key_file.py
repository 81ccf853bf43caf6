"""`keys.json`: all that has to be known of each account before anything is unlocked."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from stillroom.storage.database import StorageError
from stillroom.storage.files import write_private
from stillroom.storage.migrations import NewerFormat
from stillroom.storage.slots import Slots

NAME = "keys.json"
FORMAT = 1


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


class KeyFile:
    """A caller that saves holds the data folder's lock from before it read."""

    def __init__(self, home: Path) -> None:
        self.path = home / NAME

    def read(self) -> dict[str, Account]:
        try:
            record = json.loads(self.path.read_bytes())
            if record["format"] > FORMAT:
                raise NewerFormat(self.path, record["format"], FORMAT)
            return {name: _account(**account) for name, account in record["accounts"].items()}
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise self.damaged() from error

    def save(self, accounts: dict[str, Account]) -> None:
        record = {"format": FORMAT, "accounts": {name: asdict(account) for name, account in accounts.items()}}
        write_private(self.path, json.dumps(record))

    def damaged(self) -> StorageError:
        return StorageError(
            f"{self.path} is missing or damaged, and the library cannot be opened without it. "
            "Nothing has been changed. Put back a copy of that file, or restore a backup."
        )


def _account(slots: dict[str, Any], earlier: list[dict[str, Any]], **rest: Any) -> Account:
    account = Account(Slots(**slots), [Slots(**each) for each in earlier], **rest)
    for each in (account.slots, *account.earlier):
        bytes.fromhex((each.store or "") + (each.device["id"] if each.device else ""))  # They go into files' names.
    return account

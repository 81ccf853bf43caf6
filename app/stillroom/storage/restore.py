"""Make a data folder from a backup."""

import json
import re
import threading
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.core.paths import Folders
from stillroom.core.progress import Progress
from stillroom.storage.backup_file import MAKER, members
from stillroom.storage.data_folder import locked
from stillroom.storage.database import Database
from stillroom.storage.files import safe_name, writing_whole
from stillroom.storage.held_folder import HeldFolder, sweep
from stillroom.storage.key_file import Account, KeyFile
from stillroom.storage.layout import (
    IN_USE,
    LAST_GOOD,
    LIBRARY,
    LIBRARY_FILE,
    LIBRARY_FOLDER,
    explaining_faults,
    holds_a_library,
)
from stillroom.storage.migrations import open_database
from stillroom.storage.sealing import KEY_BYTES
from stillroom.storage.slots import Keys
from stillroom.storage.swap import swap_in

_AN_AGENT = re.compile(rf"(?:{LIBRARY_FOLDER.pattern})/[^/]+\.md")
_BLOCK = 1 << 22


@dataclass(frozen=True)
class Restored:
    """A library that has been unpacked, and is not yet in its place."""

    folder: Path
    library: Database
    library_key: bytes
    accounts: dict[str, Account]
    """Changes to them are saved."""


class LibraryExists(InvalidInput):
    """The user has to say that it is to be replaced."""


def restore_backup(
    folders: Folders,
    backup: Path,
    passphrase: str,
    before_swap: Callable[[Restored], None],
    *,
    replace: bool,
    stop: threading.Event,
) -> Generator[Progress, None, Path | None]:
    """Return the folder into which the library that was there has been moved. Until the end, nothing has changed.

    `before_swap` is called with the data folder's lock held.
    """
    home = folders.home
    try:
        file = backup.open("rb")
    except OSError as error:
        raise InvalidInput(f"{backup} cannot be read: {error.strerror}.") from error
    with file, explaining_faults(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(home):
            _check_home(home, replace=replace)
            staging = (held := HeldFolder(home, IN_USE)).hold() / "library"
        with closing(held):
            staging.mkdir(mode=0o700)
            user, keys = yield from _unpack(file, backup.stat().st_size, passphrase, staging, stop)
            yield Progress("Checking the library")
            with closing(open_database(staging / LIBRARY, keys.library, "library")) as library:
                if fault := library.fault():
                    raise InvalidInput(f"The library in that backup is damaged ({fault}).")
                with locked(home):
                    _check_home(home, replace=replace, ours=staging.parent)
                    accounts = KeyFile(staging).read()
                    before_swap(Restored(staging, library, keys.library, accounts))
                    if not (accounts[user].slots.password or accounts[user].slots.has_own_device_key(folders)):
                        accounts[user].slots.trust_device(keys, folders)
                    KeyFile(staging).save(accounts)
                    library.close()
                    return swap_in(staging, home)


def _check_home(home: Path, *, replace: bool, ours: Path | None = None) -> None:
    if holds_a_library(home) and not replace:
        raise LibraryExists(f"There is already a library in {home}.")
    if set(sweep(home, IN_USE)) - {ours}:
        raise InvalidInput(f"The library in {home} is open. Close Stillroom, and try again.")


def _unpack(
    file: BinaryIO, size: int, passphrase: str, folder: Path, stop: threading.Event
) -> Generator[Progress, None, tuple[str, Keys]]:
    maker = None
    for name, content in members(file, passphrase):
        if name == MAKER:
            maker = json.load(content)
        elif path := _place(name, folder):
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with writing_whole(path) as output:
                while output.write(content.read(_BLOCK)):
                    if stop.is_set():
                        raise Cancelled
                    yield Progress("Decrypting the backup", file.tell(), size)
    if maker is None:
        raise InvalidInput("That backup holds no library.")
    keys = bytes.fromhex(maker["keys"])
    return maker["user"], Keys(keys[:KEY_BYTES], keys[KEY_BYTES:])


def _place(name: str, folder: Path) -> Path | None:
    if _AN_AGENT.fullmatch(name):
        agents, _, file = name.partition("/")
        return folder / agents / safe_name(file)
    return folder / name if LIBRARY_FILE.fullmatch(name.removeprefix(f"{LAST_GOOD}/")) else None

"""Make a data folder from a backup."""

import json
import re
import tarfile
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.core.paths import AGENTS, Folders
from stillroom.core.progress import Progress
from stillroom.storage import key_file
from stillroom.storage.backup import MAKER
from stillroom.storage.backup_file import Unsealer
from stillroom.storage.data_folder import IN_USE, LIBRARY, LOCK, REPLACED, explaining_faults, holds_a_library
from stillroom.storage.database import Database
from stillroom.storage.files import safe_name, writing_whole
from stillroom.storage.held_folder import HeldFolder, sweep
from stillroom.storage.migrations import open_database
from stillroom.storage.sealing import KEY_BYTES
from stillroom.storage.slots import Keys

_PART_OF_A_LIBRARY = re.compile(r"keys\.json|audit\.head|(library|personal-\w+)\.db(-wal|-shm|\.before-upgrade)?")
_AGENTS = re.compile(rf"{AGENTS}(-[\w%.~-]+)?")
_AN_AGENT = re.compile(rf"{_AGENTS.pattern}/[^/]+\.md")
_BLOCK = 1 << 22

OnOpened = Callable[[Database, Keys], None]
"""Given the restored library before it is put in place, with the keys of the backup's maker."""


class LibraryExists(InvalidInput):
    """The user has to say that it is to be replaced."""


def restore_backup(
    folders: Folders, backup: Path, passphrase: str, on_opened: OnOpened, *, replace: bool, stop: threading.Event
) -> Generator[Progress, None, Path | None]:
    """Return the folder into which the library that was there has been moved. Until the end, nothing has changed."""
    home = folders.home
    try:
        file = backup.open("rb")
    except OSError as error:
        raise InvalidInput(f"{backup} cannot be read: {error.strerror}.") from error
    with file, explaining_faults(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / LOCK):
            _check_home(home, replace=replace)
            staging = (held := HeldFolder(home, IN_USE)).hold()
        with closing(held):
            user, keys = yield from _unpack(file, backup.stat().st_size, passphrase, staging, stop)
            yield Progress("Checking the library")
            with closing(open_database(staging / LIBRARY, keys.library, "library")) as library:
                if fault := library.fault():
                    raise InvalidInput(f"The library in that backup is damaged ({fault}).")
                on_opened(library, keys)
            accounts = (restored := key_file.KeyFile(staging)).read()
            if not accounts[user].slots.password:
                accounts[user].slots.trust_device(keys, folders.keys)
                restored.save(accounts)
            with FileLock(home / LOCK):
                _check_home(home, replace=replace, ours=staging)
                return _swap(staging, home)


def _check_home(home: Path, *, replace: bool, ours: Path | None = None) -> None:
    if holds_a_library(home) and not replace:
        raise LibraryExists(f"There is already a library in {home}.")
    if set(sweep(home, IN_USE)) - {ours}:
        raise InvalidInput(f"The library in {home} is open. Close Stillroom, and try again.")


def _unpack(
    file: BinaryIO, size: int, passphrase: str, folder: Path, stop: threading.Event
) -> Generator[Progress, None, tuple[str, Keys]]:
    maker, plain = None, Unsealer(file, passphrase)
    with tarfile.open(fileobj=plain, mode="r|", bufsize=1 << 20) as archive:
        for member in archive:
            content = archive.extractfile(member) if member.isfile() else None
            if content and member.name == MAKER:
                maker = json.load(content)
            elif content and (path := _place(member.name, folder)):
                with writing_whole(path) as output:
                    while output.write(content.read(_BLOCK)):
                        if stop.is_set():
                            raise Cancelled
                        yield Progress("Decrypting the backup", file.tell(), size)
    plain.readall()  # Only the last part shows that it was the last.
    if maker is None:
        raise InvalidInput("That backup holds no library.")
    keys = bytes.fromhex(maker["keys"])
    return maker["user"], Keys(keys[:KEY_BYTES], keys[KEY_BYTES:])


def _place(name: str, folder: Path) -> Path | None:
    if _AN_AGENT.fullmatch(name):
        agents, _, file = name.partition("/")
        (folder / agents).mkdir(mode=0o700, exist_ok=True)
        return folder / agents / safe_name(file)
    return folder / name if _PART_OF_A_LIBRARY.fullmatch(name) else None


def _swap(staging: Path, home: Path) -> Path | None:
    """The keys leave first and arrive last, so that a mixture of two libraries can never be opened."""
    aside = None
    if holds_a_library(home) or _parts(home):
        stamp = time.strftime(f"{REPLACED}%Y-%m-%d-%H%M%S")
        aside = next(path for n in range(1, 10**6) if not (path := home / f"{stamp}-{n}").exists())
        aside.mkdir(mode=0o700)
        for path in _parts(home):
            path.rename(aside / path.name)
    for path in reversed(_parts(staging)):
        path.replace(home / path.name)
    return aside


def _parts(folder: Path) -> list[Path]:
    paths = (
        path for path in folder.iterdir() if _PART_OF_A_LIBRARY.fullmatch(path.name) or _AGENTS.fullmatch(path.name)
    )
    return sorted(paths, key=lambda path: path.name != key_file.NAME)

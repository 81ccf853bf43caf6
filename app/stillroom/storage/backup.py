"""Write all of a data folder into one file, while it is in use."""

import io
import json
import shutil
import tarfile
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.core.paths import AGENTS
from stillroom.core.progress import Progress
from stillroom.storage.backup_file import MAGIC, Sealer
from stillroom.storage.data_folder import AUDIT_HEAD, DataFolder, explaining_faults, personal_name
from stillroom.storage.database import StorageError
from stillroom.storage.files import explaining_writes, writing_whole
from stillroom.storage.key_file import KeyFile
from stillroom.storage.sealing import check_password

MAKER = "maker.json"
"""The first member: who made the backup, and their keys."""
_TRIES = 20
_LOG_HEADER_BYTES = 32
_BLOCK = 1 << 22


def write_backup(data: DataFolder, target: Path, passphrase: str, stop: threading.Event) -> Iterator[Progress]:
    """It takes the place of an earlier backup, once it is whole, and of no other file."""
    check_password(passphrase, "passphrase")
    with explaining_writes(target):
        _check_target(target, data.path)
        with writing_whole(target) as file, tempfile.TemporaryDirectory(dir=data.scratch) as name:
            yield Progress("Copying the library")
            with explaining_faults(data.path):
                members = _copy(data, Path(name), stop)
            done, total, sealer = 0, sum(path.stat().st_size for path in members), Sealer(file, passphrase)
            maker = json.dumps({"user": data.user, "keys": bytes(data.keys).hex()}).encode()
            sum(_pack(sealer, MAKER, len(maker), io.BytesIO(maker)))
            for path in members:
                with path.open("rb") as member:
                    for size in _pack(sealer, path.relative_to(name).as_posix(), path.stat().st_size, member):
                        if stop.is_set():
                            raise Cancelled
                        yield Progress("Encrypting the backup", done := done + size, total)
            sealer.write(bytes(2 * tarfile.BLOCKSIZE))
            sealer.finish()


def _check_target(target: Path, home: Path) -> None:
    if target.resolve().is_relative_to(home.resolve()):
        raise InvalidInput("A backup belongs outside the data folder.")
    if target.exists():
        with target.open("rb") as file:
            if file.read(len(MAGIC)) not in (MAGIC, b""):
                raise InvalidInput(f"{target} exists, and is not a backup. Choose another name.")


def _copy(data: DataFolder, folder: Path, stop: threading.Event) -> list[Path]:
    def check(_: int) -> None:
        if stop.is_set():
            raise Cancelled

    # In this order, no file knows of something that a later one lacks.
    for path in (data.key_file.path, data.path / AUDIT_HEAD):
        if path.exists():
            shutil.copyfile(path, folder / path.name)
    for database in data.databases:
        database.copy_to(folder / database.path.name, check)
    for account in KeyFile(folder).read().values():
        for slots in (account.slots, *account.earlier):
            if slots.store not in (None, data.store) and (path := data.path / personal_name(slots.store)).exists():
                _copy_locked(path, folder)
    for path in (path for path in data.path.glob(f"{AGENTS}*/*.md") if path.is_file()):
        (folder / path.parent.name).mkdir(exist_ok=True)
        shutil.copyfile(path, folder / path.parent.name / path.name)
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _copy_locked(path: Path, folder: Path) -> None:
    """Without its key, as files. Its user may be writing, which does no harm unless the log starts afresh meanwhile."""
    log = Path(f"{path}-wal")

    def state() -> tuple[object, ...]:
        try:
            with log.open("rb") as file:
                header = file.read(_LOG_HEADER_BYTES)
        except FileNotFoundError:
            header = b""
        return header, path.stat().st_mtime_ns, path.stat().st_size

    for _ in range(_TRIES):
        before = state()
        shutil.copyfile(path, folder / path.name)
        try:
            shutil.copyfile(log, folder / log.name)
        except FileNotFoundError:
            (folder / log.name).unlink(missing_ok=True)
        if state() == before:
            return
    raise StorageError("Another user keeps writing to their personal store. Try again when they have finished.")


def _pack(archive: Sealer, name: str, size: int, content: IO[bytes]) -> Iterator[int]:
    """A member of a tar archive. `TarFile.addfile` could neither be stopped nor say how far it is."""
    member = tarfile.TarInfo(name)
    member.size = size
    archive.write(member.tobuf())
    while block := content.read(_BLOCK):
        yield archive.write(block)
    archive.write(bytes(-size % tarfile.BLOCKSIZE))

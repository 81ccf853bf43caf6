"""Write all of a data folder into one file, while it is in use."""

import io
import json
import shutil
import tarfile
import tempfile
import threading
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO

from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.core.paths import AGENTS
from stillroom.core.progress import Progress
from stillroom.storage.backup_file import MAKER, Sealer
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import Damaged, StorageError
from stillroom.storage.earlier_backup import carry_over, require_own_backup
from stillroom.storage.files import explaining_writes, writing_whole
from stillroom.storage.key_file import KeyFile
from stillroom.storage.layout import AUDIT_HEAD, LAST_GOOD, explaining_faults, log_of, personal_name
from stillroom.storage.room import has_room
from stillroom.storage.sealing import check_password
from stillroom.storage.voucher import Condition, condition_of, vouch, voucher_of

_TRIES = 20
_LOG_HEADER_BYTES = 32
_BLOCK = 1 << 22


@dataclass(frozen=True)
class Doubt:
    """A personal store that the backup cannot vouch for."""

    user: str
    file: str
    condition: Condition
    has_earlier_copy: bool = False

    @property
    def is_a_fault(self) -> bool:
        return self.condition is not Condition.UNCHECKED

    @property
    def description(self) -> str:
        kept = "The backup also keeps its last good copy." if self.has_earlier_copy else "There is no earlier copy."
        return f"The personal store of {self.user} ({self.file}) {self.condition}. {kept}"


def write_backup(
    data: DataFolder, target: Path, passphrase: str, stop: threading.Event
) -> Generator[Progress, None, list[Doubt]]:
    """It takes the place of an earlier backup of this library, once it is whole, and of no other file."""
    check_password(passphrase, "passphrase")
    with explaining_writes(target):
        if target.resolve().is_relative_to(data.path.resolve()):
            raise InvalidInput("A backup belongs outside the data folder.")
        if replaces := target.exists() and target.stat().st_size > 0:
            require_own_backup(target, data.keys.library, passphrase)
        with writing_whole(target) as file, _working_folder(data, target) as name:
            yield Progress("Copying the library")
            with explaining_faults(data.path):
                doubts = _copy(data, folder := Path(name), stop)
            doubtful = [doubt.file for doubt in doubts]
            if doubts and replaces:
                carry_over(target, passphrase, doubtful, folder / LAST_GOOD, stop)
            members = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
            members |= {path.relative_to(data.path).as_posix(): path for path in data.path.glob(f"{AGENTS}*/*.md")}
            maker = {"user": data.user, "keys": bytes(data.keys).hex(), "doubtful": doubtful}
            yield from _seal(file, passphrase, data.keys.library, json.dumps(maker).encode(), members, stop)
            return [Doubt(d.user, d.file, d.condition, (folder / LAST_GOOD / d.file).exists()) for d in doubts]


def _working_folder(data: DataFolder, target: Path) -> tempfile.TemporaryDirectory[str]:
    """For copies of the encrypted files. Beside the backup, if the library's own disk lacks the room."""
    fits = has_room(data.path, sum(path.stat().st_size for path in data.path.glob("*.db")))
    return tempfile.TemporaryDirectory(dir=data.scratch if fits else target.parent, prefix=".stillroom-")


def _copy(data: DataFolder, folder: Path, stop: threading.Event) -> list[Doubt]:
    def check(_: int) -> None:
        if stop.is_set():
            raise Cancelled

    # In this order, no file knows of something that a later one lacks.
    KeyFile(folder).save(accounts := data.key_file.read())
    if (data.path / AUDIT_HEAD).exists():
        shutil.copyfile(data.path / AUDIT_HEAD, folder / AUDIT_HEAD)
    data.library.copy_to(folder / data.library.path.name, check)
    own = data.personal_store
    try:
        own.database.copy_to(folder / own.path.name, check)
        vouch(folder / own.path.name, is_whole=not own.has_lost_data)
    except Damaged:
        _copy_locked(own.path, folder)
        vouch(folder / own.path.name, is_whole=False)
    doubts = []
    for user, account in accounts.items():
        for name in map(personal_name, account.stores):
            if name != own.path.name and (data.path / name).exists():
                _copy_locked(data.path / name, folder)
            if (condition := condition_of(folder / name)) is not Condition.WHOLE:
                doubts.append(Doubt(user, name, condition))
            for path in (data.path / LAST_GOOD).glob(f"{name}*"):  # Its user has not signed in since a restore.
                (folder / LAST_GOOD).mkdir(exist_ok=True)
                shutil.copyfile(path, folder / LAST_GOOD / path.name)
    return doubts


def _copy_locked(path: Path, folder: Path) -> None:
    """Without its key, as files. Its user may be writing, which does no harm unless the log starts afresh meanwhile."""

    def state() -> tuple[object, ...]:
        try:
            with log_of(path).open("rb") as file:
                header = file.read(_LOG_HEADER_BYTES)
        except FileNotFoundError:
            header = b""
        return header, path.stat().st_mtime_ns, path.stat().st_size

    for _ in range(_TRIES):
        before = state()
        shutil.copyfile(path, folder / path.name)
        for side_file in (log_of(path), voucher_of(path)):
            try:
                shutil.copyfile(side_file, folder / side_file.name)
            except FileNotFoundError:
                (folder / side_file.name).unlink(missing_ok=True)
        if state() == before:
            return
    raise StorageError("Another user keeps writing to their personal store. Try again when they have finished.")


def _seal(
    file: BinaryIO, passphrase: str, library_key: bytes, maker: bytes, members: dict[str, Path], stop: threading.Event
) -> Iterator[Progress]:
    files = {name: path for name, path in members.items() if path.is_file()}
    done, total, sealer = 0, sum(path.stat().st_size for path in files.values()), Sealer(file, passphrase, library_key)
    sum(_pack(sealer, MAKER, len(maker), io.BytesIO(maker)))
    for name, path in files.items():
        with path.open("rb") as member:
            for written in _pack(sealer, name, path.stat().st_size, member):
                if stop.is_set():
                    raise Cancelled
                yield Progress("Encrypting the backup", done := done + written, total)
    sealer.write(bytes(2 * tarfile.BLOCKSIZE))
    sealer.finish()


def _pack(archive: Sealer, name: str, size: int, content: IO[bytes]) -> Iterator[int]:
    """A member of a tar archive. `TarFile.addfile` could neither be stopped nor say how far it is."""
    member = tarfile.TarInfo(name)
    member.size = size
    archive.write(member.tobuf())
    for at in range(0, size, _BLOCK):  # An agent's file may be edited meanwhile, but a member has to keep its size.
        wanted = min(_BLOCK, size - at)
        yield archive.write(content.read(wanted).ljust(wanted))
    archive.write(bytes(-size % tarfile.BLOCKSIZE))

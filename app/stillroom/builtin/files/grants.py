"""The folders that a user has opened to the file tools. Every path that a tool touches is settled here."""

import itertools
import os
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, InvalidInput, NotFound
from stillroom.core.paths import Folders
from stillroom.core.principal import Principal
from stillroom.core.text import printable, shorten, size_in_words
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.own_settings import OwnSettings

MAX_FILE_BYTES = 50_000_000
_MAX_PATH = 4000
_NONE_GRANTED = "It needs a folder. Grant one in Settings."


class GrantedFolders:
    def __init__(self, data: DataFolder, folders: Folders, log: AuditLog, changes: Changes) -> None:
        self._granted = OwnSettings(data, "granted_folders", changes, Topic.TOOLS)
        self._ours = [Path(os.path.realpath(each)) for each in (folders.home, folders.keys, folders.models)]
        self._log = log

    def all(self, principal: Principal) -> list[Path]:
        return [Path(name) for name in self._granted.read(principal)]

    def missing(self, principal: Principal) -> str:
        return "" if self.all(principal) else _NONE_GRANTED

    def grant(self, principal: Principal, folder: Path) -> None:
        if not (real := Path(os.path.realpath(folder.expanduser()))).is_dir():
            raise NotFound(f"{folder} is not a folder.")
        if self.is_ours(real):
            raise InvalidInput("Stillroom's own folders cannot be granted.")
        with self._granted.changing(principal) as granted:
            granted[str(real)] = True
        self._log.note(principal, "setting", granted_folders=len(granted))

    def revoke(self, principal: Principal, folder: Path) -> None:
        with self._granted.changing(principal) as granted:
            if not (granted.pop(str(folder), None) or granted.pop(os.path.realpath(folder.expanduser()), None)):
                raise NotFound(f"{folder} has not been granted.")
        self._log.note(principal, "setting", granted_folders=len(granted))

    def resolve(self, principal: Principal, given: str | Path) -> Path:
        """Where it really leads, with links and `..` followed. It need not exist.

        A relative path is looked for in each granted folder, whose own name it may begin with.
        """
        if not (granted := self.all(principal)):
            raise AccessDenied(_NONE_GRANTED)
        if len(str(given)) > _MAX_PATH:
            raise InvalidInput(f"A path can have at most {_MAX_PATH:,} characters.")
        path = Path(os.path.expanduser(given))  # noqa: PTH111 - Path's own raises for an unknown user.
        places = [folder / path for folder in granted]
        named = [folder.parent / path for folder in granted if path.parts[:1] == (folder.name,)]
        spelt = [Path(unicodedata.normalize(form, str(each))) for each in (*places, *named) for form in ("NFC", "NFD")]
        existing = (each for each in (*places, *named, *spelt) if os.path.lexists(each))
        beside = (each for each in (*named, *places) if os.path.lexists(each.parent))
        place = next(itertools.chain(existing, beside, named, places))
        real = Path(os.path.realpath(place))
        if not any(real.is_relative_to(folder) for folder in granted) or self.is_ours(real):
            raise AccessDenied(
                f"Access denied: “{shorten(str(given), 120)}” is outside the folders that you have granted."
            )
        return real

    def folder(self, principal: Principal, given: str) -> Path:
        with explaining(given):
            if not (path := self.resolve(principal, given)).is_dir():
                raise NotFound(f"“{shorten(given, 120)}” is not a folder.")
        return path

    def is_ours(self, real: Path) -> bool:
        """Case is ignored, as some disks ignore it."""
        return any(Path(str(real).casefold()).is_relative_to(str(ours).casefold()) for ours in self._ours)

    def walk(self, folder: Path, depth: int) -> Iterator[tuple[Path, int]]:
        """Each entry and its depth, from 1, by name. No link is followed."""
        try:
            entries = sorted(folder.iterdir(), key=lambda entry: entry.name.casefold())
        except OSError:
            return
        for entry in (entry for entry in entries if not self.is_ours(entry)):
            yield entry, 1
            if depth > 1 and is_plain(entry, stat.S_IFDIR) and entry.name != ".git":
                yield from ((inner, level + 1) for inner, level in self.walk(entry, depth - 1))


def is_plain(path: Path, kind: int = stat.S_IFREG) -> bool:
    """Whether it is a file, or that other kind, and not a link to one."""
    try:
        return stat.S_IFMT(path.lstat().st_mode) == kind and Path(os.path.realpath(path)) == path
    except OSError:
        return False


def read_bytes(real: Path) -> bytes:
    """A pipe or a device would never end."""
    with explaining(real):
        size = real.lstat().st_size
        if not is_plain(real):
            raise InvalidInput(f"{shown(real)} is not a file.")
        if size > MAX_FILE_BYTES:
            raise InvalidInput(f"{shown(real)} is larger than {size_in_words(MAX_FILE_BYTES)}, which is the limit.")
        return real.read_bytes()


def shown(path: PurePath | str) -> str:
    return printable(str(path)).replace("\n", " ")


@contextmanager
def explaining(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        kind = NotFound if isinstance(error, FileNotFoundError) else InvalidInput
        raise kind(f"{shorten(str(path), 200)}: {error.strerror or error}.") from error

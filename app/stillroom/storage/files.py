"""Write a file whole or not at all, for its owner's eyes only."""

import itertools
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import BinaryIO

from stillroom.core.errors import InvalidInput

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^(?=(?:con|prn|aux|nul|com\d|lpt\d|\.*)(?:\.|$))', re.IGNORECASE)
_STEM_BYTES = 200


class FileExists(InvalidInput):
    """The user has to say that it is to be replaced."""


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:50]}.")  # Created with mode 0600.
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(Path(draft), path)
        _sync_folder(path.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with writing_whole(path) as file:
        file.write(text.encode())


@contextmanager
def explaining_writes(path: Path) -> Iterator[None]:
    """For a place that the user has chosen."""
    try:
        if any((folder / "library.db").exists() for folder in (path, path.resolve().parent)):
            raise InvalidInput(f"{path} is in Stillroom's data folder. Choose a place outside of it.")
        yield
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written: {error.strerror}.") from error


@contextmanager
def exporting(path: Path, *, replace: bool) -> Iterator[BinaryIO]:
    """Write a file where the user has said. One that is there stays, unless `replace` is given and all goes well."""
    with explaining_writes(path):
        if not replace and os.path.lexists(path):
            raise FileExists(f"{path} exists already.")
        with writing_whole(path) as file:
            yield file


def free_path(path: Path) -> Path:
    """With a number in its name, if the name is taken."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


def safe_name(name: str) -> str:
    """One that every system takes as the name of a plain, visible file in the folder."""
    safe = PurePath(_UNSAFE.sub("_", name))
    return safe.stem.encode()[:_STEM_BYTES].decode(errors="ignore") + safe.suffix[:12]


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another process reads the file, as a virus scanner does."""
    for pause in (0.01, 0.05, 0.2, 0.5) if os.name == "nt" else ():
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def _sync_folder(folder: Path) -> None:
    """Or a power cut could undo the renaming."""
    if os.name == "posix" and os.access(folder, os.R_OK):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)

"""The names of the files in a data folder."""

import itertools
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stillroom.core.paths import AGENTS
from stillroom.storage.database import StorageError

KEYS, SPARE_KEYS = "keys.json", "keys.spare.json"
LIBRARY, AUDIT_HEAD, LOCK = "library.db", "audit.head", "open.lock"
REPLACED = "replaced-"
"""Starts the name of a folder with a library that a restore has moved aside."""
DAMAGED = "damaged-"
"""Starts the name of a folder with a personal store that a mended one has taken the place of."""
LAST_GOOD = "last-good"
"""A folder that a restore brings: earlier copies of the personal stores that the backup could not vouch for."""
IN_USE = "in-use-"
"""Starts the name of a folder that each open `DataFolder` holds, for encrypted files that it is working on."""

LIBRARY_FILE = re.compile(
    r"keys(\.spare)?\.json|audit\.head|(library|personal-\w+)\.db(-wal|-shm|\.before-upgrade|\.checked|\.suspect)?"
)
LIBRARY_FOLDER = re.compile(rf"{AGENTS}(-[\w%.~-]+)?|{LAST_GOOD}")


def personal_name(store: str) -> str:
    return f"personal-{store}.db"


def log_of(database: Path) -> Path:
    """SQLite's write-ahead log. It exists while the database is open, and after a crash."""
    return Path(f"{database}-wal")


def holds_a_library(home: Path) -> bool:
    return (home / KEYS).exists() or any(home.glob("*.db"))


def library_parts(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if LIBRARY_FILE.fullmatch(p.name) or LIBRARY_FOLDER.fullmatch(p.name))


def dated_name(home: Path, prefix: str) -> str:
    """A name that nothing in `home` has yet."""
    names = (time.strftime(f"{prefix}%Y-%m-%d-%H%M%S-{number}") for number in itertools.count(1))
    return next(name for name in names if not (home / name).exists())


@contextmanager
def explaining_faults(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"{error.filename or home} cannot be used: {error.strerror}.") from error

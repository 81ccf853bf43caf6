"""Disk space: Stillroom stops adding before the disk is full, and holds some back for when others fill it."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from stillroom.core.errors import StillroomError
from stillroom.core.text import size_in_words

BALLAST = "ballast"
"""A file that only takes up room. A full disk gets that room, since even reading and deleting have to write."""
_MOST_RESERVE, _RESERVE_SHARE = 500_000_000, 0.1
_LEAST_BALLAST, _MOST_BALLAST, _BALLAST_SHARE = 2 << 20, 32 << 20, 0.05
_NEARLY_FULL = 1 << 20
_BLOCK = 1 << 16


class NoRoom(StillroomError):
    """What is stored can still be read, exported and deleted."""


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def has_room(folder: Path, size: int, reserve_share: float = 1.0) -> bool:
    """Whether `size` bytes can be written with that share of the reserve left."""
    disk = shutil.disk_usage(folder)
    return disk.free - size >= reserve_share * min(_MOST_RESERVE, disk.total * _RESERVE_SHARE)


def require_room(folder: Path, size: int, reserve_share: float = 1.0) -> None:
    if not has_room(folder, size, reserve_share):
        raise NoRoom(
            f"The disk that holds {folder} is nearly full ({size_in_words(free_bytes(folder))} free). "
            "Delete some documents or free some space, and try again."
        )


def drop_ballast_if_full(home: Path) -> None:
    with suppress(OSError):
        if free_bytes(home) < max(_NEARLY_FULL, (home / BALLAST).stat().st_size):
            (home / BALLAST).unlink()


def take_ballast(home: Path) -> None:
    """As much of it as fits. The bytes are random, so that a disk that compresses has to store them."""
    stored = sum(path.stat().st_size for path in home.glob("*.db"))
    wanted = int(min(_MOST_BALLAST, max(_LEAST_BALLAST, stored * _BALLAST_SHARE))) // _BLOCK * _BLOCK
    with suppress(OSError), (home / BALLAST).open("ab", buffering=0) as file:
        if file.tell() > wanted:
            file.truncate(wanted)
        while file.tell() < wanted:
            file.write(os.urandom(_BLOCK))

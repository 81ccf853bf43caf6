"""Damage files as disks do, and fill a disk."""

import os
import subprocess
from contextlib import closing, contextmanager, suppress

import pytest

from stillroom.storage.database import Database

PAGE = 4096


def flip(path, at, bit=0):
    with path.open("r+b") as file:
        file.seek(at)
        (byte,) = file.read(1)
        file.seek(at)
        file.write(bytes([byte ^ 1 << bit]))


def pages_of(path, key, table, kind="leaf"):
    """Where each of the table's pages of that kind begins in the file."""
    with closing(Database(path, key)) as database:
        rows = database.run("SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path", table, kind)
    return [(number - 1) * PAGE for (number,) in rows]


@contextmanager
def small_disk_at(folder, megabytes):
    folder.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if os.name != "posix" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("A full disk is tried on a tmpfs, which only root on Linux can mount")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, leaving=0):
    """As another program would. Return the file that takes the room."""
    with (filler := disk / "filler").open("ab", buffering=0) as file:
        with suppress(OSError):
            while True:
                file.write(bytes(1 << 16))
        file.truncate(max(0, file.tell() - leaving))
    return filler


@pytest.fixture
def small_disk(tmp_path):
    with small_disk_at(tmp_path / "disk", 40) as disk:
        yield disk

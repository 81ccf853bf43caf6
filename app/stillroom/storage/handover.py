"""The one place where a document lies on the disk in the clear: a private folder for another program to read from."""

import hashlib
import os
import re
import shutil
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

_LOCK = "in-use.lock"
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


class Handover:
    """It is emptied at exit, and what a crash leaves is emptied at the next start.

    It is not in the data folder, which people copy and synchronise.
    """

    def __init__(self, home: Path) -> None:
        self._prefix = f"stillroom-{hashlib.sha256(os.fsencode(home)).hexdigest()[:12]}-"
        self._held: tuple[Path, FileLock] | None = None
        self._creating = threading.Lock()
        for folder in Path(tempfile.gettempdir()).glob(f"{self._prefix}*"):
            if (folder / _LOCK).is_file() and not folder.is_symlink():
                with suppress(Timeout, OSError):
                    FileLock(folder / _LOCK, timeout=0).acquire().lock.release()
                    shutil.rmtree(folder)

    @property
    def folder(self) -> Path:
        """Created on first use, for this user alone."""
        with self._creating:
            if self._held is None or not self._held[0].exists():
                folder = Path(tempfile.mkdtemp(prefix=self._prefix))
                self._held = folder, FileLock(folder / _LOCK, thread_local=False)
                self._held[1].acquire()
            return self._held[0]

    def write(self, name: str, data: bytes) -> Path:
        safe = Path(_UNSAFE.sub("_", name))
        path = Path(tempfile.mkdtemp(dir=self.folder), safe.stem[:60] + safe.suffix)
        path.write_bytes(data)
        return path

    def close(self) -> None:
        if self._held:
            self._held[1].release()
            shutil.rmtree(self._held[0], ignore_errors=True)

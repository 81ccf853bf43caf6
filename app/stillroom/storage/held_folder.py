"""A private folder that lasts as long as its process. What a crash leaves is removed at the next start."""

import shutil
import stat
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

_LOCK = "in-use.lock"


def sweep(parent: Path, prefix: str) -> list[Path]:
    """Remove the folders that nobody holds, and return the others."""
    held = []
    for folder in parent.glob(f"{prefix}*"):
        if (folder / _LOCK).is_file() and not folder.is_symlink():
            with suppress(OSError):
                try:
                    FileLock(folder / _LOCK, timeout=0).acquire().lock.release()
                except Timeout:
                    held.append(folder)
                else:
                    _remove(folder)
    return held


class HeldFolder:
    def __init__(self, parent: Path, prefix: str) -> None:
        self._parent = parent
        self._prefix = prefix
        self._held: tuple[Path, FileLock] | None = None
        self._creating = threading.Lock()
        sweep(parent, prefix)

    def hold(self) -> Path:
        """It is created on first use, for this user alone."""
        with self._creating:
            if self._held is None or not self._held[0].exists():
                folder = Path(tempfile.mkdtemp(dir=self._parent, prefix=self._prefix))
                self._held = folder, FileLock(folder / _LOCK, thread_local=False)
                self._held[1].acquire()
            return self._held[0]

    def close(self) -> None:
        if self._held:
            self._held[1].release()
            with suppress(OSError):
                _remove(self._held[0])


def _remove(folder: Path) -> None:
    """The lock goes last. If another program still holds a file, the lock stays, and a later sweep tries again."""
    for path in folder.rglob("*"):
        if path.is_file() and not path.is_symlink() and path != folder / _LOCK:
            with suppress(OSError):
                path.chmod(stat.S_IRUSR | stat.S_IWUSR)  # Windows does not delete a read-only file.
                path.unlink()
    if any(path.is_file() and path != folder / _LOCK for path in folder.rglob("*")):
        (folder / _LOCK).touch()
    else:
        shutil.rmtree(folder)

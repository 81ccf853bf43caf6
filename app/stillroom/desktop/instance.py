"""One window for each data folder. A second start leaves it a note, with the files that it was given."""

import json
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stillroom.core.errors import StillroomError
from stillroom.storage.files import write_private

PATIENCE_SECONDS = 15
_NOTES = "window-note-*"


class Instance:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._lock = FileLock(home / "window.lock")

    def claim_or_hand_over(self, files: Sequence[Path]) -> bool:
        """Whether this process is to show the window. It is, if the other one ends without having taken the note."""
        try:
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            return self._claim(0) or not self._hand_over(files)
        except OSError:  # The window will say what is wrong with the folder.
            return True

    def notes(self) -> Iterator[list[Path]]:
        """Each is removed, which tells its writer that it has arrived."""
        for note in self._home.glob(_NOTES):
            with suppress(OSError, ValueError):
                text = note.read_text(encoding="utf-8")
                note.unlink()
                yield [Path(name) for name in json.loads(text)]

    def close(self) -> None:
        self._lock.release()

    def _hand_over(self, files: Sequence[Path]) -> bool:
        note, deadline = self._home / _NOTES.replace("*", uuid.uuid4().hex), time.monotonic() + PATIENCE_SECONDS
        write_private(note, json.dumps([str(path.absolute()) for path in files]))
        try:
            while note.exists():
                if self._claim(0.05):
                    return False
                if time.monotonic() > deadline:
                    raise StillroomError("Stillroom is open already, and its window does not answer.")
            return True
        finally:
            note.unlink(missing_ok=True)

    def _claim(self, seconds: float) -> bool:
        try:
            self._lock.acquire(seconds)
        except Timeout:
            return False
        return True

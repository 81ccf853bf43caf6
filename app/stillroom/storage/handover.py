"""The one place where a document lies on the disk in the clear: a private folder for another program to read from."""

import hashlib
import os
import stat
import tempfile
from pathlib import Path

from stillroom.storage.files import safe_name
from stillroom.storage.held_folder import HeldFolder


class Handover(HeldFolder):
    """It is not in the data folder, which people copy and synchronise."""

    def __init__(self, home: Path) -> None:
        digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:12]
        super().__init__(Path(tempfile.gettempdir()), f"stillroom-{digest}-")

    def write(self, name: str, data: bytes) -> Path:
        """Read-only, so that the other program asks where to save any edits. This copy will be deleted."""
        path = Path(tempfile.mkdtemp(dir=self.hold()), safe_name(name))
        path.write_bytes(data)
        path.chmod(stat.S_IRUSR)
        return path

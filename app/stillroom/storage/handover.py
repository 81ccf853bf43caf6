"""The one place where a document lies on the disk in the clear: a private folder for another program to read from."""

import hashlib
import os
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
        path = Path(tempfile.mkdtemp(dir=self.hold()), safe_name(name))
        path.write_bytes(data)
        return path

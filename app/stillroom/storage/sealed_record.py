"""A small JSON object in an encrypted file of its own."""

import json
from pathlib import Path
from typing import Any

from filelock import FileLock

from stillroom.storage.files import write_private
from stillroom.storage.sealing import seal, unseal


class SealedRecord:
    def __init__(self, path: Path, key: bytes) -> None:
        self.path = path
        self.lock = FileLock(f"{path}.lock")
        self._key = key

    def read(self) -> dict[str, Any] | None:
        """None if it is missing, or has been altered."""
        try:
            plain = unseal(self.path.read_text(encoding="ascii", errors="replace"), self._key)
        except FileNotFoundError:
            return None
        return json.loads(plain) if plain else None

    def write(self, record: dict[str, Any]) -> None:
        write_private(self.path, seal(json.dumps(record).encode(), self._key))

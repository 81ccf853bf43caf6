"""The secret that opens a library on this machine: in the OS keyring, or else in a private file."""

import json
from pathlib import Path

from stillroom.storage.files import write_private
from stillroom.storage.os_keyring import forget, recall, remember
from stillroom.storage.sealing import new_stretching, seal, stretch, unseal


class DeviceKey:
    def __init__(self, folder: Path, id: str) -> None:
        self._id = id
        self._file = folder / f"{id}.key"
        self._locked = folder / f"{id}.locked"

    @property
    def file(self) -> Path | None:
        """Where the key is when no keyring holds it."""
        return self._file if self._file.exists() else None

    @property
    def is_locked(self) -> bool:
        return self._locked.exists()

    def read(self, password: str = "") -> bytes | None:
        try:
            if self.is_locked:
                how = json.loads(self._locked.read_bytes())
                return unseal(how["key"], stretch(password, how))
            text = self._file.read_text(encoding="ascii") if self.file else recall(self._id)
            return bytes.fromhex(text) if text else None
        except ValueError:
            return None

    def write(self, key: bytes) -> None:
        if remember(self._id, key.hex()):
            self._file.unlink(missing_ok=True)
        else:
            write_private(self._file, key.hex())

    def lock(self, password: str) -> None:
        """Copies of the data folder may depend on it, so it is not destroyed. They open to the password from now on."""
        if not self.is_locked and (key := self.read()):
            how = new_stretching()
            write_private(self._locked, json.dumps(how | {"key": seal(key, stretch(password, how))}))
        if self.file:
            self._file.unlink()
        else:
            forget(self._id)

"""The secret that opens a library on this machine: in the OS keyring, or else in a private file."""

from pathlib import Path

from stillroom.storage.files import write_private
from stillroom.storage.os_keyring import forget, recall, remember


class DeviceKey:
    def __init__(self, folder: Path, id: str) -> None:
        self._id = id
        self._file = folder / f"{id}.key"

    @property
    def file(self) -> Path | None:
        """Where the key is when no keyring holds it."""
        return self._file if self._file.exists() else None

    def read(self) -> bytes | None:
        try:
            text = self._file.read_text(encoding="ascii") if self.file else recall(self._id)
            return bytes.fromhex(text) if text else None
        except ValueError:
            return None

    def write(self, key: bytes) -> None:
        if remember(self._id, key.hex()):
            self._file.unlink(missing_ok=True)
        else:
            write_private(self._file, key.hex())

    def destroy(self) -> None:
        if self.file:
            self._file.unlink()
        else:
            forget(self._id)

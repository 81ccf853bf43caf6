"""Large values that can be made again, in encrypted files. The least recently used go when there are too many."""

import hmac
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from stillroom.storage.room import has_room

MOST_BYTES = 1_500_000_000
_NONCE_BYTES, _TAG_BYTES = 12, 16
_PIECE_BYTES = 1 << 20


@dataclass(frozen=True)
class Cache:
    """A file that is missing, damaged or cannot be written is only a miss.

    A value is encrypted and decrypted piece by piece, so that it is in memory only once.
    """

    folder: Path
    key: bytes = field(repr=False)

    def get(self, name: bytes) -> bytearray | None:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

        path = self._path(name)
        with suppress(OSError, InvalidTag, ValueError), path.open("rb") as file:
            path.touch()
            value = bytearray(path.stat().st_size - _NONCE_BYTES - _TAG_BYTES)
            cipher = Cipher(algorithms.AES(self.key), modes.GCM(file.read(_NONCE_BYTES))).decryptor()
            cipher.authenticate_additional_data(path.name.encode())
            for at in range(0, len(value), _PIECE_BYTES):
                value[at : at + _PIECE_BYTES] = cipher.update(file.read(min(_PIECE_BYTES, len(value) - at)))
            cipher.finalize_with_tag(file.read())
            return value
        return None

    def size(self, name: bytes) -> int:
        """0 if it is not there."""
        with suppress(OSError):
            return self._path(name).stat().st_size
        return 0

    def put(self, name: bytes, value: bytes | bytearray) -> None:
        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

        path, nonce = self._path(name), os.urandom(_NONCE_BYTES)
        unfinished = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            if len(value) > MOST_BYTES or not has_room(self.folder, len(value)):
                return
            self._make_room(len(value))
            cipher = Cipher(algorithms.AES(self.key), modes.GCM(nonce)).encryptor()
            cipher.authenticate_additional_data(path.name.encode())
            try:
                with unfinished.open("wb") as file:
                    file.write(nonce)
                    for at in range(0, len(value), _PIECE_BYTES):
                        file.write(cipher.update(value[at : at + _PIECE_BYTES]))
                    file.write(cipher.finalize() + cipher.tag)
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)

    def _make_room(self, used: int) -> None:
        for path in sorted(self.folder.iterdir(), key=lambda path: path.stat().st_mtime, reverse=True):
            if (used := used + path.stat().st_size) > MOST_BYTES:
                path.unlink()

    def _path(self, name: bytes) -> Path:
        return self.folder / hmac.digest(self.key, name, "sha256").hex()

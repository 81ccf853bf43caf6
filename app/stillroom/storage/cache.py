"""Large values that can be made again, in encrypted files. The least recently used go when there are too many."""

import hmac
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

MOST_BYTES = 1_500_000_000
_NONCE_BYTES = 12


@dataclass(frozen=True)
class Cache:
    """A file that is missing, damaged or cannot be written is only a miss."""

    folder: Path
    key: bytes = field(repr=False)

    def get(self, name: bytes) -> bytes | None:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        path = self._path(name)
        with suppress(OSError, InvalidTag, ValueError), path.open("rb", buffering=0) as file:
            path.touch()
            return AESGCM(self.key).decrypt(file.read(_NONCE_BYTES), file.read(), path.name.encode())
        return None

    def put(self, name: bytes, value: bytes | bytearray) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        if len(value) > MOST_BYTES:
            return
        path, nonce = self._path(name), os.urandom(_NONCE_BYTES)
        unfinished = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._make_room(len(value))
            try:
                with unfinished.open("wb") as file:
                    file.writelines([nonce, AESGCM(self.key).encrypt(nonce, value, path.name.encode())])
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)

    def _make_room(self, used: int) -> None:
        for path in sorted(self.folder.iterdir(), key=lambda path: path.stat().st_mtime, reverse=True):
            if (used := used + path.stat().st_size) > MOST_BYTES:
                path.unlink()

    def _path(self, name: bytes) -> Path:
        return self.folder / hmac.digest(self.key, name, "sha256").hex()

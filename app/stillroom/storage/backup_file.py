"""The encryption of a backup: a header in the clear, and then parts that are sealed under a passphrase.

Each part's nonce holds its number and whether it is the last, so that none can be moved, dropped or added unnoticed.
"""

import io
import json
from typing import Any, BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from stillroom.core.errors import InvalidInput
from stillroom.storage.sealing import new_stretching, stretch

MAGIC = b"Stillroom backup\n"
FORMAT = 1
_PART_BYTES = 1 << 20
_TAG_BYTES = 16
_DAMAGED = "The backup is damaged, or has been cut short."


class _Parts:
    def __init__(self, header: bytes, passphrase: str) -> None:
        self._header = header
        self._cipher = AESGCM(stretch(passphrase, json.loads(header)))
        self.count = 0

    def seal(self, plain: bytes | bytearray) -> bytes:
        return self._cipher.encrypt(self._nonce(len(plain)), plain, self._header)

    def unseal(self, sealed: bytes) -> bytes:
        return self._cipher.decrypt(self._nonce(len(sealed) - _TAG_BYTES), sealed, self._header)

    def _nonce(self, size: int) -> bytes:
        """The last part is the only one that is not full. It may be empty."""
        self.count += 1
        return self.count.to_bytes(11) + bytes([size < _PART_BYTES])


class Sealer(io.RawIOBase):
    def __init__(self, file: BinaryIO, passphrase: str) -> None:
        header = json.dumps({"format": FORMAT, **new_stretching()}).encode() + b"\n"
        self._file = file
        self._parts = _Parts(header, passphrase)
        self._waiting = bytearray()
        file.write(MAGIC + header)

    def write(self, data: Any) -> int:
        self._waiting += data
        while len(self._waiting) >= _PART_BYTES:
            self._file.write(self._parts.seal(self._waiting[:_PART_BYTES]))
            del self._waiting[:_PART_BYTES]
        return len(data)

    def finish(self) -> None:
        self._file.write(self._parts.seal(self._waiting))


class Unsealer(io.RawIOBase):
    def __init__(self, file: BinaryIO, passphrase: str) -> None:
        if file.read(len(MAGIC)) != MAGIC:
            raise InvalidInput("That file is not a Stillroom backup.")
        try:
            if json.loads(header := file.readline(1000))["format"] > FORMAT:
                raise InvalidInput("That backup was written by a newer Stillroom. Update Stillroom to restore it.")
            self._parts = _Parts(header, passphrase)
        except (ValueError, KeyError, TypeError) as error:
            raise InvalidInput(_DAMAGED) from error
        self._file = file
        self._part = self._next_part()

    def readinto(self, buffer: Any) -> int:
        if self._part.tell() == _PART_BYTES:
            self._part = self._next_part()
        return self._part.readinto(buffer)

    def _next_part(self) -> io.BytesIO:
        try:
            return io.BytesIO(self._parts.unseal(self._file.read(_PART_BYTES + _TAG_BYTES)))
        except InvalidTag:
            first = self._parts.count == 1
            raise InvalidInput("The passphrase is wrong, or the backup is damaged." if first else _DAMAGED) from None

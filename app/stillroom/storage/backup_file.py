"""The encryption of a backup: a header in the clear, and then parts that are sealed under a passphrase.

Each part's nonce holds its number and whether it is the last, so that none can be moved, dropped or added unnoticed.
"""

import hmac
import io
import json
import tarfile
from collections.abc import Generator
from typing import IO, Any, BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from stillroom.core.errors import InvalidInput
from stillroom.storage.sealing import new_stretching, stretch

MAGIC = b"Stillroom backup\n"
FORMAT = 2
MAKER = "maker.json"
"""The first member: who made the backup, their keys, and the personal stores that it cannot vouch for."""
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
    def __init__(self, file: BinaryIO, passphrase: str, library_key: bytes) -> None:
        how = new_stretching()
        header = json.dumps({"format": FORMAT, **how, "library": _mark(library_key, how["salt"])}).encode() + b"\n"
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
        header = _header(file)
        try:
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


def members(file: BinaryIO, passphrase: str) -> Generator[tuple[str, IO[bytes]], None, None]:
    """The name and the content of each file in a backup. It raises if the backup turns out not to be whole."""
    plain = Unsealer(file, passphrase)
    with tarfile.open(fileobj=plain, mode="r|", bufsize=1 << 20) as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content
    plain.readall()  # Only the last part shows that it was the last.


def is_marked_for(file: BinaryIO, library_key: bytes) -> bool | None:
    """Whether it is a backup of that library. None if it is of format 1, which does not say."""
    header = json.loads(_header(file))
    return header["library"] == _mark(library_key, str(header.get("salt"))) if "library" in header else None


def _mark(library_key: bytes, salt: str) -> str:
    """Without the key, two backups cannot be told to be of the same library."""
    return hmac.digest(library_key, f"stillroom backup {salt}".encode(), "sha256").hex()


def _header(file: BinaryIO) -> bytes:
    if file.read(len(MAGIC)) != MAGIC:
        raise InvalidInput("That file is not a Stillroom backup.")
    try:
        if json.loads(header := file.readline(1000))["format"] > FORMAT:
            raise InvalidInput("That backup was written by a newer Stillroom. Update Stillroom to restore it.")
    except (ValueError, KeyError, TypeError) as error:
        raise InvalidInput(_DAMAGED) from error
    return header

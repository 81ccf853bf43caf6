"""Check the pages of an encrypted database file. SQLite cannot be asked, since it stops at the first bad one."""

from pathlib import Path

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms
from cryptography.hazmat.primitives.poly1305 import Poly1305

_PAGE_BYTES, _NONCE_BYTES, _TAG_BYTES = 4096, 16, 16


def damaged_pages(path: Path, key: bytes) -> set[int]:
    """Their numbers, from 1. What is in the write-ahead log is not looked at."""
    with path.open("rb") as file:
        pages = enumerate(iter(lambda: file.read(_PAGE_BYTES), b""), 1)
        return {number for number, page in pages if not _is_whole(page, number, key)}


def _is_whole(page: bytes, number: int, key: bytes) -> bool:
    """A page ends in a nonce and a Poly1305 tag. The tag's key is the start of ChaCha20's stream for that nonce."""
    if len(page) != _PAGE_BYTES:
        return False
    nonce = page[-_TAG_BYTES - _NONCE_BYTES : -_TAG_BYTES]
    counter = (int.from_bytes(nonce[12:], "little") ^ number).to_bytes(4, "little")
    tag_key = Cipher(algorithms.ChaCha20(key, counter + nonce[:12]), None).encryptor().update(bytes(32))
    return Poly1305.generate_tag(tag_key, page[:-_TAG_BYTES]) == page[-_TAG_BYTES:]

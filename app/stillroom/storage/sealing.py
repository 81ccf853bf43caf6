"""Seal a few bytes under a random secret, or under a password."""

import secrets
import unicodedata
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from stillroom.core.errors import InvalidInput

KEY_BYTES = 32
PASSWORD_LENGTHS = range(8, 1025)
COST = {"iterations": 3, "lanes": 4, "memory_cost": 1 << 16}
"""RFC 9106's choice for machines with little memory: 64 MiB."""
_MOST_WORK = 1 << 22
_NONCE_BYTES = 12

Stretching = dict[str, Any]
"""Argon2id's salt and costs. They are stored, so that a later version can raise the costs."""


def seal(plain: bytes, secret: bytes) -> str:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return (nonce + _cipher(secret).encrypt(nonce, plain, None)).hex()


def unseal(sealed: str, secret: bytes) -> bytes | None:
    try:
        data = bytes.fromhex(sealed)
        return _cipher(secret).decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None)
    except (InvalidTag, ValueError):
        return None


def new_stretching() -> Stretching:
    return {"salt": secrets.token_hex(16), **COST}


def stretch(password: str, how: Stretching) -> bytes:
    """The secret that a password stands for. Raises `ValueError` if `how` is damaged."""
    costs: dict[str, Any] = {name: int(how[name]) for name in COST}
    if min(costs.values()) < 1 or costs["iterations"] * costs["memory_cost"] > _MOST_WORK:
        raise ValueError("Its costs are out of range")
    typed = unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")  # Keyboards differ in accents.
    return Argon2id(salt=bytes.fromhex(how["salt"]), length=KEY_BYTES, **costs).derive(typed)


def check_password(password: str, kind: str = "password") -> None:
    if len(password) not in PASSWORD_LENGTHS:
        raise InvalidInput(f"A {kind} must have from {PASSWORD_LENGTHS[0]} to {PASSWORD_LENGTHS[-1]:,} characters.")


def _cipher(secret: bytes) -> AESGCM:
    return AESGCM(HKDF(hashes.SHA256(), KEY_BYTES, salt=None, info=b"stillroom key slot").derive(secret))

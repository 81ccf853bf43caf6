"""The databases' keys, kept in `keys.json`, sealed once for each way of unlocking them."""

import base64
import json
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from stillroom.core.errors import StillroomError
from stillroom.core.paths import Folders
from stillroom.storage.database import StorageError
from stillroom.storage.device_key import DeviceKey
from stillroom.storage.files import write_private
from stillroom.storage.migrations import NewerFormat

FORMAT = 1
_KEY_BYTES = 32
_NONCE_BYTES = 12
_RECOVERY_BYTES = 20


class Locked(StillroomError):
    """This machine does not have the key, or the recovery key is wrong."""


@dataclass(frozen=True)
class Keys:
    library: bytes = field(repr=False)
    personal: bytes = field(repr=False)


@dataclass(frozen=True)
class KeyStatus:
    file: Path | None
    """Set when no keyring could hold the key."""
    has_recovery_key: bool

    @property
    def description(self) -> str:
        if self.file:
            return f"No system keyring was available, so the key is in a file that only you can read: {self.file}"
        return "The key is in the system keyring."


class KeyFile:
    """One user's slots in `keys.json`. A caller that writes holds the data folder's lock."""

    def __init__(self, folders: Folders, user: str) -> None:
        self.path = folders.home / "keys.json"
        self._folders = folders
        self._user = user

    def create(self) -> Keys:
        keys = Keys(secrets.token_bytes(_KEY_BYTES), secrets.token_bytes(_KEY_BYTES))
        self._trust_this_device({"format": FORMAT, "id": secrets.token_hex(16), "slots": {self._user: {}}}, keys)
        return keys

    def unlock(self) -> Keys:
        record = self._read()
        slots = record["slots"][self._user]
        secret = self._device(record).read()
        if secret and (keys := _unseal(slots["device"], secret)):
            return keys
        remedy = (
            "Unlock the system keyring and start again, or open the library with your recovery key."
            if "recovery" in slots
            else "No recovery key was made, so it opens only where it was created, with that keyring unlocked."
        )
        raise Locked(f"This computer does not have the key to the library in {self._folders.home}. {remedy}")

    def recover(self, recovery_key: str) -> Keys:
        """Unlock with the recovery key, and remember the library on this machine."""
        record = self._read()
        sealed = record["slots"][self._user].get("recovery")
        if not sealed:
            raise Locked("No recovery key was ever made for this library.")
        keys = _unseal(sealed, _parse_recovery_key(recovery_key))
        if not keys:
            raise Locked("That is not this library's recovery key. Check it for typing mistakes.")
        self._trust_this_device(record, keys)
        return keys

    def new_recovery_key(self, keys: Keys) -> str:
        """The previous one stops working."""
        record = self._read()
        secret = secrets.token_bytes(_RECOVERY_BYTES)
        record["slots"][self._user]["recovery"] = _seal(keys, secret)
        write_private(self.path, json.dumps(record))
        return "-".join(re.findall("....", base64.b32encode(secret).decode()))

    def status(self) -> KeyStatus:
        record = self._read()
        return KeyStatus(self._device(record).file, "recovery" in record["slots"][self._user])

    def _device(self, record: dict[str, Any]) -> DeviceKey:
        return DeviceKey(self._folders.keys, record["id"])

    def _trust_this_device(self, record: dict[str, Any], keys: Keys) -> None:
        # A new id, so that another copy of the folder on this machine keeps its own key.
        record["id"] = secrets.token_hex(16)
        secret = secrets.token_bytes(_KEY_BYTES)
        self._device(record).write(secret)
        record["slots"][self._user]["device"] = _seal(keys, secret)
        write_private(self.path, json.dumps(record))

    def _read(self) -> dict[str, Any]:
        try:
            record: dict[str, Any] = json.loads(self.path.read_bytes())
            if record["format"] > FORMAT:
                raise NewerFormat(self.path, record["format"], FORMAT)
            bytes.fromhex(record["id"] + record["slots"][self._user]["device"])
        except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
            raise StorageError(
                f"{self.path} is missing or damaged, and the library cannot be opened without it. Put back a copy."
            ) from error
        return record


def _cipher(secret: bytes) -> AESGCM:
    return AESGCM(HKDF(hashes.SHA256(), _KEY_BYTES, salt=None, info=b"stillroom key slot").derive(secret))


def _seal(keys: Keys, secret: bytes) -> str:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return (nonce + _cipher(secret).encrypt(nonce, keys.library + keys.personal, None)).hex()


def _unseal(sealed: str, secret: bytes) -> Keys | None:
    try:
        data = bytes.fromhex(sealed)
        plain = _cipher(secret).decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None)
    except (InvalidTag, ValueError):
        return None
    return Keys(plain[:_KEY_BYTES], plain[_KEY_BYTES:])


def _parse_recovery_key(text: str) -> bytes:
    """Forgive spacing, letter case, and the digits that look like letters."""
    letters = re.sub(r"[\W_]", "", text).upper().translate(str.maketrans("018", "OIB"))
    if not re.fullmatch("[A-Z2-7]{32}", letters):
        raise Locked("A recovery key is eight groups of four letters and digits. Check it for typing mistakes.")
    return base64.b32decode(letters)

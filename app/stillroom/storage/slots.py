"""One account's keys, sealed once for each way of unlocking them: this computer, a password, a recovery key."""

import base64
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stillroom.core.paths import Folders
from stillroom.storage.device_key import DeviceKey
from stillroom.storage.sealing import KEY_BYTES, check_password, new_stretching, seal, stretch, unseal

_RECOVERY_BYTES = 20


@dataclass(frozen=True)
class Keys:
    library: bytes = field(repr=False)
    personal: bytes = field(repr=False)
    """Empty in what an admin seals for someone else."""

    def __bytes__(self) -> bytes:
        return self.library + self.personal


@dataclass
class Slots:
    store: str | None = None
    """Names the personal store's file. None until the user has chosen a password of their own."""
    device: dict[str, str] | None = None
    """With the data folder that its key was made for, which tells that one from its copies."""
    password: dict[str, Any] | None = None
    recovery: str | None = None

    def device_key(self, folder: Path) -> DeviceKey | None:
        return DeviceKey(folder, self.device["id"]) if self.device else None

    def has_own_device_key(self, folders: Folders) -> bool:
        """Whether it was made for this data folder, and is still there."""
        return bool(self.device and self.device.get("home") == str(folders.home) and self.open_by_device(folders.keys))

    def trust_device(self, keys: Keys, folders: Folders) -> None:
        # A new id, so that another copy of the data folder on this machine keeps its own key.
        id, secret = secrets.token_hex(16), secrets.token_bytes(KEY_BYTES)
        DeviceKey(folders.keys, id).write(secret)
        self.device, self.password = {"id": id, "keys": seal(bytes(keys), secret), "home": str(folders.home)}, None

    def set_password(self, keys: Keys, password: str) -> None:
        check_password(password)
        how = new_stretching()
        self.device, self.password = None, how | {"keys": seal(bytes(keys), stretch(password, how))}

    def new_recovery_key(self, keys: Keys) -> str:
        secret = secrets.token_bytes(_RECOVERY_BYTES)
        self.recovery = seal(bytes(keys), secret)
        return "-".join(re.findall("....", base64.b32encode(secret).decode()))

    def open_by_device(self, folder: Path, password: str = "") -> Keys | None:
        """The password is for a key that has been locked since."""
        secret = key.read(password) if (key := self.device_key(folder)) else None
        return _opened(self.device["keys"], secret) if self.device and secret else None

    def open_by_password(self, password: str) -> Keys | None:
        return _opened(self.password["keys"], stretch(password, self.password)) if self.password else None

    def open_by_recovery_key(self, text: str) -> Keys | None:
        """Forgives spacing, letter case, and the digits that look like letters."""
        letters = re.sub(r"[\W_]", "", text).upper().translate(str.maketrans("018", "OIB"))
        if self.recovery and re.fullmatch("[A-Z2-7]{32}", letters):
            return _opened(self.recovery, base64.b32decode(letters))
        return None


def _opened(sealed: str, secret: bytes) -> Keys | None:
    plain = unseal(sealed, secret)
    return Keys(plain[:KEY_BYTES], plain[KEY_BYTES:]) if plain else None

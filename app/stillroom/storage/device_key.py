"""The secret that opens a library on this machine: in the OS keyring, or else in a private file."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from stillroom.storage.files import write_private

SERVICE = "Stillroom"
KEYRING_SECONDS = 60.0
"""A locked keyring asks for its password, and may never answer."""

T = TypeVar("T")


class DeviceKey:
    def __init__(self, folder: Path, library_id: str) -> None:
        self._library_id = library_id
        self._file = folder / f"{library_id}.key"

    @property
    def file(self) -> Path | None:
        """Where the key is when no keyring holds it."""
        return self._file if self._file.exists() else None

    def read(self) -> bytes | None:
        try:
            text = self._file.read_text(encoding="ascii") if self.file else _ask_keyring(self._fetch)
            return bytes.fromhex(text) if text else None
        except ValueError:
            return None

    def write(self, key: bytes) -> None:
        if _ask_keyring(lambda: self._store(key.hex())) == key.hex():
            self._file.unlink(missing_ok=True)
        else:
            write_private(self._file, key.hex())

    def _fetch(self) -> str | None:
        import keyring

        return keyring.get_password(SERVICE, self._library_id)

    def _store(self, text: str) -> str | None:
        """Return what the keyring holds afterwards: some accept a secret and drop it."""
        import keyring

        keyring.set_password(SERVICE, self._library_id, text)
        return self._fetch()


def _ask_keyring(request: Callable[[], T]) -> T | None:
    """None if there is no keyring, or it refuses, or it stays silent."""
    answer: Future[T | None] = Future()

    def ask() -> None:
        try:
            answer.set_result(request())
        except Exception:  # Each back end raises errors of its own.
            answer.set_result(None)

    threading.Thread(target=ask, name="stillroom-keyring", daemon=True).start()
    try:
        return answer.result(KEYRING_SECONDS)
    except TimeoutError:
        return None

"""The operating system's keyring, which may be missing, locked or silent."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

SERVICE = "Stillroom"
_PROBE = "probe"
KEYRING_SECONDS = 60.0
"""A locked keyring asks for its password, and may never answer."""


def recall(name: str) -> str | None:
    return _ask(lambda keyring: keyring.get_password(SERVICE, name))


def remember(name: str, secret: str) -> bool:
    """Whether the keyring holds it afterwards: some accept a secret and drop it."""

    def store(keyring: Any) -> Any:
        keyring.set_password(SERVICE, name, secret)
        return keyring.get_password(SERVICE, name)

    return _ask(store) == secret


def has_keyring() -> bool:
    """Whether one takes a secret and gives it back."""
    if works := remember(_PROBE, _PROBE):
        forget(_PROBE)
    return works


def forget(name: str) -> None:
    _ask(lambda keyring: keyring.delete_password(SERVICE, name))


def _ask(request: Callable[[Any], str | None]) -> str | None:
    """None if there is no keyring, or it refuses, or it stays silent."""
    answer: Future[str | None] = Future()

    def ask() -> None:
        try:
            import keyring

            answer.set_result(request(keyring))
        except Exception:  # Each back end raises errors of its own.
            answer.set_result(None)

    threading.Thread(target=ask, name="stillroom-keyring", daemon=True).start()
    try:
        return answer.result(KEYRING_SECONDS)
    except TimeoutError:
        return None

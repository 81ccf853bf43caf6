"""A user's keys for outside services: in the OS keyring, or without one, in their encrypted personal store."""

from secrets import token_hex

from stillroom.storage.os_keyring import forget, recall, remember
from stillroom.storage.settings import Settings


class Secrets:
    """For each, the store holds either the name of its entry in the keyring, or its value."""

    def __init__(self, personal: Settings) -> None:
        self._personal = personal

    def has(self, name: str) -> bool:
        return bool(self._stored(name))

    def get(self, name: str) -> str | None:
        stored = self._stored(name)
        return recall(stored["entry"]) if "entry" in stored else stored.get("value")

    def set(self, name: str, secret: str) -> None:
        """An empty one removes it."""
        old, entry, stored = self._stored(name), f"{name}-{token_hex(8)}", {}
        if secret:
            stored = {"entry": entry} if remember(entry, secret) else {"value": secret}
        self._personal.set(f"secret/{name}", stored)
        if "entry" in old:
            forget(old["entry"])

    def _stored(self, name: str) -> dict[str, str]:
        return dict(self._personal.get(f"secret/{name}", {}))

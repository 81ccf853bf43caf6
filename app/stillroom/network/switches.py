"""What a library lets out. Each is read afresh, so a change holds at once, and in every process."""

from collections.abc import Iterable
from typing import Any

from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied
from stillroom.core.principal import Principal, Role
from stillroom.network.addresses import host_of, literal_addresses
from stillroom.storage.settings import Settings


class Switches:
    def __init__(self, settings: Settings, changes: Changes) -> None:
        self._settings = settings
        self._changes = changes
        self._held = False

    @property
    def vault_mode(self) -> bool:
        return self._held or bool(self._settings.get("vault_mode", False))

    @property
    def web_tools(self) -> bool:
        return bool(self._settings.get("web_tools", True))

    @property
    def private_hosts(self) -> list[str]:
        """Those that `read_url` may open although their address is private."""
        return list(self._settings.get("private_hosts", []))

    def hold_vault_mode(self) -> None:
        """Turn it on for this process alone."""
        self._held = True

    def set_vault_mode(self, principal: Principal, on: bool) -> None:
        self._set(principal, "vault_mode", on)

    def set_web_tools(self, principal: Principal, on: bool) -> None:
        self._set(principal, "web_tools", on)

    def set_private_hosts(self, principal: Principal, hosts: Iterable[str]) -> None:
        """Each is a host's name or address, or a URL on it."""
        names = (literal_addresses(host) or [host_of(host if "://" in host else f"http://{host}")] for host in hosts)
        self._set(principal, "private_hosts", sorted({name for (name,) in names}))

    def _set(self, principal: Principal, name: str, value: Any) -> None:
        if principal.role is not Role.ADMIN:
            raise AccessDenied("Access denied: only an admin can do that.")
        self._settings.set(name, value)
        self._changes.publish(Topic.PRIVACY)

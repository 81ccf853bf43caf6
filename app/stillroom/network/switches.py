"""What a user and their organisation let out. Each is read afresh, so a change holds at once, and in every process."""

from collections.abc import Iterable
from typing import Any

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, VaultModeOn
from stillroom.core.principal import Principal
from stillroom.core.text import on_or_off
from stillroom.network.addresses import host_of, literal_addresses
from stillroom.storage.database import Database
from stillroom.storage.settings import Settings

_VAULT_MODE = "Vault Mode"


class Switches:
    def __init__(self, library: Database, rules: Rules, log: AuditLog, changes: Changes) -> None:
        self._library = library
        self._rules = rules
        self._log = log
        self._changes = changes
        self._held = False

    def vault_mode(self, principal: Principal) -> bool:
        own = "SELECT vault_mode FROM users WHERE name = ?"
        return self._held or self.forced(principal) or bool(self._library.value(own, principal.user))

    def require_open(self, principal: Principal) -> None:
        self._rules.require_active(principal)
        if self.vault_mode(principal):
            raise VaultModeOn

    def forced(self, principal: Principal) -> bool:
        """Whether an admin has turned Vault Mode on for the whole organisation."""
        return bool(self._of(principal).get("vault_mode", False))

    def web_tools(self, principal: Principal) -> bool:
        return bool(self._of(principal).get("web_tools", True))

    def tools_off(self, principal: Principal) -> list[str]:
        return list(self._of(principal).get("tools_off", []))

    def private_hosts(self, principal: Principal) -> list[str]:
        """Those that `read_url` may open although their address is private."""
        return list(self._of(principal).get("private_hosts", []))

    def hold_vault_mode(self) -> None:
        """Turn it on for this process alone."""
        self._held = True

    def set_vault_mode(self, principal: Principal, on: bool) -> None:
        self._rules.require_active(principal)
        if not on and self.forced(principal):
            self._log.record(principal, _VAULT_MODE, "denied", details={"to": "off"})
            raise AccessDenied("An admin has forced Vault Mode on for your organisation.")
        with self._library.transaction():
            self._library.run("UPDATE users SET vault_mode = ? WHERE name = ?", on, principal.user)
            self._log.note(principal, _VAULT_MODE, to=on_or_off(on))
        self._changes.publish(Topic.PRIVACY)

    def force_vault_mode(self, principal: Principal, on: bool) -> None:
        self._set(principal, "vault_mode", on, _VAULT_MODE, forced=on_or_off(on))

    def set_web_tools(self, principal: Principal, on: bool) -> None:
        self._set(principal, "web_tools", on, web_tools=on_or_off(on))

    def set_tool(self, principal: Principal, name: str, on: bool) -> None:
        off = set(self.tools_off(principal))
        self._set(principal, "tools_off", sorted(off - {name} if on else off | {name}), tool=name, to=on_or_off(on))

    def set_private_hosts(self, principal: Principal, hosts: Iterable[str]) -> None:
        """Each is a host's name or address, or a URL on it."""
        found = (literal_addresses(host) or [host_of(host if "://" in host else f"http://{host}")] for host in hosts)
        names = sorted({name for (name,) in found})
        self._set(principal, "private_hosts", names, private_hosts=" ".join(names))

    def _of(self, principal: Principal) -> Settings:
        return Settings(self._library, principal.organisation)

    def _set(self, principal: Principal, name: str, value: Any, action: str = "setting", /, **details: str) -> None:
        self._rules.require_admin(principal)
        with self._library.transaction():
            self._of(principal).set(name, value)
            self._log.note(principal, action, **details)
        self._changes.publish(Topic.PRIVACY)

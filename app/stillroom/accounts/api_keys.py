"""The keys with which a user's programs reach the local API. Only their hashes are kept."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, on_or_off, one_line, shorten
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.own_settings import OwnSettings

EVERY_TOOL = "*"


@dataclass(frozen=True)
class ApiKey:
    name: str
    created: float
    allows: tuple[str, ...] = ()
    """The tools whose calls it approves."""
    opens_vault: bool = False

    @property
    def rights(self) -> str:
        approving = f"Approves {', '.join(self.allows).replace(EVERY_TOOL, 'every tool') or 'nothing'}."
        return approving + " Reads your personal vault." * self.opens_vault

    def approves(self, tool: str) -> bool:
        return EVERY_TOOL in self.allows or tool in self.allows


class ApiKeys:
    def __init__(self, data: DataFolder, rules: Rules, log: AuditLog, changes: Changes) -> None:
        self._keys = OwnSettings(data, "api_keys", changes, Topic.PRIVACY)
        self._rules = rules
        self._log = log

    def all(self, principal: Principal) -> list[ApiKey]:
        stored = _current(principal, self._keys.read(principal)).items()
        return [ApiKey(name, each["created"], tuple(each["allows"]), each["opens_vault"]) for name, each in stored]

    def add(self, principal: Principal, name: str, allows: Sequence[str] = (), *, opens_vault: bool = False) -> str:
        """Return the key, which cannot be had again."""
        self._rules.require_active(principal)
        name, key, tools = checked_name(name, "key"), f"sr-{secrets.token_urlsafe(32)}", list(map(one_line, allows))
        with self._keys.changing(principal) as keys:
            if name in _current(principal, keys):
                raise InvalidInput(f"There is already a key named {name}.")
            keys[name] = {"hash": _hash(key), "created": time.time(), "allows": tools, "opens_vault": opens_vault}
            keys[name]["resets"] = principal.resets
        self._log.note(principal, "API key added", key=name, allows=" ".join(tools), vault=on_or_off(opens_vault))
        return key

    def revoke(self, principal: Principal, name: str) -> None:
        with self._keys.changing(principal) as keys:
            if keys.pop(name, None) is None:
                raise NotFound(f"There is no key “{shorten(name, 60)}”.")
        self._log.note(principal, "API key revoked", key=name)

    def find(self, principal: Principal, key: str) -> ApiKey | None:
        if self._rules.principal(principal.user) != principal:
            return None
        names = [
            name for name, each in self._keys.read(principal).items() if hmac.compare_digest(each["hash"], _hash(key))
        ]
        return next((each for each in self.all(principal) if each.name in names), None)


def _current(principal: Principal, keys: dict[str, Any]) -> dict[str, Any]:
    """Those from before a password reset no longer count, even in a personal store that has been taken back."""
    return {name: each for name, each in keys.items() if each.get("resets", 0) == principal.resets}


def _hash(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()

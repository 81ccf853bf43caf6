"""Keep a user's connections in their personal store, and the secrets of each as a credential."""

import json
from dataclasses import asdict, replace

from stillroom.connectors.records import Connection
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.from_json import rebuilt
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.own_settings import OwnSettings
from stillroom.storage.preferences import Preferences


class ConnectionStore:
    def __init__(self, data: DataFolder, changes: Changes) -> None:
        self._data = data
        self._stored = OwnSettings(data, "connections", changes, Topic.TOOLS)

    def all(self, principal: Principal) -> list[Connection]:
        """Their secrets have names, but no values."""
        return [rebuilt(Connection, stored) for stored in self._stored.read(principal).values()]

    def get(self, principal: Principal, name: str) -> Connection:
        if (stored := self._stored.read(principal).get(name)) is None:
            raise NotFound(f"There is no connection “{shorten(name, 60)}”.")
        return rebuilt(Connection, stored)

    def with_secrets(self, principal: Principal, connection: Connection) -> Connection:
        """Fill in those that have no value, from the stored connection of the same name and address."""
        if all(connection.secrets.values()):
            return connection
        kept = json.loads(Preferences(self._data, principal).secrets.get(f"connection-{connection.name}") or "{}")
        if not any(each.name == connection.name and each.target == connection.target for each in self.all(principal)):
            kept = {}
        if lost := [name for name, value in connection.secrets.items() if not value and name not in kept]:
            raise InvalidInput(f"{connection.name} has no value for {', '.join(lost)}. Enter it on the Tools page.")
        return replace(connection, secrets={name: value or kept[name] for name, value in connection.secrets.items()})

    def put(self, principal: Principal, connection: Connection) -> None:
        self._set_secrets(
            principal, connection.name, json.dumps(dict(connection.secrets)) if connection.secrets else ""
        )
        with self._stored.changing(principal) as stored:
            stored[connection.name] = asdict(replace(connection, secrets=dict.fromkeys(connection.secrets, "")))

    def update_offers(self, principal: Principal, connection: Connection) -> None:
        """Unless it has been removed, or leads elsewhere by now."""
        with self._stored.changing(principal) as stored:
            kept = stored.get(connection.name)
            if kept and (kept["url"], tuple(kept["command"])) == (connection.url, connection.command):
                kept["offers"] = list(map(asdict, connection.offers))

    def remove(self, principal: Principal, name: str) -> None:
        with self._stored.changing(principal) as stored:
            stored.pop(name, None)
        self._set_secrets(principal, name, "")

    def _set_secrets(self, principal: Principal, name: str, value: str) -> None:
        Preferences(self._data, principal).secrets.set(f"connection-{name}", value)

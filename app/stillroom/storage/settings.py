"""Named JSON values in a database."""

import json
from dataclasses import asdict
from typing import Any

from stillroom.core.fields import T, changed
from stillroom.storage.database import Database


class Settings:
    def __init__(self, database: Database, organisation: str | None = None) -> None:
        self._database = database
        self._prefix = f"{organisation}\n" if organisation else ""

    def get(self, name: str, default: Any = None) -> Any:
        stored = self._database.value("SELECT value FROM settings WHERE name = ?", self._prefix + name)
        return default if stored is None else json.loads(stored)

    def set(self, name: str, value: Any) -> None:
        self._database.run("REPLACE INTO settings (name, value) VALUES (?, ?)", self._prefix + name, json.dumps(value))

    def set_unless_busy(self, name: str, value: Any) -> None:
        """For what is set again and again. A thread that is within a view of the database cannot write to it."""
        if not self._database.connection.in_transaction:
            self.set(name, value)

    def group(self, name: str, defaults: T) -> T:
        return changed(defaults, self.get(name, {}))

    def change_group(self, name: str, defaults: T, values: dict[str, Any]) -> T:
        """Only what differs from the defaults is stored, so that a better default reaches those who never chose."""
        with self._database.transaction():
            new, usual = changed(self.group(name, defaults), values), asdict(defaults)
            self.set(name, {field: value for field, value in asdict(new).items() if value != usual[field]})
        return new

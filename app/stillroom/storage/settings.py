"""Named JSON values in a database."""

import json
from typing import Any

from stillroom.storage.database import Database


class Settings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str, default: Any = None) -> Any:
        stored = self._database.value("SELECT value FROM settings WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def set(self, name: str, value: Any) -> None:
        self._database.run("REPLACE INTO settings (name, value) VALUES (?, ?)", name, json.dumps(value))

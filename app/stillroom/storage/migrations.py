"""Bring a database up to this version's format, and refuse one from a later version.

`resources/migrations/NNN/` holds the step to format NNN: `store.sql` for both kinds of file, then `library.sql` or
`personal.sql`. A released step is never edited.
"""

from pathlib import Path
from typing import Literal

import apsw

from stillroom.core.paths import RESOURCES
from stillroom.storage.database import Database, StorageError

MIGRATIONS = RESOURCES / "migrations"

Kind = Literal["library", "personal"]


class NewerFormat(StorageError):
    def __init__(self, path: Path, found: int, known: int) -> None:
        super().__init__(
            f"{path} was written by a newer Stillroom (format {found}; this one reads up to {known}). "
            "It has not been changed. Update Stillroom to open it."
        )


def open_database(path: Path, key: bytes, kind: Kind, migrations: Path = MIGRATIONS) -> Database:
    steps = sorted(step for step in migrations.iterdir() if step.name.isdigit())
    latest = int(steps[-1].name)
    had_log = Path(f"{path}-wal").exists()
    database = Database(path, key)
    try:
        if (found := format_version(database)) > latest:
            # Closing would otherwise fold a log that the newer version left behind into its file.
            database.connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int(had_log))
            raise NewerFormat(path, found, latest)
        if found < latest:
            _migrate(database, kind, [step for step in steps if int(step.name) > found])
    except BaseException:
        database.close()
        raise
    return database


def format_version(database: Database) -> int:
    return int(database.value("PRAGMA user_version"))


def _migrate(database: Database, kind: Kind, steps: list[Path]) -> None:
    database.run("PRAGMA journal_mode = WAL")
    with database.transaction():
        for step in steps:
            for script in (step / "store.sql", step / f"{kind}.sql"):
                if script.exists():
                    database.run(script.read_text(encoding="utf-8"))
            database.run(f"PRAGMA user_version = {int(step.name)}")

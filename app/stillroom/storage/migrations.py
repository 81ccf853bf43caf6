"""Bring a database up to this version's format, and refuse one from a later version.

`resources/migrations/NNN/` holds the step to format NNN: `store.sql` for both kinds of file, then `library.sql` or
`personal.sql`. A released step is never edited.
"""

import functools
import os
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

import apsw

from stillroom.core.paths import RESOURCES
from stillroom.storage.database import Damaged, Database, StorageError
from stillroom.storage.layout import log_of
from stillroom.storage.room import has_room

MIGRATIONS = RESOURCES / "migrations"

Kind = Literal["library", "personal"]


class NewerFormat(StorageError):
    def __init__(self, path: Path, found: int, known: int) -> None:
        super().__init__(
            f"{path} was written by a newer Stillroom (format {found}; this one reads up to {known}). "
            "It has not been changed. Update Stillroom to open it."
        )


def open_database(path: Path, key: bytes, kind: Kind, migrations: Path = MIGRATIONS) -> Database:
    """The caller holds the data folder's lock."""
    steps = sorted(step for step in migrations.iterdir() if step.name.isdigit())
    latest, safety_copy = int(steps[-1].name), Path(f"{path}.before-upgrade")
    if safety_copy.exists():
        _recover(path, key, safety_copy)
    had_log = log_of(path).exists()
    database = Database(path, key)
    try:
        if (found := format_version(database)) > latest:
            # Closing would otherwise fold a log that the newer version left behind into its file.
            database.connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int(had_log))
            raise NewerFormat(path, found, latest)
        if found < latest:
            if found and has_room(path.parent, path.stat().st_size):  # The upgrade is one transaction in any case.
                database.copy_to(safety_copy)
            _migrate(database, kind, [step for step in steps if int(step.name) > found])
            safety_copy.unlink(missing_ok=True)
        if not (database.value("PRAGMA auto_vacuum") or had_log) and has_room(path.parent, path.stat().st_size):
            _make_shrinkable(database, key)
            return Database(path, key)
    except BaseException:
        database.close()
        raise
    return database


@functools.cache
def columns_by_format() -> dict[str, list[list[str]]]:
    """The names of each table's columns, in order, as each format has had them."""
    columns: dict[str, list[list[str]]] = {}
    with closing(apsw.Connection(":memory:")) as blank:
        for step in sorted(step for step in MIGRATIONS.iterdir() if step.name.isdigit()):
            for script in filter(Path.exists, (step / f"{part}.sql" for part in ("store", "library", "personal"))):
                blank.execute(script.read_text(encoding="utf-8")).fetchall()
            for (table,) in blank.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
                names = blank.execute("SELECT name FROM pragma_table_info(?)", (table,))
                columns.setdefault(str(table), []).append([str(name) for (name,) in names])
    return columns


def format_version(database: Database) -> int:
    return int(database.value("PRAGMA user_version"))


def _migrate(database: Database, kind: Kind, steps: list[Path]) -> None:
    database.run("PRAGMA auto_vacuum = INCREMENTAL")  # It takes effect only in a new file.
    database.run("PRAGMA journal_mode = WAL")
    with database.transaction():
        for step in steps:
            for script in (step / "store.sql", step / f"{kind}.sql"):
                if script.exists():
                    database.run(script.read_text(encoding="utf-8"))
            database.run(f"PRAGMA user_version = {int(step.name)}")
        if fault := database.fault():
            raise StorageError(f"{database.path} could not be upgraded ({fault}), and has been left as it was.")


def _make_shrinkable(database: Database, key: bytes) -> None:
    """A file of format 1 cannot give space back until it has been written anew. This closes `database`."""
    path, draft = database.path, Path(f"{database.path}.part")
    with suppress(StorageError), closing(database):  # It works as it is, and this is tried again at the next start.
        draft.unlink(missing_ok=True)
        database.run("PRAGMA auto_vacuum = INCREMENTAL")
        database.run("VACUUM INTO ?", str(draft))
        database.close()
        with closing(Database(draft, key)) as copy:
            copy.run("PRAGMA journal_mode = WAL")
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if not log_of(path).exists():  # Or another process has it open.
            draft.replace(path)
    draft.unlink(missing_ok=True)


def _recover(path: Path, key: bytes, safety_copy: Path) -> None:
    """An upgrade did not end. Its transaction should have left the file whole; if not, the copy takes its place."""
    if path.exists() and _is_whole(path, key):
        safety_copy.unlink()
    elif _is_whole(safety_copy, key):
        for suffix in ("-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        safety_copy.replace(path)


def _is_whole(path: Path, key: bytes) -> bool:
    with closing(Database(path, key)) as database:
        try:
            return format_version(database) > 0 and database.fault() is None
        except Damaged:
            return False

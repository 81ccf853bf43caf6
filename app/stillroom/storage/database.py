"""One encrypted SQLite file, with a connection for each thread."""

import importlib.util
import json
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import apsw

from stillroom.core.errors import StillroomError
from stillroom.storage.room import drop_ballast_if_full, free_bytes, has_room

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""SQL for a list of any length, which is bound as one JSON value."""
_BUSY_MILLISECONDS = 60_000
_SCRUB_MILLISECONDS = 2000
_CACHE_KILOBYTES = 24_000
_PAGES_AT_ONCE = 4096
_PAGES_MOVED_WHEN_FULL = 64
_FAULTS = (apsw.FullError, apsw.IOError, apsw.CorruptError, apsw.NotADBError, apsw.BusyError)
_REFUSALS = (apsw.CantOpenError, apsw.ReadOnlyError)
_REMEDY = "Keep it. Restore a backup, or save what is intact with: stillroom rescue FOLDER"


class StorageError(StillroomError):
    """The data cannot be read or written."""


class Damaged(StorageError):
    """The file is not what was written."""


class Database:
    in_list = IN_LIST

    def __init__(self, path: Path, key: bytes) -> None:
        self.path = path
        self.key = key
        self._local = threading.local()
        self._connections: weakref.WeakSet[apsw.Connection] = weakref.WeakSet()
        self._closed = False
        self._unscrubbed = False
        self.met_damage = False

    @property
    def connection(self) -> apsw.Connection:
        """This thread's connection."""
        if self._closed:
            raise StorageError("The library has been closed.")
        if not hasattr(self._local, "connection"):
            self._local.connection = self._connect()
            self._connections.add(self._local.connection)
        connection: apsw.Connection = self._local.connection
        return connection

    def run(self, sql: str, *values: Any) -> list[Any]:
        """Run SQL to its end, and return the rows. A list is bound as JSON."""
        bound = [json.dumps(value) if isinstance(value, list) else value for value in values]
        with self._explaining_faults():
            return self.connection.execute(sql, bound).fetchall()

    def run_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> list[Any]:
        with self._explaining_faults():
            return self.connection.executemany(sql, rows).fetchall()

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. Without `write`, a steady view that blocks nobody. An inner one joins the outer."""
        if self.connection.in_transaction:
            yield
            return
        self._local.afterwards = afterwards = dict[Callable[[], None], None]()
        if write:
            drop_ballast_if_full(self.path.parent)
            # Zeroing what is deleted takes as much room in the log. Without room, `scrub` cuts it off the file instead.
            is_zeroed = self._has_room() or not self.value("PRAGMA auto_vacuum")
            self.run(f"PRAGMA secure_delete = {'ON' if is_zeroed else 'FAST'}")
        self.run("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.run("COMMIT")
        finally:
            if self.connection.in_transaction:
                self.run("ROLLBACK")
        if self._unscrubbed:
            self._scrub(0)
        for action in afterwards:
            action()

    def after_commit(self, action: Callable[[], None]) -> None:
        """Of the transaction that is open. It runs once, however often it is given."""
        self._local.afterwards[action] = None

    def scrub(self) -> None:
        """Give free pages back to the disk, and empty the write-ahead log, which holds whatever has been deleted."""
        self._scrub(_SCRUB_MILLISECONDS)

    def copy_to(self, target: Path, on_step: Callable[[int], None] = lambda size: None) -> None:
        """A steady copy under the same key, while others go on writing. `on_step` is told each step's bytes."""
        draft = Path(f"{target}.part")
        try:
            draft.unlink(missing_ok=True)
            with closing(Database(draft, self.key)) as copy, self.transaction(write=False), copy._explaining_faults():
                copy.run("PRAGMA journal_mode = OFF")
                page_size = self.value("SELECT page_size FROM pragma_page_size, sqlite_schema")  # Begins the reading.
                with copy.connection.backup("main", self.connection, "main") as copying:
                    while not copying.step(_PAGES_AT_ONCE):
                        on_step(_PAGES_AT_ONCE * page_size)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def fault(self) -> str | None:
        """The first thing that is wrong with it. This reads all of it."""
        if (found := str(self.value("PRAGMA integrity_check(1)"))) != "ok":
            return found
        table = self.value("PRAGMA foreign_key_check")
        return f"a row of {table} refers to nothing" if table else None

    def close(self) -> None:
        """Call once every other thread has finished with the database."""
        self._closed = True
        for connection in list(self._connections):
            connection.close()

    def _scrub(self, patience: int) -> None:
        """A reader can prevent it. It is then tried after each transaction, and happens at the latest on closing."""
        self._unscrubbed = True
        self.connection.set_busy_timeout(patience)
        with suppress(StorageError):
            while not self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                if not (self.value("PRAGMA auto_vacuum") and self.value("PRAGMA freelist_count")):
                    self._unscrubbed = False
                    break
                self.run(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE if self._has_room() else _PAGES_MOVED_WHEN_FULL})")
        self.connection.set_busy_timeout(_BUSY_MILLISECONDS)

    def _has_room(self) -> bool:
        """For the log to grow as large as the file."""
        return has_room(self.path.parent, self.path.stat().st_size if self.path.exists() else 0)

    def _connect(self) -> apsw.Connection:
        connection = apsw.Connection(str(self.path))
        connection.set_busy_timeout(_BUSY_MILLISECONDS)
        unlock(connection, self.key)
        connection.pragma("cache_size", -_CACHE_KILOBYTES)  # A page that is not in the cache must be decrypted again.
        connection.pragma("temp_store", "memory")
        connection.pragma("secure_delete", True)
        connection.pragma("foreign_keys", True)
        connection.pragma("journal_size_limit", 64 << 20)
        connection.enable_load_extension(True)
        connection.load_extension(_vector_extension())
        connection.enable_load_extension(False)
        connection.create_scalar_function("casefold", _casefold, 1, deterministic=True)
        return connection

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except (*_FAULTS, *_REFUSALS) as error:
            raise self._explain(error) from error

    def _explain(self, error: apsw.Error) -> StorageError:
        match error:
            case apsw.CorruptError() | apsw.NotADBError():
                self.met_damage = True
                return Damaged(f"{self.path} is damaged, or belongs to another library. {_REMEDY}")
            case apsw.BusyError():
                return StorageError("Another Stillroom process is keeping the library busy. Try again in a while.")
        if isinstance(error, apsw.FullError) or _is_full(self.path.parent):
            drop_ballast_if_full(self.path.parent)
            return StorageError(f"The disk that holds {self.path.parent} is full. Free some space, and try again.")
        return StorageError(f"{self.path} cannot be read or written ({error}).")


def unlock(connection: apsw.Connection, key: bytes, *, checking: bool = True) -> None:
    """Without `checking`, a damaged page is read as it is."""
    connection.pragma("cipher", "chacha20")
    if not checking:
        connection.pragma("hmac_check", 0)
    # The key is random already; `raw:` skips a derivation that costs 0.1 s for each connection.
    connection.pragma("key", f"raw:{key.hex()}")


def _is_full(folder: Path) -> bool:
    """SQLite gives other causes when it is one of its side files that cannot grow."""
    return folder.exists() and free_bytes(folder) < 1 << 16


def _casefold(*values: Any) -> str:
    return str(values[0]).casefold()


def _vector_extension() -> str:
    # Importing sqlite_vec would load NumPy, which most commands do not need.
    spec = importlib.util.find_spec("sqlite_vec")
    assert spec is not None
    return str(Path(str(spec.origin)).with_name("vec0"))

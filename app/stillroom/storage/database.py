"""One encrypted SQLite file, with a connection for each thread."""

import importlib.util
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import apsw

from stillroom.core.errors import StillroomError

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""SQL for a list of any length, which is bound as one JSON value."""
_BUSY_MILLISECONDS = 60_000
_CACHE_KILOBYTES = 24_000
_FAULTS = (apsw.FullError, apsw.IOError, apsw.CorruptError, apsw.NotADBError, apsw.BusyError)
_REFUSALS = (apsw.CantOpenError, apsw.ReadOnlyError)


class StorageError(StillroomError):
    """The data cannot be read or written."""


class Database:
    def __init__(self, path: Path, key: bytes) -> None:
        self.path = path
        self._key = key
        self._local = threading.local()
        self._connections: weakref.WeakSet[apsw.Connection] = weakref.WeakSet()
        self._closed = False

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
        """Run SQL to its end, and return the rows."""
        with self._explaining_faults():
            return self.connection.execute(sql, values).fetchall()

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
        self.run("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.run("COMMIT")
        finally:
            if self.connection.in_transaction:
                self.run("ROLLBACK")

    def close(self) -> None:
        """Call once every other thread has finished with the database."""
        self._closed = True
        for connection in list(self._connections):
            connection.close()

    def _connect(self) -> apsw.Connection:
        connection = apsw.Connection(str(self.path))
        connection.set_busy_timeout(_BUSY_MILLISECONDS)
        connection.pragma("cipher", "chacha20")
        # The key is random already; `raw:` skips a derivation that costs 0.1 s for each connection.
        connection.pragma("key", f"raw:{self._key.hex()}")
        connection.pragma("cache_size", -_CACHE_KILOBYTES)  # A page that is not in the cache must be decrypted again.
        connection.pragma("temp_store", "memory")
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
            raise StorageError(self._explain(error)) from error

    def _explain(self, error: apsw.Error) -> str:
        match error:
            case apsw.FullError():
                return f"The disk that holds {self.path.parent} is full. Free some space, and try again."
            case apsw.CorruptError() | apsw.NotADBError():
                return f"{self.path} is damaged, or belongs to another library. Put back a copy of the data folder."
            case apsw.BusyError():
                return "Another Stillroom process is keeping the library busy. Try again when it has finished."
        return f"{self.path} cannot be read or written ({error})."


def _casefold(*values: Any) -> str:
    return str(values[0]).casefold()


def _vector_extension() -> str:
    # Importing sqlite_vec would load NumPy, which most commands do not need.
    spec = importlib.util.find_spec("sqlite_vec")
    assert spec is not None
    return str(Path(str(spec.origin)).with_name("vec0"))

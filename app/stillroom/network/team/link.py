"""Run SQL on a team's server. Vault Mode, Stop and a time limit each cut a statement short."""

import functools
import itertools
import re
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from stillroom.core.errors import AccessDenied, Cancelled, InvalidInput, StillroomError
from stillroom.core.text import one_line, shorten
from stillroom.network.gate import Network
from stillroom.network.team.address import Address
from stillroom.network.team.pool import Pool
from stillroom.network.tripwire import Tripwire

if TYPE_CHECKING:
    import psycopg

    from stillroom.network.team.pool import Connection

READING_SECONDS, WRITING_SECONDS = 60.0, 1800.0
"""For one statement."""


class Refused(StillroomError):
    """The server is there, and did not carry out a statement."""

    def __init__(self, message: str, state: str) -> None:
        super().__init__(message)
        self.state = state
        """The SQLSTATE."""


@dataclass
class _Lease:
    connection: "Connection"
    stop: threading.Event | None
    seconds: float
    deadline: float = float("inf")
    in_transaction: bool = False
    cause: Callable[[], Exception | None] = lambda: None
    """Why the connection was cut, if it was."""


class Link:
    """It may be used from any thread. Outside a transaction, each statement borrows a connection for itself."""

    in_list = "= ANY (?)"

    def __init__(self, network: Network, address: Address) -> None:
        self.address = address
        self.host = address.host
        self.pool = Pool(network, address)
        self._local = threading.local()

    def run(self, sql: str, *values: Any) -> list[Any]:
        with self._sending(sql, values) as connection:
            cursor = connection.execute(_numbered(sql), list(map(_bound, values)), binary=True)
            return cursor.fetchall() if cursor.description else []

    def run_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            with self._sending(sql, [value for row in rows for value in row]) as connection:
                connection.cursor().executemany(_numbered(sql), [list(map(_bound, row)) for row in rows])

    def run_script(self, sql: str) -> None:
        """Several statements, without values."""
        with self._sending(sql, ()) as connection:
            connection.execute(sql.encode())

    def value(self, sql: str, *values: Any) -> Any:
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def verifier(self, password: str) -> str:
        """What the server needs to check a password, and from which it cannot be told."""
        with self._sending("", ()) as connection:
            return connection.pgconn.encrypt_password(password.encode(), b"", b"scram-sha-256").decode()

    @contextmanager
    def transaction(self, *, write: bool = True, stop: threading.Event | None = None) -> Iterator[None]:
        """All or nothing. Without `write`, a steady view. An inner one joins the outer."""
        with self.holding(stop) as lease:
            if lease.in_transaction:
                yield
                return
            self.run("BEGIN" if write else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            lease.in_transaction, before = True, lease.seconds
            lease.seconds = WRITING_SECONDS if write else before
            try:
                yield
                self.run("COMMIT")
            except BaseException:
                with suppress(StillroomError):
                    self.run("ROLLBACK")
                raise
            finally:
                lease.in_transaction, lease.seconds = False, before

    @contextmanager
    def holding(self, stop: threading.Event | None = None, seconds: float = READING_SECONDS) -> Iterator[_Lease]:
        """Keep one connection for this thread, and with it the locks that it takes. An inner one joins the outer."""
        if held := getattr(self._local, "lease", None):
            yield held
            return
        lease = _Lease(self.pool.take(), stop, seconds)
        tripwire = Tripwire(functools.partial(self._check, lease))
        lease.cause, self._local.lease = lambda: tripwire.cause, lease
        try:
            with socket.socket(fileno=socket.dup(lease.connection.fileno())) as same:
                tripwire.watch(same)
            yield lease
        finally:
            self._local.lease = None
            tripwire.close()
            if tripwire.cause or (not lease.connection.closed and lease.connection.info.transaction_status):
                lease.connection.close()
            self.pool.give_back(lease.connection)

    def close(self) -> None:
        self.pool.close()

    def _check(self, lease: _Lease) -> None:
        if lease.stop and lease.stop.is_set():
            raise Cancelled
        if time.monotonic() > lease.deadline:
            raise self.pool.lost(f"it gave no answer within {lease.seconds:g} seconds")
        self.pool.require_open()

    @contextmanager
    def _sending(self, sql: str, values: Sequence[Any]) -> Iterator["Connection"]:
        import psycopg

        with self.holding() as lease:
            if cause := lease.cause():
                raise cause
            self.pool.tally(len(sql) + sum(map(_size, values)))
            lease.deadline = time.monotonic() + lease.seconds
            try:
                yield lease.connection
            except psycopg.Error as error:
                if cause := lease.cause():
                    raise cause from None
                raise self.pool.lost("the connection broke") if lease.connection.closed else _explained(error) from None
            finally:
                lease.deadline = float("inf")


def _explained(error: "psycopg.Error") -> StillroomError:
    said, state = shorten(one_line(error.diag.message_primary or str(error)), 300), error.sqlstate or ""
    if state == "42501":
        return AccessDenied(f"Access denied by the team's server: {said.rstrip('.')}.")
    if state == "P0001":  # Raised by one of the schema's own functions.
        return InvalidInput(said)
    return Refused(f"The team's server says: {said.rstrip('.')}.", state)


@functools.lru_cache(maxsize=256)
def _numbered(sql: str) -> bytes:
    places = itertools.count(1)
    return re.sub(r"\?(\d*)", lambda mark: f"${mark[1] or next(places)}", sql).encode()


def _bound(value: Any) -> Any:
    """PostgreSQL's text cannot hold a NUL. One character takes its place, so that offsets stay right."""
    if isinstance(value, list):
        return list(map(_bound, value))
    return str(value).replace("\0", "\ufffd") if isinstance(value, str) else value


def _size(value: Any) -> int:
    if isinstance(value, list):
        return sum(map(_size, value))
    return len(value) if isinstance(value, str | bytes | memoryview) else 8

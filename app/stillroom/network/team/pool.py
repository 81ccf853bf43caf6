"""Open connections to a team's server, and keep a few. While it is away, nobody waits for it."""

import selectors
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from stillroom.core.errors import Away, StillroomError, VaultModeOn
from stillroom.core.redaction import redacted
from stillroom.core.text import one_line, shorten
from stillroom.network.gate import Network
from stillroom.network.team.address import CONNECT_SECONDS, Address

if TYPE_CHECKING:
    import psycopg

    Connection = psycopg.Connection[Any]

PURPOSE = "team store"
RETRY_SECONDS = 2.0
_SECONDS_WHEN_AWAY = 0.3
_TALLY_SECONDS = 60
_MOST_IDLE = 2
_IN_VAULT_MODE = "Vault Mode is on."
_SET_UP = """
    SELECT set_config(name, value, false) FROM (VALUES
        ('search_path', concat_ws(', ', 'stillroom',
            (SELECT extnamespace::regnamespace::text FROM pg_catalog.pg_extension WHERE extname = 'vector'))),
        ('jit', 'off'), ('tcp_keepalives_idle', '15'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '3')
    ) AS wanted (name, value)
"""
"""The server too must notice a computer that has gone, in order to free the document that it had claimed."""


class Pool:
    """The record of contacts is written on threads of its own, as a caller may be within a view of the library."""

    def __init__(self, network: Network, address: Address) -> None:
        self.network = network
        self.address = address
        self._idle: list[Connection] = []
        self._away: tuple[float, str] | None = None
        """When to try again, and what went wrong."""
        self._tallied, self._unrecorded = time.monotonic(), 0
        self._lock = threading.Lock()
        self._closed = False

    def require_open(self) -> None:
        try:
            self.network.require_open()
        except VaultModeOn:
            self.drop_idle()
            raise Away(_IN_VAULT_MODE) from None

    def require_usable(self) -> None:
        """As far as is known without asking the server."""
        self.require_open()
        if (away := self._away) and time.monotonic() < away[0]:
            raise Away(away[1])

    def take(self) -> "Connection":
        self.require_usable()
        while True:
            with self._lock:
                connection = self._idle.pop() if self._idle else None
            if connection is None:
                return self._connect()
            if not _has_been_hung_up(connection):
                return connection
            connection.close()

    def give_back(self, connection: "Connection") -> None:
        with self._lock:
            if not (self._closed or connection.closed) and len(self._idle) < _MOST_IDLE:
                self._idle.append(connection)
                return
        connection.close()

    def lost(self, cause: object) -> Away:
        """Give this to whoever has found the server gone."""
        said = shorten(one_line(redacted(str(cause), [self.address.password])).rpartition("failed: ")[2], 200)
        message = f"The team's server at {self.address.host} cannot be used: {said.rstrip('.')}."
        self._away = time.monotonic() + RETRY_SECONDS, message
        self.drop_idle()
        return Away(message)

    def tally(self, sent_bytes: int) -> None:
        """Statements are many and small, so they are recorded together, once a minute."""
        with self._lock:
            self._unrecorded += sent_bytes
            if time.monotonic() - self._tallied < _TALLY_SECONDS:
                return
            self._tallied = time.monotonic()
        threading.Thread(target=self._record, name="stillroom-network", daemon=True).start()

    def drop_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    def close(self) -> None:
        self._closed = True
        self.drop_idle()
        self._record()

    def _record(self) -> None:
        with self._lock:
            sent, self._unrecorded = self._unrecorded, 0
        with suppress(StillroomError):
            if sent:
                self.network.record_past(self.address.host, PURPOSE, sent)

    def _connect(self) -> "Connection":
        """An attempt that outlasts its caller's patience goes on, and leaves its connection for the next."""
        with self._lock:
            if away := self._away:
                if time.monotonic() < away[0]:
                    raise Away(away[1])
                self._away = time.monotonic() + 2 * CONNECT_SECONDS, away[1]
        attempt: Future[Connection] = Future()
        threading.Thread(target=self._attempt, args=(attempt,), name="stillroom-network", daemon=True).start()
        if wait([attempt], _SECONDS_WHEN_AWAY if away else CONNECT_SECONDS + 1).done:
            return attempt.result()
        attempt.add_done_callback(lambda late: None if late.exception() else self.give_back(late.result()))
        raise Away(away[1]) if away else self.lost("it does not answer")

    def _attempt(self, outcome: "Future[Connection]") -> None:
        import psycopg

        try:
            self.network.record(self.address.host, PURPOSE, len(_SET_UP))
            settings: dict[str, Any] = {"autocommit": True, "prepare_threshold": None, **self.address.settings}
            connection = psycopg.connect(cursor_factory=psycopg.RawCursor, **settings)
            try:
                connection.execute(_SET_UP)
            except psycopg.Error:
                connection.close()
                raise
        except VaultModeOn:
            outcome.set_exception(Away(_IN_VAULT_MODE))
        except Exception as error:
            outcome.set_exception(self.lost(error))
        else:
            self._away = None
            outcome.set_result(connection)


def _has_been_hung_up(connection: "Connection") -> bool:
    """A server says nothing on an idle connection, but for its goodbye."""
    with selectors.DefaultSelector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return bool(selector.select(0))

"""Hand out HTTP clients. Nothing else in Stillroom opens a connection."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from stillroom.audit.log import AuditLog
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.principal import Principal
from stillroom.network.contacts import Contacts
from stillroom.network.switches import Switches
from stillroom.network.tripwire import POLL_SECONDS, Tripwire

if TYPE_CHECKING:
    import httpx2

TIMEOUT_SECONDS = 30
MAX_REDIRECTS = 5
DOWNLOAD = "download"

T = TypeVar("T")


class NetworkError(StillroomError):
    """A host could not be reached, or broke off."""


@dataclass(frozen=True)
class Keeper:
    """Whose gate it is, what they let through, and where that is written down."""

    principal: Principal
    switches: Switches
    contacts: Contacts
    log: AuditLog


class Network:
    def __init__(self, keeper: Keeper | None = None) -> None:
        """Without a `keeper` there is no library, and so neither Vault Mode nor a record."""
        self._keeper = keeper

    def require_open(self) -> None:
        """Asked before each request, and again while it lasts."""
        if keeper := self._keeper:
            keeper.switches.require_open(keeper.principal)

    def may_be_private(self, host: str) -> bool:
        return self._keeper is not None and host in self._keeper.switches.private_hosts(self._keeper.principal)

    def downloading(self, url: str) -> AbstractContextManager[object]:
        """Put a download of a public file in the audit log, also if it is refused."""
        if (keeper := self._keeper) is None:
            return nullcontext()
        address = urlsplit(url)
        return keeper.log.recording(keeper.principal, DOWNLOAD, host=address.hostname or "", file=address.path)

    def record(self, host: str, purpose: str, sent_bytes: int) -> None:
        """Before anything is sent."""
        self.require_open()
        self.record_past(host, purpose, sent_bytes)

    def record_past(self, host: str, purpose: str, sent_bytes: int) -> None:
        """What has gone over a connection that was recorded when it was opened."""
        if keeper := self._keeper:
            keeper.contacts.record(keeper.principal, host, purpose, sent_bytes)

    def requests_within(self, seconds: float, purpose: str) -> int:
        """Of all users and processes of this library."""
        return self._keeper.contacts.count_since(time.time() - seconds, purpose) if self._keeper else 0

    def tripwire(self, stop: threading.Event) -> Tripwire:
        """It cuts the connections that it watches at `stop` and at Vault Mode."""

        def check() -> None:
            if stop.is_set():
                raise Cancelled
            self.require_open()

        check()
        return Tripwire(check)

    def wait_for(
        self, exchange: Callable[[threading.Event], T], stop: threading.Event, seconds: float | None = None
    ) -> T:
        """Run an exchange that may block, and give up on it at Stop, at Vault Mode or at the time limit.

        It is handed an event that is set once nobody waits for it.
        """
        outcome: Future[T] = Future()
        abandoned = threading.Event()

        def run() -> None:
            try:
                outcome.set_result(exchange(abandoned))
            except Exception as error:
                outcome.set_exception(error)

        self.require_open()
        threading.Thread(target=run, name="stillroom-network", daemon=True).start()
        try:
            return self.outcome_of(outcome, stop, seconds or TIMEOUT_SECONDS)
        finally:
            abandoned.set()

    def outcome_of(self, future: Future[T], stop: threading.Event, seconds: float) -> T:
        deadline = time.monotonic() + seconds
        while not future.done():
            self.require_open()
            if stop.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                raise NetworkError(f"There was no complete answer within {seconds:g} seconds.")
            wait([future], POLL_SECONDS)
        return future.result()

    @contextmanager
    def client(self, url: str, purpose: str, stop: threading.Event) -> Iterator["httpx2.Client"]:
        """A client for `url` that honours the certificate variables, and the proxy's for other computers.

        It sends no stored credentials. Each request, a redirect too, is recorded before it is sent. `stop` and Vault
        Mode cut its connections.
        """
        import httpx2

        from stillroom.network.proxies import Routes, host_named_in

        def admit(request: httpx2.Request) -> None:
            tripwire.check()
            request.extensions["trace"] = tripwire.trace
            self.record(host_named_in(request), purpose, size_of(request))

        with closing(self.tripwire(stop)) as tripwire:
            try:
                with httpx2.Client(
                    timeout=TIMEOUT_SECONDS,
                    follow_redirects=True,
                    max_redirects=MAX_REDIRECTS,
                    headers={"User-Agent": "Stillroom"},
                    transport=Routes(),
                    event_hooks={"request": [admit]},
                ) as client:
                    yield client
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                cause = str(error) or type(error).__name__
                failure = NetworkError(f"The connection to {urlsplit(url).hostname} failed ({cause}).")
                raise tripwire.cause or failure from error
            if tripwire.cause:  # A reply without a stated length seems complete when it is cut.
                raise tripwire.cause


def size_of(request: "httpx2.Request") -> int:
    line = b"%b %b HTTP/1.1\r\n\r\n" % (request.method.encode(), request.url.raw_path)
    return len(line) + sum(len(name) + len(value) + 4 for name, value in request.headers.raw) + len(request.read())

"""Hand out HTTP clients. Nothing else in Stillroom opens a connection."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from stillroom.core.errors import AccessDenied, Cancelled, StillroomError
from stillroom.network.switches import Switches

if TYPE_CHECKING:
    import httpx2

TIMEOUT_SECONDS = 30
MAX_REDIRECTS = 5

T = TypeVar("T")


class NetworkError(StillroomError):
    """A host could not be reached, or broke off."""


class Network:
    def __init__(self, switches: Switches | None = None) -> None:
        """Without `switches` there is no library, and so no Vault Mode."""
        self._switches = switches

    def require_open(self) -> None:
        """Asked before each connection, and again while it lasts."""
        if self._switches and self._switches.vault_mode:
            raise AccessDenied("Vault Mode is on, so nothing may use the network.")

    def may_be_private(self, host: str) -> bool:
        return self._switches is not None and host in self._switches.private_hosts

    def wait_for(self, exchange: Callable[[threading.Event], T], stop: threading.Event) -> T:
        """Run an exchange that may block, and give up on it at Stop, at Vault Mode or at the time limit.

        It is handed an event that is set once nobody waits for it.
        """
        outcome: Future[T] = Future()
        abandoned, deadline = threading.Event(), time.monotonic() + TIMEOUT_SECONDS

        def run() -> None:
            try:
                outcome.set_result(exchange(abandoned))
            except Exception as error:
                outcome.set_exception(error)

        self.require_open()
        threading.Thread(target=run, name="stillroom-network", daemon=True).start()
        try:
            while not wait([outcome], 0.05).done:
                self.require_open()
                if stop.is_set():
                    raise Cancelled
                if time.monotonic() > deadline:
                    raise NetworkError(f"There was no complete answer within {TIMEOUT_SECONDS} seconds.")
            return outcome.result()
        finally:
            abandoned.set()

    @contextmanager
    def client(self, url: str) -> Iterator["httpx2.Client"]:
        """A client for `url` that honours the proxy and certificate variables, and sends no stored credentials."""
        import httpx2

        self.require_open()
        try:
            with httpx2.Client(
                timeout=TIMEOUT_SECONDS,
                follow_redirects=True,
                max_redirects=MAX_REDIRECTS,
                headers={"User-Agent": "Stillroom"},
            ) as client:
                yield client
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = str(error) or type(error).__name__
            raise NetworkError(f"The connection to {urlsplit(url).hostname} failed ({cause}).") from error

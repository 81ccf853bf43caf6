"""Talk to a model server over the OpenAI protocol. No redirect is followed, as it would carry the key and the text."""

import json
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from stillroom.core.errors import Cancelled
from stillroom.core.redaction import redacted
from stillroom.core.text import one_line, shorten
from stillroom.network.addresses import host_of
from stillroom.network.api import text_at
from stillroom.network.fetch import MAX_BYTES, body_of, too_large
from stillroom.network.gate import Network, NetworkError
from stillroom.network.tripwire import POLL_SECONDS

if TYPE_CHECKING:
    import httpx2

PURPOSE = "model server"
SILENCE_SECONDS = 600
"""A busy server may have to load the model, finish with others, and read a long prompt on its CPU."""
_CONNECT_SECONDS = 10
_END = object()


class Refused(NetworkError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.is_about_the_request = status in (400, 422)


@dataclass(frozen=True)
class Endpoint:
    network: Network
    url: str
    """Up to and with the `/v1`."""
    key: str = field(default="", repr=False)

    @property
    def host(self) -> str:
        return host_of(self.url)

    def call(self, path: str, body: Any, stop: threading.Event, seconds: float = SILENCE_SECONDS) -> Any:
        """A GET if there is no body."""
        (reply,) = self._exchange(path, body, lambda response: iter([body_of(response, "reply")]), stop, seconds)
        return reply

    def stream(self, path: str, body: Any, stop: threading.Event) -> Generator[Any, None, None]:
        """The data of each event. Closing it cuts the connection, which tells the server to stop writing."""
        return self._exchange(path, body, _events, stop, SILENCE_SECONDS)

    def _exchange(
        self,
        path: str,
        body: Any,
        read: Callable[["httpx2.Response"], Iterator[bytes]],
        stop: threading.Event,
        seconds: float,
    ) -> Generator[Any, None, None]:
        arrived, abandoned = queue.SimpleQueue[Any](), threading.Event()
        headers = {"Accept-Encoding": "identity", **({"Authorization": f"Bearer {self.key}"} if self.key else {})}

        def receive() -> None:
            given: dict[str, Any] = {"json": body, "headers": headers, "timeout": (_CONNECT_SECONDS, *[seconds] * 3)}
            try:
                with (
                    self.network.client(self.url, PURPOSE, abandoned) as client,
                    client.stream(
                        "GET" if body is None else "POST", self.url + path, follow_redirects=False, **given
                    ) as response,
                ):
                    if not response.is_success:
                        raise self._refusal(response.status_code, body_of(response, "reply"))
                    for data in read(response):
                        arrived.put(self._parsed(data))
                arrived.put(_END)
            except Exception as error:
                arrived.put(error)

        self.network.require_open()
        threading.Thread(target=receive, name="stillroom-network", daemon=True).start()
        try:
            while (item := self._next(arrived, stop, seconds)) is not _END:
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            abandoned.set()

    def _next(self, arrived: "queue.SimpleQueue[Any]", stop: threading.Event, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        while not stop.is_set():
            try:
                return arrived.get(timeout=POLL_SECONDS)
            except queue.Empty:
                self.network.require_open()
            if time.monotonic() > deadline:
                raise NetworkError(f"The model server at {self.host} said nothing for {seconds:g} seconds.")
        raise Cancelled

    def _parsed(self, data: bytes) -> Any:
        try:
            parsed = json.loads(data)
        except (ValueError, RecursionError):
            raise NetworkError(f"{self.url} does not answer as an OpenAI-compatible server does.") from None
        if isinstance(parsed, dict) and parsed.get("error"):
            raise NetworkError(f"The model server at {self.host} says: {self._cause(data)}")
        return parsed

    def _refusal(self, status: int, body: bytes) -> Refused:
        said = "It wants a key, or another one. Enter it in Settings." if status in (401, 403) else self._cause(body)
        return Refused(f"The model server at {self.host} answered HTTP {status}. {said}".strip(), status)

    def _cause(self, body: bytes) -> str:
        text = body.decode(errors="replace")
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            data = None
        said = text_at(data, "error", "message") or text_at(data, "error") or text_at(data, "message") or text
        return shorten(one_line(redacted(said, [self.key])), 300)


def _events(response: "httpx2.Response") -> Iterator[bytes]:
    """These servers put each event's JSON on one line."""
    size, rest = 0, b""
    for part in response.iter_bytes():
        if (size := size + len(part)) > MAX_BYTES:
            raise too_large("reply")
        *lines, rest = (rest + part).split(b"\n")
        for data in (line.removeprefix(b"data:").strip() for line in lines if line.startswith(b"data:")):
            if data == b"[DONE]":
                return
            yield data

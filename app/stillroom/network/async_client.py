"""HTTP clients for the SDKs that need an asynchronous one. They pass the same gate as the others."""

from collections.abc import AsyncIterator, Mapping

import httpx2

from stillroom.core.errors import AccessDenied
from stillroom.network import fetch
from stillroom.network.addresses import origin_of
from stillroom.network.gate import MAX_REDIRECTS, TIMEOUT_SECONDS, Network, size_of
from stillroom.network.proxies import proxy_for

AsyncClient = httpx2.AsyncClient


class Clients:
    """They reach only the origin of `url`. Whoever uses one ends it at Stop and at Vault Mode."""

    def __init__(self, network: Network, url: str, purpose: str, headers: Mapping[str, str]) -> None:
        self.refusal = 0
        """The status of the latest reply that was an error, which an SDK may not pass on."""
        self._network = network
        self._origin = origin_of(url)
        self._purpose = purpose
        self._headers = {"User-Agent": "Stillroom", "Accept-Encoding": "identity", **headers}

    def new(self, headers: Mapping[str, str] | None = None, **_: object) -> httpx2.AsyncClient:
        self._network.require_open()  # The system may look a name up in order to choose a proxy.
        return httpx2.AsyncClient(
            timeout=httpx2.Timeout(TIMEOUT_SECONDS, read=None),  # A stream of events may be silent for long.
            follow_redirects=True,
            max_redirects=MAX_REDIRECTS,
            headers={name.encode(): value.encode() for name, value in {**self._headers, **(headers or {})}.items()},
            transport=httpx2.AsyncHTTPTransport(proxy=proxy_for(*self._origin[:2])),
            event_hooks={"request": [self._admit], "response": [self._bound]},
        )

    async def _admit(self, request: httpx2.Request) -> None:
        if (origin := origin_of(str(request.url))) != self._origin:
            raise AccessDenied(f"It points to {origin[1]}:{origin[2]}, which is not the address that you gave.")
        self._network.record(origin[1], self._purpose, size_of(request))

    async def _bound(self, response: httpx2.Response) -> None:
        self.refusal = response.status_code if response.is_error else 0
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Bounded(response.stream, "event-stream" in response.headers.get("content-type", ""))


class _Bounded(httpx2.AsyncByteStream):
    """In a stream of events, the limit is on each."""

    def __init__(self, stream: httpx2.AsyncByteStream, has_events: bool) -> None:
        self._stream = stream
        self._has_events = has_events

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for part in self._stream:
            size = 0 if self._has_events and (b"\n\n" in part or b"\r\n\r\n" in part) else size + len(part)
            if size > fetch.MAX_BYTES:
                raise fetch.too_large("reply")
            yield part

    async def aclose(self) -> None:
        await self._stream.aclose()

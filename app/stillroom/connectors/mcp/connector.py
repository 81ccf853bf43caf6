"""Discover and call the tools of MCP servers, over sessions that stay open."""

import asyncio
import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from stillroom.connectors.loop import Loop
from stillroom.connectors.mcp.content import list_offers, output_of
from stillroom.connectors.records import AUTO, SSE, STREAMABLE, Connection, Offer
from stillroom.core.principal import Principal
from stillroom.network.addresses import host_of
from stillroom.network.gate import Network, NetworkError
from stillroom.tools.tool import Caller, Outdated, Output, Step

if TYPE_CHECKING:  # The SDK takes most of a second to load.
    from stillroom.connectors.mcp.session import Session

_STILL_THERE_SECONDS = 10


class McpConnector:
    def __init__(self, network: Network, loop: Loop, on_change: Callable[[Principal, Connection], None]) -> None:
        """`on_change` is told of a connection whose offers have turned out to be others."""
        self._network = network
        self._loop = loop
        self._on_change = on_change
        self._sessions: dict[str, Session] = {}
        """For the loop's thread alone."""

    def discover(self, connection: Connection, stop: threading.Event) -> Connection:
        if connection.style != AUTO:
            return self._discover(connection, stop)
        first, second = (SSE, STREAMABLE) if connection.url.rstrip("/").endswith("/sse") else (STREAMABLE, SSE)
        try:
            return self._discover(replace(connection, style=first), stop)
        except NetworkError:
            with suppress(NetworkError):
                briefly = replace(connection, style=second, seconds=min(connection.seconds, _STILL_THERE_SECONDS))
                return replace(self._discover(briefly, stop), seconds=connection.seconds)
            raise

    def step(self, connection: Connection, offer: Offer, caller: Caller, arguments: dict[str, Any]) -> Step:
        sent = json.dumps(arguments, indent=2, ensure_ascii=False)

        def run() -> Output:
            if connection.command:
                self._network.record(_place(connection), offer.name, len(sent.encode()))
            session, offers = self._loop.wait_for(self._open(connection), caller.stop, connection.seconds)
            if offers != connection.offers:
                self._on_change(caller.principal, replace(connection, offers=offers))
            if offer.fingerprint not in (each.fingerprint for each in offers):
                raise Outdated("The server has changed that tool, or no longer has it.")
            result = self._loop.wait_for(_call(session, offer, arguments), caller.stop, connection.seconds)
            return output_of(connection, offer, result)

        return Step(f"call {offer.name}", run, sent, [_place(connection)])

    def hang_up(self, name: str | None = None) -> None:
        """Without a name, on all of them."""

        async def end() -> None:
            for each in [each for each in self._sessions if name in (None, each)]:
                self._sessions.pop(each).end()

        if self._loop.started:
            self._loop.start(end())

    def _discover(self, connection: Connection, stop: threading.Event) -> Connection:
        if connection.command:
            self._network.record(_place(connection), f"{connection.name} (MCP)", 0)
        try:
            return replace(connection, offers=self._loop.wait_for(self._open(connection), stop, connection.seconds)[1])
        except BaseException:
            self.hang_up(connection.name)
            raise

    async def _open(self, connection: Connection) -> tuple["Session", tuple[Offer, ...]]:
        """Asking for the tools also finds a session that has died, so a call itself is never sent twice."""
        from stillroom.connectors.mcp.session import Session

        if session := self._sessions.get(connection.name):
            if not session.is_over and _identity(session.connection) == _identity(connection):
                with suppress(Exception):
                    client = await session.client()
                    async with asyncio.timeout(min(_STILL_THERE_SECONDS, connection.seconds / 2)):
                        return session, await list_offers(client, connection)
            session.end()
        session = self._sessions[connection.name] = Session(self._network, connection)
        client = await session.client()
        try:
            return session, await list_offers(client, connection)
        except Exception as error:
            session.end()
            raise session.explain(error) from None


async def _call(session: "Session", offer: Offer, arguments: dict[str, Any]) -> Any:
    client = await session.client()
    try:
        return await client.call_tool(offer.remote_name, arguments)
    except Exception as error:
        raise session.explain(error) from None


def _place(connection: Connection) -> str:
    return host_of(connection.url) if connection.url else f"the program {connection.name}"


def _identity(connection: Connection) -> object:
    return connection.style, connection.url, connection.command, connection.folder, dict(connection.secrets)

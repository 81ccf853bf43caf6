"""One open session with an MCP server. All of it runs on the loop's thread."""

import asyncio
import time
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any

import anyio
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from stillroom.connectors.loop import explained
from stillroom.connectors.mcp.content import mend
from stillroom.connectors.mcp.program import Program
from stillroom.connectors.records import SSE, Connection
from stillroom.core.errors import AccessDenied, StillroomError
from stillroom.network.async_client import Clients
from stillroom.network.gate import Network, NetworkError

_POLL_SECONDS, _GRACE_SECONDS = 0.1, 1.0


class Session:
    """The SDK must close a session in the task that opened it, so one task owns it from start to end."""

    def __init__(self, network: Network, connection: Connection) -> None:
        self.connection = connection
        self._network = network
        self._program = Program(connection) if connection.command else None
        purpose = f"{connection.name} (MCP)"
        self._clients = Clients(network, connection.url, purpose, connection.secrets) if connection.url else None
        self._client: Client | None = None
        self._failure: BaseException | None = None
        self._settled, self._ending = asyncio.Event(), asyncio.Event()
        self._scope = anyio.CancelScope()
        self._owner = asyncio.create_task(self._own())
        self._guard = asyncio.create_task(self._watch())

    @property
    def is_over(self) -> bool:
        return self._ending.is_set()

    async def client(self) -> Client:
        await self._settled.wait()
        if self._client is None:
            raise self.explain(self._failure or NetworkError("The session was ended."))
        return self._client

    def end(self) -> None:
        self._ending.set()

    def explain(self, error: BaseException) -> StillroomError:
        found = explained(self._failure or error, self._clients.refusal if self._clients else 0)
        if self._program and isinstance(found, NetworkError) and (said := self._program.last_words()):
            return NetworkError(f"{found} The program said: {said}")
        return found

    async def _own(self) -> None:
        try:
            with self._scope:
                async with AsyncExitStack() as stack:
                    client = Client(
                        await self._transport(stack), cache=None, validate_tool_results=False, middleware=[mend]
                    )
                    self._client = await stack.enter_async_context(client)
                    self._settled.set()
                    await self._ending.wait()
        except Exception as error:
            self._failure = self._failure or error
        finally:
            self._client = None
            self._settled.set()
            self._ending.set()

    async def _transport(self, stack: AsyncExitStack) -> AbstractAsyncContextManager[Any]:
        if self._program:
            return self._program.transport()
        assert self._clients
        if self.connection.style == SSE:
            return sse_client(self.connection.url, httpx_client_factory=self._clients.new)  # type: ignore[arg-type]
        return streamable_http_client(
            self.connection.url, http_client=await stack.enter_async_context(self._clients.new())
        )

    async def _watch(self) -> None:
        """End it without a word more at Vault Mode, whichever process turned that on, and politely otherwise."""
        deadline = time.monotonic() + self.connection.seconds
        try:
            while not self.is_over and (self._settled.is_set() or time.monotonic() < deadline):
                self._network.require_open()
                await asyncio.wait([self._owner], timeout=_POLL_SECONDS)
            if self._client:
                await asyncio.wait([self._owner], timeout=_GRACE_SECONDS)
        except AccessDenied as error:
            self._failure = error
        except StillroomError:
            pass  # The library cannot be read, so Vault Mode may be on.
        finally:
            self._ending.set()
            self._scope.cancel()
            if self._program:
                self._program.kill()

"""What every request passes first: Host and Origin, the key, the limits, and a watch for the client's leaving."""

import asyncio
import threading
import time
from collections import defaultdict, deque
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stillroom.accounts.api_keys import ApiKey
from stillroom.api.replies import error, status_of
from stillroom.api.visit import Visit
from stillroom.core.errors import StillroomError
from stillroom.core.text import size_in_words
from stillroom.network.addresses import is_loopback
from stillroom.workspace import Workspace

MAX_BODY, MAX_UPLOAD = 2_000_000, 200_000_000
MAX_PER_MINUTE = 600
AT_ONCE = {"chat": 8, "upload": 2, "other": 16}
BODY_SECONDS = 60
OPEN_PATHS = ("/docs", "/openapi.json")
_REFUSALS_LOGGED_PER_MINUTE = 10


class Refusal(Exception):
    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        self.reply = error(status, message, headers)


class Guard:
    """All but its thread-pool calls run on the server's one loop, so its counts need no lock."""

    def __init__(self, app: ASGIApp, workspace: Workspace, hosts: Collection[str]) -> None:
        """`hosts` are the names that it answers to besides those of loopback."""
        self.stops: set[threading.Event] = set()
        self.threads: list[threading.Thread] = []
        self._app = app
        self._workspace = workspace
        self._hosts = {host.lower().strip("[]") for host in hosts}
        self._recent: dict[str | None, deque[float]] = defaultdict(deque)
        self._under_way = dict.fromkeys(AT_ONCE, 0)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        try:
            self._require_own_site(headers, scope["scheme"])
            if scope["path"] in OPEN_PATHS:
                await self._app(scope, receive, send)
            else:
                await self._serve(await self._key(headers), scope, receive, send)
        except Refusal as refusal:
            await refusal.reply(scope, receive, send)

    def _require_own_site(self, headers: Headers, scheme: str) -> None:
        """A web page can reach loopback too, under its own name or as another origin."""
        host, name = headers.get("host", "").lower(), ""
        with suppress(ValueError):
            name = "" if set(host) & set("@/?#") else urlsplit(f"//{host}").hostname or ""
        if not (is_loopback(name) or name in self._hosts):
            raise Refusal(403, "The Host header names another server.")
        if headers.get("origin", f"{scheme}://{host}").lower() != f"{scheme}://{host}":
            raise Refusal(403, "Requests from web pages of another origin are refused.")

    async def _key(self, headers: Headers) -> ApiKey:
        workspace, user = self._workspace, self._workspace.user
        scheme, _, given = headers.get("authorization", "").partition(" ")
        try:
            await run_in_threadpool(workspace.switches.require_open, user)
            key = await run_in_threadpool(
                workspace.api_keys.find, user, given.strip() if scheme.lower() == "bearer" else ""
            )
            if key is None and self._is_within_rate(None, _REFUSALS_LOGGED_PER_MINUTE):
                await run_in_threadpool(workspace.log.record, user, "API key refused", "denied")
        except StillroomError as failure:
            raise Refusal(status_of(failure), str(failure)) from None
        if key is None:
            raise Refusal(
                401,
                "Send a key as Authorization: Bearer KEY. `stillroom key add` makes one.",
                {"WWW-Authenticate": "Bearer"},
            )
        if not self._is_within_rate(key.name, MAX_PER_MINUTE):
            raise Refusal(429, f"A key can make {MAX_PER_MINUTE} requests a minute.", {"Retry-After": "10"})
        return key

    def _is_within_rate(self, name: str | None, most: int) -> bool:
        recent, now = self._recent[name], time.monotonic()
        while recent and recent[0] < now - 60:
            recent.popleft()
        if is_within := len(recent) < most:
            recent.append(now)
        return is_within

    async def _serve(self, key: ApiKey, scope: Scope, receive: Receive, send: Send) -> None:
        is_upload = scope["method"] == "POST" and scope["path"].startswith("/v1/sources/")
        kind = "chat" if scope["path"].startswith("/v1/chat/") else "upload" if is_upload else "other"
        if self._under_way[kind] >= AT_ONCE[kind]:
            raise Refusal(503, "Stillroom is busy with other requests. Try again shortly.", {"Retry-After": "5"})
        self._under_way[kind] += 1
        self.stops.add(stop := threading.Event())
        try:
            body = await _body(scope, receive, MAX_UPLOAD if is_upload else MAX_BODY)
            await self._pass_on(
                {**scope, "visit": Visit(self._workspace, key, stop, self.threads)}, body, receive, send, stop
            )
        finally:
            stop.set()
            self.stops.discard(stop)
            self._under_way[kind] -= 1

    async def _pass_on(self, scope: Scope, body: bytes, receive: Receive, send: Send, stop: threading.Event) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def watch() -> Message:
            message = await receive()
            stop.set()
            return message

        async def replay() -> Message:
            return unread.pop() if unread else await asyncio.shield(leaving)

        leaving = asyncio.create_task(watch())
        try:
            await self._app(scope, replay, send)
        finally:
            leaving.cancel()


async def _body(scope: Scope, receive: Receive, most: int) -> bytes:
    too_large = Refusal(413, f"The body is larger than {size_in_words(most)}, which is the limit.")
    if (stated := Headers(scope=scope).get("content-length", "")).isdecimal() and int(stated) > most:
        raise too_large
    body = bytearray()
    while True:
        try:
            message = await asyncio.wait_for(receive(), BODY_SECONDS)
        except TimeoutError:
            raise Refusal(408, "The body stopped coming.") from None
        if message["type"] != "http.request":
            raise Refusal(400, "The body was cut off.")
        body += message.get("body", b"")
        if len(body) > most:
            raise too_large
        if not message.get("more_body"):
            return bytes(body)

"""The forms in which the API replies: JSON, errors as OpenAI has them, and server-sent events."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import suppress
from typing import Any

from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel

from stillroom.core.errors import AccessDenied, Ambiguous, Cancelled, InvalidInput, NotFound, StillroomError
from stillroom.core.faults import describe
from stillroom.core.redaction import redacted

_STATUSES = {NotFound: 404, AccessDenied: 403, Ambiguous: 409, InvalidInput: 400, Cancelled: 503, StillroomError: 422}
_TYPES = {401: "authentication_error", 403: "permission_error", 404: "not_found_error", 429: "rate_limit_error"}
_TYPES |= {500: "server_error", 503: "busy"}


class Problem(BaseModel):
    message: str
    type: str


class ErrorBody(BaseModel):
    error: Problem


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return _encoded(content)


def error_body(status: int, message: str) -> dict[str, Any]:
    return {"error": {"message": message, "type": _TYPES.get(status, "invalid_request_error")}}


def error(status: int, message: str, headers: Mapping[str, str] | None = None) -> Json:
    return Json(error_body(status, message), status, headers)


def status_of(failure: Exception) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(failure, kind)), 500)


def event(data: Any, name: str = "") -> bytes:
    return f"event: {name}\n".encode() * bool(name) + b"data: " + _encoded(data) + b"\n\n"


def streamed(events: Iterator[bytes], threads: list[threading.Thread]) -> StreamingResponse:
    """They are made on a thread of their own, which runs to its end whether or not the client stays."""

    def make(loop: asyncio.AbstractEventLoop, made: asyncio.Queue[bytes]) -> None:
        def put(each: bytes) -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(made.put_nowait, each)

        try:
            for each in events:
                put(each)
        except Exception as failure:
            put(event(error_body(status_of(failure), describe(failure)), "error"))
        put(b"")

    async def relay() -> AsyncIterator[bytes]:
        made: asyncio.Queue[bytes] = asyncio.Queue()
        thread = threading.Thread(target=make, args=(asyncio.get_running_loop(), made), name="stillroom-api-stream")
        thread.start()
        threads[:] = [*(each for each in threads if each.is_alive()), thread]
        while each := await made.get():
            yield each

    return StreamingResponse(relay(), media_type="text/event-stream")


def _encoded(content: Any) -> bytes:
    return json.dumps(redacted(json.loads(json.dumps(content)), ())).encode()

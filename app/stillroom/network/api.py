"""One request to an address that the user or Stillroom has fixed. No redirect is followed, as it may carry a key."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from stillroom.core.redaction import redacted
from stillroom.network.fetch import body_of
from stillroom.network.gate import Network, NetworkError


@dataclass(frozen=True)
class ApiRequest:
    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: str = ""
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """They are taken out of the reply."""


@dataclass(frozen=True)
class ApiReply:
    status: int
    text: str
    data: Any
    """None unless the text is JSON."""


def posting(url: str, data: Any, headers: Mapping[str, str], *secrets: str) -> ApiRequest:
    return ApiRequest("POST", url, {"Content-Type": "application/json", **headers}, json.dumps(data), secrets)


def send(
    network: Network, request: ApiRequest, purpose: str, stop: threading.Event, seconds: float | None = None
) -> ApiReply:
    def exchange(abandoned: threading.Event) -> tuple[int, bytes, str]:
        headers = {name.encode(): value.encode() for name, value in request.headers.items()}
        with network.client(request.url, purpose, abandoned) as client:
            client.headers["Accept-Encoding"] = "identity"
            given: dict[str, Any] = {"headers": headers, "content": request.body.encode() or None}
            given |= {"timeout": seconds + 1} if seconds else {}
            with client.stream(request.method, request.url, follow_redirects=False, **given) as response:
                return response.status_code, body_of(response, "reply"), response.encoding or "utf-8"

    try:
        status, body, encoding = network.wait_for(exchange, stop, seconds)
    except NetworkError as error:
        raise NetworkError(redacted(str(error), request.secrets)) from None
    text = body.decode(encoding, errors="replace").removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    return ApiReply(status, redacted(text, request.secrets), redacted(data, request.secrets))


def at(data: Any, *path: str) -> Any:
    """The value at a path of keys in a reply, or None if it has another shape."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def text_at(data: Any, *path: str) -> str:
    return str(value) if isinstance(value := at(data, *path), str | int | float) else ""


def list_at(data: Any, *path: str) -> list[Any]:
    return value if isinstance(value := at(data, *path), list) else []

"""One request to a service. No redirect is followed, as it may carry a key."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from stillroom.core.encoding import text_of
from stillroom.core.redaction import redacted
from stillroom.core.text import shorten, size_in_words
from stillroom.network.fetch import body_of, opened
from stillroom.network.gate import Network, NetworkError


@dataclass(frozen=True)
class ApiRequest:
    method: str
    url: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: str = ""
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """They are taken out of the reply."""
    only_public: bool = False
    """For an address that may have come from a document or a model."""


@dataclass(frozen=True)
class ApiReply:
    status: int
    text: str
    data: Any
    """None unless the text is JSON."""

    def require_success(self) -> None:
        if not 200 <= self.status < 300:
            moved = " It redirects, and is not followed." * (300 <= self.status < 400)
            raise NetworkError(f"The server answered HTTP {self.status}.{moved} {shorten(self.text, 300)}".strip())


def posting(url: str, data: Any, headers: Mapping[str, str], *secrets: str) -> ApiRequest:
    return ApiRequest("POST", url, {"Content-Type": "application/json", **headers}, json.dumps(data), secrets)


def send(
    network: Network, request: ApiRequest, purpose: str, stop: threading.Event, seconds: float | None = None
) -> ApiReply:
    def exchange(abandoned: threading.Event) -> tuple[int, bytes, str | None]:
        headers = {name.encode(): value.encode() for name, value in request.headers.items()}
        content = request.body.encode() or None
        if request.only_public:
            with opened(network, request.method, request.url, purpose, abandoned, headers, content) as response:
                return response.status_code, body_of(response, "reply"), response.charset_encoding
        with network.client(request.url, purpose, abandoned) as client:
            client.headers["Accept-Encoding"] = "identity"
            given: dict[str, Any] = {"headers": headers, "content": content}
            given |= {"timeout": seconds + 1} if seconds else {}
            with client.stream(request.method, request.url, follow_redirects=False, **given) as response:
                return response.status_code, body_of(response, "reply"), response.charset_encoding

    try:
        status, body, encoding = network.wait_for(exchange, stop, seconds)
    except NetworkError as error:
        raise NetworkError(redacted(str(error), request.secrets)) from None
    text = _text_of(body, encoding)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    return ApiReply(status, redacted(text, request.secrets), redacted(data, request.secrets))


def _text_of(body: bytes, charset: str | None) -> str:
    text = None if body.startswith(b"%PDF-") else text_of(body, charset)
    return f"(A file of {size_in_words(len(body))}, which is not text.)" if text is None else text


def at(data: Any, *path: str) -> Any:
    """The value at a path of keys in a reply, or None if it has another shape."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def text_at(data: Any, *path: str) -> str:
    return str(value) if isinstance(value := at(data, *path), str | int | float) else ""


def list_at(data: Any, *path: str) -> list[Any]:
    return value if isinstance(value := at(data, *path), list) else []

"""What the search services have in common."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from stillroom.core.text import shorten
from stillroom.network.api import ApiRequest, send, text_at
from stillroom.network.gate import Network, NetworkError

_USUAL_CAUSES = {401: "refused the key", 403: "refused the key", 429: "says that its rate limit has been reached"}


@dataclass(frozen=True)
class Result:
    title: str
    url: str
    snippet: str


@dataclass(frozen=True)
class Asker:
    """Makes the requests of one tool call."""

    network: Network
    purpose: str
    stop: threading.Event

    def ask(self, service: str, request: ApiRequest, causes: Mapping[int, str] | None = None) -> dict[str, Any]:
        """`causes` say what the service means by a status, where that is not the usual."""
        reply = send(self.network, request, self.purpose, self.stop)
        if reply.status != 200:
            cause = (_USUAL_CAUSES | dict(causes or {})).get(reply.status, "gave no result")
            places = (("detail", "error"), ("error", "detail"), ("error", "message"), ("message",))
            said = next(filter(None, (text_at(reply.data, *place) for place in places)), "")
            raise NetworkError(f"{service} {cause} (HTTP {reply.status}). {shorten(said, 200)}".strip())
        if not isinstance(reply.data, dict):
            raise NetworkError(f"{service}'s answer cannot be understood.")
        return reply.data

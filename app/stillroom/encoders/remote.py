"""An embedding model on the model server."""

import math
import threading
import time
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from stillroom.core.progress import Progress
from stillroom.core.remote import REMOTE
from stillroom.encoders.base import Embedder
from stillroom.encoders.profile import PROBE, EmbedderChoice, Profile
from stillroom.network.api import at, list_at
from stillroom.network.gate import NetworkError
from stillroom.network.model_server import ModelServer

_AT_ONCE = 32
_MOST_DIMENSIONS = 8192
_SECONDS = 120
_PROFILE_SECONDS = 60
"""So long a swap of the server's model can go unnoticed."""
_UNRELATED = (
    "Glaciers retreat when summers grow warmer.",
    "She tuned the violin.",
    "Preheat the oven, and sift the flour.",
)


class RemoteEmbedder(Embedder):
    installed = True

    def __init__(self, choice: EmbedderChoice, server: ModelServer) -> None:
        self.choice = choice
        self._server = server
        self._profile: tuple[float, Profile] | None = None

    def install(self, stop: threading.Event) -> Iterator[Progress]:
        return iter(())

    def profile(self, stop: threading.Event | None = None) -> Profile:
        from stillroom.encoders.closeness import similarities

        if self._profile is None or time.monotonic() - self._profile[0] > _PROFILE_SECONDS:
            probe, *others = self.embed([PROBE, *_UNRELATED], stop)
            apart = similarities(probe, others, Profile(probe))
            self._profile = time.monotonic(), Profile(probe, "remote", unrelated=min(0.95, sum(apart) / len(apart)))
        return self._profile[1]

    def close(self) -> None:
        self._profile = None

    def _call(self, texts: Sequence[str], prefix: str, asking: bool, stop: threading.Event | None) -> list[bytes]:
        endpoint, vectors = self._server.endpoint(), list[bytes]()
        for start in range(0, len(texts), _AT_ONCE):
            batch = [prefix + text for text in texts[start : start + _AT_ONCE]]
            body = {"model": self.choice.model.removeprefix(REMOTE), "input": batch, "encoding_format": "float"}
            listed = list_at(endpoint.call("/embeddings", body, stop or threading.Event(), _SECONDS), "data")
            by_place = {str(at(each, "index")): at(each, "embedding") for each in listed}
            vectors += [_unit(by_place.get(str(place))) for place in range(len(batch))]
        if not all(vectors) or len(set(map(len, vectors))) > 1:
            raise NetworkError(f"The model server at {endpoint.host} did not give a usable vector for each text.")
        return vectors


def _unit(values: Any) -> bytes:
    """Empty if they are not a vector. With a length of 1, every distance ranks as the cosine does."""
    try:
        length = math.hypot(*values) if len(values) <= _MOST_DIMENSIONS else 0
    except (TypeError, OverflowError):
        return b""
    return array("f", (value / length for value in values)).tobytes() if 0 < length < math.inf else b""

"""all-MiniLM-L6-v2 in a child process: texts in, unit vectors out."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from stillroom.core.progress import Progress
from stillroom.network.hub import Hub, HubFile
from stillroom.workers.worker import Worker

ID = "all-minilm-l6-v2"
MAX_TOKENS = 256

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_PATIENCE_SECONDS = 120


class Embedder:
    """A vector is 384 float32 values as bytes, which is how sqlite-vec takes it."""

    def __init__(self, models: Path, hub: Hub) -> None:
        self._folder = models / ID
        self._hub = hub
        self._installing = threading.Lock()
        self.tokenizer, weights = (self._folder / name for name in _FILES)
        self._worker = Worker(
            "The search model", "stillroom.encoders.onnx:OnnxEncoder", weights, self.tokenizer, MAX_TOKENS
        )

    @property
    def installed(self) -> bool:
        return all((self._folder / name).exists() for name in _FILES)

    def install(self, stop: threading.Event) -> Iterator[Progress]:
        """Download what is missing: 24 MB, once for each machine."""
        with self._installing:
            for name, sha256 in _FILES.items():
                if not (target := self._folder / name).exists():
                    file = HubFile(_REPOSITORY, name, _REVISION, sha256)
                    yield from self._hub.download(file, target, "the search model", stop)

    def embed(self, texts: Sequence[str], stop: threading.Event | None = None) -> list[bytes]:
        vectors: list[bytes] = self._worker.call("embed", texts, stop=stop, patience=_PATIENCE_SECONDS)
        return vectors

    def similarities(
        self, queries: Sequence[str], texts: Sequence[str], stop: threading.Event | None = None
    ) -> list[list[float]]:
        """For each query, its cosine to each text."""
        table: list[list[float]] = self._worker.call(
            "similarities", queries, texts, stop=stop, patience=_PATIENCE_SECONDS
        )
        return table

    def close(self) -> None:
        self._worker.close()

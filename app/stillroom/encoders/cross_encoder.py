"""A model in a child process that reads a query and a passage together, and says how well they fit."""

import threading
from collections.abc import Sequence
from pathlib import Path

from stillroom.encoders.catalogue import RERANKER
from stillroom.encoders.files import OnnxFiles
from stillroom.network.hub import Hub
from stillroom.workers.worker import Worker

_PATIENCE_SECONDS = 120


class CrossEncoder:
    def __init__(self, models: Path, hub: Hub) -> None:
        self.files = files = OnnxFiles(RERANKER, models, hub)
        arguments = (files.weights, files.tokenizer, RERANKER.max_tokens)
        self._worker = Worker("The reranker", "stillroom.encoders.onnx:OnnxRanker", *arguments)

    def rank(self, query: str, texts: Sequence[str], stop: threading.Event) -> list[float]:
        """From 0 to 1 for each text. The model is downloaded at its first use."""
        for _ in self.files.install(stop):
            pass
        return list(self._worker.call("rank", query, texts, stop=stop, patience=_PATIENCE_SECONDS))

    def close(self) -> None:
        self._worker.close()

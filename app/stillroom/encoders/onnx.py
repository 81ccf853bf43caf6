"""Run a sentence encoder on ONNX Runtime. This is the service in the embedder's child process."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from stillroom.core.errors import Cancelled
from stillroom.encoders.tokens import Tokens
from stillroom.workers.cpu import usable_cores


class OnnxEncoder:
    """Runs one text on each core, unbatched.

    That wastes nothing on padding. It also makes a text's vector repeatable: an int8 model scales its activations by
    the whole batch.
    """

    def __init__(self, cancelled: threading.Event, weights: Path, tokenizer: Path, max_tokens: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokens = Tokens(tokenizer)
        self._max_tokens = max_tokens
        self._cancelled = cancelled
        self._pool = ThreadPoolExecutor(usable_cores())

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        return [vector.tobytes() for vector in self._pool.map(self._vector, texts)]

    def similarities(self, queries: Sequence[str], texts: Sequence[str]) -> list[list[float]]:
        vectors = list(self._pool.map(self._vector, [*queries, *texts]))
        return [[float(query @ text) for text in vectors[len(queries) :]] for query in vectors[: len(queries)]]

    def _vector(self, text: str) -> NDArray[np.float32]:
        if self._cancelled.is_set():
            raise Cancelled
        ids = np.array([self._tokens.ids(text, self._max_tokens)], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        mean /= np.linalg.norm(mean)
        return mean

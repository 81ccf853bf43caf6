"""Run a sentence encoder on ONNX Runtime. This is the service in the embedder's child process."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from stillroom.core.errors import Cancelled
from stillroom.encoders.tokens import Tokens
from stillroom.workers.cpu import usable_cores

_MOST_WINDOWS = 12
"""A text that is too long for the model is read in parts, which are averaged. These hold the largest chunk."""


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
        windows = self._tokens.windows(text, self._max_tokens, _MOST_WINDOWS)
        total: NDArray[np.float32] = np.sum([self._sum_of_tokens(window) for window in windows], axis=0)
        total /= np.linalg.norm(total)
        return total

    def _sum_of_tokens(self, window: list[int]) -> Any:
        ids = np.array([window], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0].sum(axis=0)

"""Run encoders on ONNX Runtime. These are services in child processes."""

import math
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from stillroom.core.errors import Cancelled
from stillroom.encoders.profile import PROBE, Distance, EmbedderChoice, Profile
from stillroom.encoders.tokens import Tokens
from stillroom.workers.cpu import usable_cores

_MOST_TOKENS = 3072
"""A text that is too long for the model is read in parts, which are averaged. These hold the largest chunk."""


class _Bert:
    """Runs one text on each core, unbatched.

    That wastes nothing on padding. It also makes a text's result repeatable: an int8 model scales its activations by
    the whole batch.
    """

    _keeps_buffers = True
    _shares_a_text = False
    """Whether the cores also work together on one text, for a model that is often given only one."""

    def __init__(self, cancelled: threading.Event, weights: Path, tokenizer: Path, max_tokens: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = usable_cores() if self._shares_a_text else 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # The chat model needs the cores next.
        options.enable_cpu_mem_arena = self._keeps_buffers
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokens = Tokens(tokenizer)
        self._max_tokens = max_tokens
        self._cancelled = cancelled
        self._pool = ThreadPoolExecutor(usable_cores())

    def _run(self, first: list[int], second: Sequence[int] = ()) -> Any:
        if self._cancelled.is_set():
            raise Cancelled
        ids = np.array([[*first, *second]], dtype=np.int64)
        types = np.array([[0] * len(first) + [1] * len(second)], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": types}
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]


class OnnxEncoder(_Bert):
    def profile(self, choice: EmbedderChoice) -> Profile:
        (probe,) = self.embed([PROBE], choice.passage_prefix, False)
        if choice.distance is Distance.L2:  # Unit vectors at right angles are the root of 2 apart.
            return Profile(probe, distance=Distance.L2, unrelated=-2, identical=0)
        return Profile(probe, distance=choice.distance or Distance.COSINE)

    def embed(self, texts: Sequence[str], prefix: str, asking: bool) -> list[bytes]:
        return list(self._pool.map(self._vector, (prefix + text for text in texts)))

    def _vector(self, text: str) -> bytes:
        windows = self._tokens.windows(text, self._max_tokens, _MOST_TOKENS // self._max_tokens)
        total = np.sum([self._run(window).sum(axis=0) for window in windows], axis=0)
        return bytes((total / np.linalg.norm(total)).tobytes())


class OnnxRanker(_Bert):
    def rank(self, query: str, texts: Sequence[str]) -> list[float]:
        (asked,) = self._tokens.windows(query, self._max_tokens // 4, 1)

        def relevance(text: str) -> float:
            windows = self._tokens.windows(text, self._max_tokens - len(asked), _MOST_TOKENS // self._max_tokens)
            logit = max(float(self._run(asked, window[1:])[0]) for window in windows)
            return 1 / (1 + math.exp(-logit / 4))  # Its logits run from -11 to 11, which a plain sigmoid flattens.

        return list(self._pool.map(relevance, texts))


class OnnxJudge(_Bert):
    _keeps_buffers = False
    _shares_a_text = True

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        """For each premise and claim, the probabilities of its classes. What is too long loses its end."""

        def classify(pair: tuple[str, str]) -> list[float]:
            (claim,) = self._tokens.windows(pair[1], self._max_tokens // 3, 1)
            (premise,) = self._tokens.windows(pair[0], self._max_tokens - len(claim), 1)
            odds = np.exp(self._run(premise, claim[1:]))
            return list(map(float, odds / odds.sum()))

        return list(self._pool.map(classify, pairs))

"""Time llama.cpp on a few empty layers of a real model's shape, before any model is downloaded.

It runs in a child process.
"""

import math
import threading
import time
from collections.abc import Callable
from pathlib import Path

import gguf
import numpy as np

from stillroom.llm.context import Context
from stillroom.llm.speed import Speed
from stillroom.llm.weights import Weights

_LAYERS, _WIDTH, _INNER, _HEADS, _TOKENS = 5, 2048, 8192, 16, 256
"""Its weights take 190 MB, more than a processor's cache holds."""
_READ, _WRITTEN, _TRIES = 64, 8, 3
_KIND = gguf.GGMLQuantizationType.Q4_K


class SpeedTest:
    def __init__(self, cancelled: threading.Event) -> None:
        self._cancelled = cancelled

    def run(self, path: Path, gpu: bool) -> Speed:
        """The layers are written to `path`."""
        _write_model(path)
        gigabytes, weights = path.stat().st_size / 1e9, Weights(path, gpu=gpu)
        context = Context(weights, _TOKENS, self._cancelled)

        def best_seconds(work: Callable[[], object]) -> float:
            best = math.inf
            for _ in range(_TRIES):
                context.keep(0)
                started = time.perf_counter()
                work()
                best = min(best, time.perf_counter() - started)
            return best

        def feed(count: int) -> None:
            context.append([1] * count)
            context.logits()  # It waits for a GPU.

        reading, writing = best_seconds(lambda: feed(_READ)), best_seconds(lambda: [*map(feed, [1] * _WRITTEN)])
        return Speed(gigabytes * _READ / reading, gigabytes * _WRITTEN / writing)


def _write_model(path: Path) -> None:
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(_LAYERS)
    writer.add_context_length(_TOKENS)
    writer.add_embedding_length(_WIDTH)
    writer.add_feed_forward_length(_INNER)
    writer.add_head_count(_HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_vocab_size(_TOKENS)
    writer.add_tokenizer_model("none")
    matrices = {"token_embd": (_TOKENS, _WIDTH)}
    norms = ["output_norm"]
    for layer in (f"blk.{number}" for number in range(_LAYERS)):
        matrices |= {f"{layer}.attn_{part}": (_WIDTH, _WIDTH) for part in ("q", "k", "v", "output")}
        matrices |= {f"{layer}.ffn_{part}": (_INNER, _WIDTH) for part in ("gate", "up")}
        matrices[f"{layer}.ffn_down"] = _WIDTH, _INNER
        norms += (f"{layer}.attn_norm", f"{layer}.ffn_norm")
    for name, shape in matrices.items():
        writer.add_tensor(
            f"{name}.weight", np.zeros(gguf.quant_shape_to_byte_shape(shape, _KIND), np.uint8), raw_dtype=_KIND
        )
    for name in norms:
        writer.add_tensor(f"{name}.weight", np.ones(_WIDTH, np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()

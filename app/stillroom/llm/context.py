"""llama.cpp's memory of the tokens read so far. Used in a child process."""

import ctypes
import threading

import llama_cpp

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.llm.weights import Weights
from stillroom.workers.cpu import usable_cores

_BATCH = 256
_ABORTED = 2


class Context:
    def __init__(self, weights: Weights, size: int, cancelled: threading.Event) -> None:
        options = llama_cpp.llama_context_default_params()
        options.n_ctx = min(size, llama_cpp.llama_model_n_ctx_train(weights.handle) or size)
        options.n_batch = options.n_ubatch = _BATCH
        options.n_threads = options.n_threads_batch = usable_cores()
        options.swa_full = True  # Without it, sliding-window models cannot reuse a prefix.
        handle = llama_cpp.llama_init_from_model(weights.handle, options)
        if not handle:
            raise StillroomError("There is not enough memory for this model. Choose a smaller one.")
        self.handle = handle
        self.size = int(options.n_ctx)
        self.tokens: list[int] = []
        self._lane = ""
        self._aside: dict[str, tuple[list[int], ctypes.Array[ctypes.c_uint8]]] = {}
        self._memory = llama_cpp.llama_get_memory(handle)
        # Asked between the steps of a batch, so that Stop also works while a long prompt is being read.
        self._should_abort = llama_cpp.ggml_abort_callback(lambda _: cancelled.is_set())
        llama_cpp.llama_set_abort_callback(handle, self._should_abort, None)

    def switch(self, lane: str) -> None:
        """Put the content aside, and take up what `lane` last held, so that two kinds of prompt each keep a prefix."""
        if lane == self._lane:
            return
        state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(self.handle, 0))()
        llama_cpp.llama_state_seq_get_data(self.handle, state, len(state), 0)
        self._aside[self._lane], self._lane = (list(self.tokens), state), lane
        self._keep(0)
        tokens, saved = self._aside.pop(lane, ([], state))
        if tokens and llama_cpp.llama_state_seq_set_data(self.handle, saved, len(saved), 0):
            self.tokens = tokens

    def read(self, prompt: list[int]) -> None:
        """Make `prompt` the content, reading only what follows the part that is already there."""
        shared = 0
        for old, new in zip(self.tokens, prompt[:-1], strict=False):  # The last token is read for its logits.
            if old != new:
                break
            shared += 1
        self._keep(shared)
        self.append(prompt[len(self.tokens) :])

    def append(self, tokens: list[int]) -> None:
        for start in range(0, len(tokens), _BATCH):
            batch = tokens[start : start + _BATCH]
            array = (llama_cpp.llama_token * len(batch))(*batch)
            if status := llama_cpp.llama_decode(self.handle, llama_cpp.llama_batch_get_one(array, len(batch))):
                self._keep(len(self.tokens))
                raise Cancelled if status == _ABORTED else StillroomError(f"The model failed (code {status}).")
            self.tokens += batch

    def _keep(self, count: int) -> None:
        assert self._memory
        rolled_back = llama_cpp.llama_memory_seq_rm(self._memory, 0, count, -1)
        if not rolled_back or llama_cpp.llama_memory_seq_pos_max(self._memory, 0) != count - 1:
            llama_cpp.llama_memory_clear(self._memory, False)  # Recurrent and hybrid models can only start again.
            count = 0
        del self.tokens[count:]

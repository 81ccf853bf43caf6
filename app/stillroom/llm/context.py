"""llama.cpp's memory of the tokens read so far. Used in a child process."""

import ctypes
import threading
import time
from collections.abc import Sequence
from typing import Any

import llama_cpp
import numpy as np

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.llm.encoding import shared_length
from stillroom.llm.weights import Weights
from stillroom.workers.cpu import usable_cores

BATCH = 256
TIMED_TOKENS = 32
"""A smaller batch says little about the speed of reading."""
_ABORTED = 2
FIRST_ROOM = 1792
"""In tokens. Each takes up to 200 KB whether it is used or not, and a usual question needs no more than these."""


class Context:
    def __init__(self, weights: Weights, size: int, cancelled: threading.Event) -> None:
        self.size = min(size, llama_cpp.llama_model_n_ctx_train(weights.handle) or size)
        self.tokens: list[int] = []
        self.reading_speed = 0.0
        self._weights = weights
        self._batch = llama_cpp.llama_batch_init(BATCH, 0, 1)
        # Asked between the steps of a batch, so that Stop also works while a long prompt is being read.
        self._should_abort = llama_cpp.ggml_abort_callback(lambda _: cancelled.is_set())
        # A GPU that is too small must fail now, while the CPU can still take over.
        self._open(self.size if weights.on_gpu else min(self.size, FIRST_ROOM))

    def make_room(self, tokens: int) -> None:
        """For so many in all. What has been read is kept."""
        if (before := self.room) >= min(tokens, self.size):
            return
        held, state = self.tokens, self.save()
        llama_cpp.llama_free(self.handle)
        self.tokens = []
        try:
            self._open(min(self.size, max(tokens + BATCH, before * 5 // 4)))
        except StillroomError:
            self._open(before)
            raise
        self.restore(held, state)
        if self.tokens != held:
            self.append(held, outputs=0)

    def reusable(self, wanted: Sequence[int]) -> int:
        """How many of these tokens are there already, and can be kept."""
        shared = shared_length(self.tokens, wanted)
        return shared if shared == len(self.tokens) or (self._weights.can_forget and self._holds_window(shared)) else 0

    def keep(self, count: int) -> None:
        """Forget what follows. If the model cannot, it forgets everything."""
        assert self._memory
        rolled_back = self._holds_window(count) and llama_cpp.llama_memory_seq_rm(self._memory, 0, count, -1)
        if not rolled_back or llama_cpp.llama_memory_seq_pos_max(self._memory, 0) != count - 1:
            llama_cpp.llama_memory_clear(self._memory, False)
            count = 0
        del self.tokens[count:]

    def wipe(self) -> None:
        assert self._memory
        llama_cpp.llama_memory_clear(self._memory, True)
        self.tokens = []

    def append(self, tokens: Sequence[int], outputs: int = 1) -> None:
        """The last `outputs` of them get logits."""
        self.make_room(len(self.tokens) + len(tokens))
        for start in range(len(tokens) % BATCH - BATCH, len(tokens), BATCH):  # The last batch is a full one.
            if part := tokens[max(start, 0) : start + BATCH]:
                self._decode(part, outputs if start + BATCH == len(tokens) else 0)

    def logits(self, place: int = -1) -> Any:
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self.handle, place), (self._weights.size,))

    @property
    def state_bytes(self) -> int:
        return int(llama_cpp.llama_state_seq_get_size(self.handle, 0))

    def save(self) -> bytearray:
        state = bytearray(self.state_bytes)
        llama_cpp.llama_state_seq_get_data(self.handle, _pointer(state), len(state), 0)
        return state

    def restore(self, tokens: Sequence[int], state: bytes | bytearray) -> None:
        self.keep(0)
        self.make_room(len(tokens))
        if llama_cpp.llama_state_seq_set_data(self.handle, _pointer(state), len(state), 0):
            self.tokens = list(tokens)

    def _open(self, room: int) -> None:
        options, on_gpu = llama_cpp.llama_context_default_params(), self._weights.on_gpu
        options.n_ctx = room
        options.n_batch = options.n_ubatch = BATCH
        options.n_threads = options.n_threads_batch = usable_cores()
        options.offload_kqv = options.op_offload = on_gpu
        if not on_gpu:  # A CPU writes faster without it: by half, after 900 tokens.
            options.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        options.swa_full = True  # Without it, sliding-window models cannot reuse a prefix.
        handle = llama_cpp.llama_init_from_model(self._weights.handle, options)
        if not handle:
            raise StillroomError("There is not enough memory for this model. Choose a smaller one, or less context.")
        self.handle, self.room = handle, room
        self._memory = llama_cpp.llama_get_memory(handle)
        llama_cpp.llama_set_abort_callback(handle, self._should_abort, None)

    def _holds_window(self, count: int) -> bool:
        """Whether the token at `count` would find all that it looks back at. A saved state has only one window."""
        assert self._memory
        first_needed = max(0, count - self._weights.window + 1)
        return not self._weights.window or llama_cpp.llama_memory_seq_pos_min(self._memory, 0) <= first_needed

    def _decode(self, tokens: Sequence[int], outputs: int) -> None:
        batch, started = self._batch, time.monotonic()
        batch.n_tokens = len(tokens)
        for at, token in enumerate(tokens):
            batch.token[at], batch.pos[at], batch.logits[at] = token, len(self.tokens) + at, at >= len(tokens) - outputs
            batch.n_seq_id[at], batch.seq_id[at][0] = 1, 0
        if status := llama_cpp.llama_decode(self.handle, batch):
            self.keep(len(self.tokens))
            raise Cancelled if status == _ABORTED else StillroomError(f"The model failed (code {status}).")
        self.tokens += tokens
        if len(tokens) >= TIMED_TOKENS:
            llama_cpp.llama_synchronize(self.handle)  # A GPU works on after the call has returned.
            speed = len(tokens) / (time.monotonic() - started)
            self.reading_speed = (speed + 3 * (self.reading_speed or speed)) / 4


def _pointer(data: bytes | bytearray) -> Any:
    return np.frombuffer(data, np.uint8).ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))

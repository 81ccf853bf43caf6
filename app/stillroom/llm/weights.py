"""A GGUF file opened by llama.cpp, with its vocabulary and chat template. Used in a child process."""

import ctypes
import functools
import os
import threading
from contextlib import suppress
from pathlib import Path

import llama_cpp

from stillroom.core.errors import StillroomError
from stillroom.llm import backend
from stillroom.llm.encoding import Encoding
from stillroom.llm.model import THINKING, Randomness
from stillroom.llm.template import ChatTemplate
from stillroom.llm.vocabulary import Vocabulary

_ALL_LAYERS = 999


class Weights:
    def __init__(self, path: Path, *, vocabulary_only: bool = False, gpu: bool = False) -> None:
        backend.start()
        options = llama_cpp.llama_model_default_params()
        options.vocab_only = vocabulary_only
        self.on_gpu = gpu and bool(llama_cpp.llama_supports_gpu_offload())
        options.n_gpu_layers = _ALL_LAYERS if self.on_gpu else 0
        if not self.on_gpu:  # Most weights are rearranged for the processor, so a mapped file would be a second copy.
            options.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
        handle = llama_cpp.llama_model_load_from_file(os.fsencode(path), options)
        if not handle:
            raise StillroomError(
                f"{path.name} cannot be loaded: it is incomplete or damaged, too large for this machine's memory, "
                "or of a kind that this version does not know."
            )
        self.handle = handle
        self._path = path
        self._tokens = llama_cpp.llama_model_get_vocab(handle)
        assert self._tokens
        self.size = llama_cpp.llama_vocab_n_tokens(self._tokens)
        self.can_forget = not (llama_cpp.llama_model_is_recurrent(handle) or llama_cpp.llama_model_is_hybrid(handle))
        self.window = 0 if vocabulary_only else llama_cpp.llama_model_n_swa(handle)
        """How many tokens back its sliding-window layers look. 0 if it has none."""
        self.identity = f"{llama_cpp.__version__} {self.on_gpu} {path} {path.stat().st_size} {path.stat().st_mtime_ns}"

    @functools.cached_property
    def vocabulary(self) -> Vocabulary:
        assert self._tokens
        return Vocabulary(self._tokens)

    def encoding(self, template: str | None = None) -> Encoding:
        """By its own chat template, unless another is given."""
        own, vocabulary = llama_cpp.llama_model_chat_template(self.handle, None), self.vocabulary
        if not (source := template or (own and own.decode(errors="replace"))):
            raise StillroomError(f"{self._path.name} has no chat template. Choose an instruct or chat model.")
        tokens = {"bos": vocabulary.bos_text, "eos": vocabulary.eos_text}
        return Encoding(ChatTemplate(source, special_tokens=vocabulary.special.values(), **tokens), vocabulary)

    def advised_for_thinking(self) -> Randomness:
        """What its makers have put in the file, and otherwise what most reasoning models' makers advise."""
        return Randomness(
            self._number("temp") or THINKING.temperature,
            self._number("top_p") or THINKING.top_p,
            int(self._number("top_k")),
            self._number("min_p"),
        )

    def _number(self, setting: str) -> float:
        value = ctypes.create_string_buffer(32)
        llama_cpp.llama_model_meta_val_str(self.handle, f"general.sampling.{setting}".encode(), value, len(value))
        with suppress(ValueError):
            return max(0.0, float(value.value))
        return 0.0


class Inspector:
    """Questions about llama.cpp and model files, whose answers might be a crash."""

    def __init__(self, cancelled: threading.Event) -> None:
        """Nothing here lasts long enough to cancel."""

    def reasons(self, path: Path) -> bool:
        """Raises if the file is no chat model."""
        return Weights(path, vocabulary_only=True).encoding().template.reasons

    def build(self) -> str:
        backend.start()
        device = "with a GPU" if llama_cpp.llama_supports_gpu_offload() else "for the CPU"
        return f"llama-cpp-python {llama_cpp.__version__}, {device}"

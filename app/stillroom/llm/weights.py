"""A GGUF file opened by llama.cpp, with its vocabulary and chat template. Used in a child process."""

import ctypes
import os
import threading
from pathlib import Path

import llama_cpp

from stillroom.core.errors import StillroomError
from stillroom.llm import backend
from stillroom.llm.template import ChatTemplate
from stillroom.llm.thoughts import MARKERS

_SPECIAL = (
    llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN
)
_LONGEST_PIECE = 1024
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
        vocabulary = llama_cpp.llama_model_get_vocab(handle)
        source = llama_cpp.llama_model_chat_template(handle, None)
        if not (vocabulary and source):
            raise StillroomError(f"{path.name} has no chat template. Choose an instruct or chat model.")
        self.vocabulary = vocabulary
        self.size = llama_cpp.llama_vocab_n_tokens(vocabulary)
        self.can_forget = not (llama_cpp.llama_model_is_recurrent(handle) or llama_cpp.llama_model_is_hybrid(handle))
        self.identity = f"{llama_cpp.__version__} {self.on_gpu} {path} {path.stat().st_size} {path.stat().st_mtime_ns}"
        self._bos = llama_cpp.llama_vocab_bos(vocabulary)
        self.bos_text = self._name(self._bos)
        attributes = ((token, llama_cpp.llama_vocab_get_attr(vocabulary, token)) for token in range(self.size))
        special = {token: self._name(token) for token, attribute in attributes if attribute & _SPECIAL}
        markers = (*MARKERS, *MARKERS.values())
        self._markers = {t: name.encode() for t, name in special.items() if any(m.startswith(name) for m in markers)}
        eos = self._name(llama_cpp.llama_vocab_eos(vocabulary))
        self.template = ChatTemplate(
            source.decode(errors="replace"), bos=self.bos_text, eos=eos, special_tokens=special.values()
        )

    def tokenize(self, text: str, *, start: bool = True) -> list[int]:
        """`start` says whether this is the start of a prompt."""
        data = text.encode(errors="replace")
        buffer = (llama_cpp.llama_token * (len(data) + 8))()
        count = llama_cpp.llama_tokenize(self.vocabulary, data, len(data), buffer, len(buffer), False, True)
        tokens: list[int] = buffer[:count]
        if start and llama_cpp.llama_vocab_get_add_bos(self.vocabulary) and tokens[:1] != [self._bos]:
            tokens.insert(0, self._bos)
        return tokens

    def piece(self, token: int) -> bytes:
        """The token's bytes, which may be part of a character. Control tokens have none, except around a thought."""
        if token in self._markers:
            return self._markers[token]
        buffer = ctypes.create_string_buffer(_LONGEST_PIECE)
        length = llama_cpp.llama_token_to_piece(self.vocabulary, token, buffer, len(buffer), 0, False)
        return buffer.raw[: max(length, 0)]

    def ends_turn(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self.vocabulary, token))

    def _name(self, token: int) -> str:
        return llama_cpp.llama_vocab_get_text(self.vocabulary, token).decode(errors="replace") if token >= 0 else ""


class Inspector:
    """Questions about llama.cpp and model files, whose answers might be a crash."""

    def __init__(self, cancelled: threading.Event) -> None:
        """Nothing here lasts long enough to cancel."""

    def reasons(self, path: Path) -> bool:
        """Raises if the file is no chat model."""
        return Weights(path, vocabulary_only=True).template.reasons

    def build(self) -> str:
        backend.start()
        device = "with a GPU" if llama_cpp.llama_supports_gpu_offload() else "for the CPU"
        return f"llama-cpp-python {llama_cpp.__version__}, {device}"

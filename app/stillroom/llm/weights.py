"""A GGUF file opened by llama.cpp, with its vocabulary and chat template. Used in a child process."""

import ctypes
import os
import threading
from pathlib import Path

import llama_cpp

from stillroom.core.errors import StillroomError
from stillroom.llm.template import ChatTemplate

_SPECIAL = (
    llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN
)
_LONGEST_PIECE = 1024


class Weights:
    def __init__(self, path: Path, *, vocabulary_only: bool = False) -> None:
        llama_cpp.llama_backend_init()
        options = llama_cpp.llama_model_default_params()
        options.vocab_only = vocabulary_only
        options.n_gpu_layers = 0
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
        self._bos = llama_cpp.llama_vocab_bos(vocabulary)
        self.template = ChatTemplate(
            source.decode(errors="replace"),
            bos=self._name(self._bos),
            eos=self._name(llama_cpp.llama_vocab_eos(vocabulary)),
            special_tokens=[
                self._name(token)
                for token in range(self.size)
                if llama_cpp.llama_vocab_get_attr(vocabulary, token) & _SPECIAL
            ],
        )

    def tokenize(self, prompt: str) -> list[int]:
        data = prompt.encode(errors="replace")
        buffer = (llama_cpp.llama_token * (len(data) + 8))()
        count = llama_cpp.llama_tokenize(self.vocabulary, data, len(data), buffer, len(buffer), False, True)
        tokens: list[int] = buffer[:count]
        if llama_cpp.llama_vocab_get_add_bos(self.vocabulary) and tokens[:1] != [self._bos]:
            tokens.insert(0, self._bos)
        return tokens

    def first_token(self, word: str) -> int:
        return next(token for token in self.tokenize(word) if token != self._bos)

    def piece(self, token: int) -> bytes:
        """The token's bytes, which may be part of a character. Control tokens have none."""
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

    def check(self, path: Path) -> None:
        Weights(path, vocabulary_only=True)

    def build(self) -> str:
        llama_cpp.llama_backend_init()
        return f"llama-cpp-python {llama_cpp.__version__}"

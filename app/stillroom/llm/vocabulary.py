"""A model's tokens. Used in a child process."""

import bisect
import ctypes
import functools

import llama_cpp

from stillroom.llm.thoughts import MARKERS

_SPECIAL = (
    llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN
)
_LONGEST_PIECE = 1024
_ANCHOR = "\n\n0"
"""Text that no vocabulary merges with what follows it here: a marker, or white space."""


class Vocabulary:
    def __init__(self, handle: llama_cpp.llama_vocab_p) -> None:
        self.handle = handle
        self.size = llama_cpp.llama_vocab_n_tokens(handle)
        self._bos = llama_cpp.llama_vocab_bos(handle)
        self.bos_text, self.eos_text = self._name(self._bos), self._name(llama_cpp.llama_vocab_eos(handle))
        attributes = ((token, llama_cpp.llama_vocab_get_attr(handle, token)) for token in range(self.size))
        self.special = {token: self._name(token) for token, attribute in attributes if attribute & _SPECIAL}
        markers = (*MARKERS, *MARKERS.values())
        self._markers = {
            t: name.encode() for t, name in self.special.items() if any(m.startswith(name) for m in markers)
        }

    def tokenize(self, text: str) -> list[int]:
        """As the start of a prompt."""
        data = text.encode(errors="replace")
        buffer = (llama_cpp.llama_token * (2 * len(data) + 8))()
        count = llama_cpp.llama_tokenize(self.handle, data, len(data), buffer, len(buffer), False, True)
        tokens: list[int] = buffer[:count]
        if llama_cpp.llama_vocab_get_add_bos(self.handle) and tokens[:1] != [self._bos]:
            tokens.insert(0, self._bos)
        return tokens

    def continuation(self, text: str) -> list[int]:
        """Of a text that begins with white space, within a prompt. Alone, some vocabularies would add a space to it."""
        return self.tokenize(_ANCHOR + text)[len(self.tokenize(_ANCHOR)) :]

    def piece(self, token: int) -> bytes:
        """The token's bytes, which may be part of a character. Control tokens have none, except around a thought."""
        if token in self._markers:
            return self._markers[token]
        buffer = ctypes.create_string_buffer(_LONGEST_PIECE)
        length = llama_cpp.llama_token_to_piece(self.handle, token, buffer, len(buffer), 0, False)
        return ctypes.string_at(buffer, max(length, 0))

    def starting_with(self, start: bytes) -> list[int]:
        pieces, tokens = self._in_order
        return tokens[bisect.bisect_left(pieces, start) : bisect.bisect_left(pieces, start + b"\xff\xff")]

    def ends_turn(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self.handle, token))

    @functools.cached_property
    def _in_order(self) -> tuple[list[bytes], list[int]]:
        pairs = sorted((self.piece(token), token) for token in range(self.size))
        return [piece for piece, _ in pairs], [token for _, token in pairs]

    def _name(self, token: int) -> str:
        return llama_cpp.llama_vocab_get_text(self.handle, token).decode(errors="replace") if token >= 0 else ""

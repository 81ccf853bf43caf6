"""An encoder's tokenizer. Used in child processes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

_MOST_CHARACTERS_PER_TOKEN = 30


class Tokens:
    """Text such as `[SEP]` in a document stays text."""

    def __init__(self, path: Path) -> None:
        self._encode = _encoder(Tokenizer.from_file(str(path)))

    def count(self, text: str) -> int:
        return len(self._encode(text)) - 2

    def windows(self, text: str, size: int, most: int) -> list[list[int]]:
        """The text in even parts of at most `size` tokens, which includes the two that frame each."""
        first, *ids, last = self._encode(text[: most * size * _MOST_CHARACTERS_PER_TOKEN])
        del ids[most * (size - 2) :]
        count = max(1, -(-len(ids) // (size - 2)))
        return [[first, *ids[n * len(ids) // count : (n + 1) * len(ids) // count], last] for n in range(count)]


def _encoder(tokenizer: Any) -> Callable[[str], list[int]]:
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        compiled = tokenizer.compile()
        return lambda text: compiled.encode(text, encode_special_tokens=True).ids
    # The `transformers` extra holds tokenizers below 1.0.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return lambda text: tokenizer.encode(text).ids

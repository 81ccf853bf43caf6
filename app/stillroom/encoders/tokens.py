"""The embedder's tokenizer. Used in child processes."""

from pathlib import Path

from tokenizers import Tokenizer, Truncation


class Tokens:
    """Text such as `[SEP]` in a document stays text."""

    def __init__(self, path: Path) -> None:
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.padding = None
        tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()

    def count(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids)

    def windows(self, text: str, size: int, most: int) -> list[list[int]]:
        """The text in even parts of at most `size` tokens, which includes the two that frame each."""
        limit = Truncation(most * (size - 2) + 2)
        first, *ids, last = self._tokenizer.encode(text, encode_special_tokens=True, truncation=limit).ids
        count = max(1, -(-len(ids) // (size - 2)))
        return [[first, *ids[n * len(ids) // count : (n + 1) * len(ids) // count], last] for n in range(count)]

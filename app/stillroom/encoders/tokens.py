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

    def ids(self, text: str, limit: int) -> list[int]:
        """With the two tokens that frame a text."""
        return self._tokenizer.encode(text, encode_special_tokens=True, truncation=Truncation(limit)).ids

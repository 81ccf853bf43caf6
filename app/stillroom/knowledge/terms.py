"""The words of a text, as the keyword index sees them."""

import functools
import re

import apsw

from stillroom.core.paths import RESOURCES

MAX_QUERY_TERMS = 64

_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"[^\W_]+(?:[-_./,:][^\W_]+)+")


def match_expression(query: str) -> str | None:
    """An FTS5 expression for any text at all. Only quoted words get into it, so nothing is read as syntax."""
    words = _WORD.findall(query.lower())
    telling = [word for word in words if word not in _stop_words()] or words
    # A code such as INV-4471 also counts as a phrase, ahead of passages that merely hold its parts.
    phrases = [" ".join(_WORD.findall(compound)) for compound in _COMPOUND.findall(query.lower())]
    return " OR ".join(f'"{term}"' for term in list(dict.fromkeys(telling + phrases))[:MAX_QUERY_TERMS]) or None


def stems(texts: list[str]) -> list[list[str]]:
    """For each text, its telling words, without endings or accents."""
    connection = apsw.Connection(":memory:")
    tokenize = connection.fts5_tokenizer("porter", ["unicode61", "remove_diacritics", "2"])
    kept = (" ".join(word for word in _WORD.findall(text.lower()) if word not in _stop_words()) for text in texts)
    return [[str(token[-1]) for token in tokenize(text.encode(), apsw.FTS5_TOKENIZE_DOCUMENT, None)] for text in kept]


@functools.cache
def _stop_words() -> frozenset[str]:
    return frozenset((RESOURCES / "stop-words.txt").read_text(encoding="utf-8").split())

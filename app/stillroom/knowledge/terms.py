"""The words of a text, as the keyword index sees them."""

import functools
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import apsw

from stillroom.core.paths import RESOURCES

_WORD = re.compile(r"[^\W_]+")
_SIGNED = re.compile(r"\b([A-Za-z]+)(\+\+|(?<=\b[A-Za-z])#)(?![A-Za-z+#])")
_SIGNS = {"++": "plusplus", "#": "sharp", "§": "sectionsign"}
"""The index knows only letters and digits, so these signs become words."""
# Hangul too, since Korean writes its particles on to the word.
_UNSPACED = re.compile(r"[\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f]+")


def indexed(text: str, *, with_signs: bool = True) -> str:
    """The spelling that is stored, and that is needed again in order to delete. Format 1 had it without signs.

    Chinese, Japanese and Korean become a word for each character: that character with the next one.
    """
    if with_signs and ("++" in text or "#" in text or "§" in text):
        text = _SIGNED.sub(lambda name: f"{name[1]} {name[1]}{_SIGNS[name[2]]} ", text).replace("§", f" {_SIGNS['§']} ")
    if text.isascii():
        return text
    return _UNSPACED.sub(_pairs, unicodedata.normalize("NFKC", text).casefold())


def words(text: str) -> list[str]:
    return _WORD.findall(indexed(text).lower())


def telling_words(text: str) -> list[str]:
    """Without the common ones, and without the lone character that ends a run of pairs."""
    found = words(text)
    pairs = zip(found, ["", *found], strict=False)
    return [w for w, before in pairs if w not in stop_words() and not (is_lone_character(w) and before[1:] == w)]


def is_lone_character(word: str) -> bool:
    return len(word) == 1 and bool(_UNSPACED.match(word))


def stems(texts: list[str]) -> list[list[str]]:
    """For each text, its telling words, without endings or accents."""
    return tokens(" ".join(telling_words(text)) for text in texts)


def rarity(holders: int, total: int) -> float:
    """BM25's weight for a word that so many of all texts hold."""
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def keyword_scores(queries: Sequence[str], texts: Sequence[str]) -> list[Any]:
    """For each query, an array of its BM25 score in each text. It is for a few texts, but at least one."""
    from rank_bm25 import BM25Plus

    # Plain BM25 gives a negative weight to a word that most of so few texts share.
    index = BM25Plus([each or [""] for each in stems(list(texts))], delta=0)
    return [index.get_scores(wanted) for wanted in stems(list(queries))]


def tokens(texts: Iterable[str], *, stemming: bool = True) -> list[list[str]]:
    """What FTS5 makes of texts that are spelt for the index."""
    name, *arguments = tokenizer_name(stemming).split()
    connection = apsw.Connection(":memory:")
    tokenize: Any = connection.fts5_tokenizer(name, arguments)
    return [
        tokenize(text.encode(), apsw.FTS5_TOKENIZE_DOCUMENT, None, include_offsets=False, include_colocated=False)
        for text in texts
    ]


def tokenizer_name(stemming: bool) -> str:
    return "porter " * stemming + "unicode61 remove_diacritics 2"


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][at : at + 2] for at in range(len(run[0])))} "


@functools.cache
def stop_words() -> frozenset[str]:
    return frozenset((RESOURCES / "stop-words.txt").read_text(encoding="utf-8").split())

"""Tell English prose from prose in other languages."""

import functools
from collections.abc import Sequence

from stillroom.knowledge.terms import stop_words, words

_LEAST_LETTERS = 80
_LEAST_SHARE_OF_LETTERS = 0.7
"""Tables and code have fewer, and no language to speak of."""
_MUCH = 0.3
_COMMON_WORDS = 0.25


def is_much_not_english(texts: Sequence[str]) -> bool:
    languages = list(filter(None, map(_language, texts)))
    return sum(language != "en" for language in languages) > _MUCH * len(languages)


@functools.lru_cache(200)
def _language(text: str) -> str | None:
    import chardet

    if sum(map(str.isalpha, text)) < max(_LEAST_LETTERS, _LEAST_SHARE_OF_LETTERS * len(text)):
        return None
    written = words(text)
    if sum(word in stop_words() for word in written) >= _COMMON_WORDS * len(written):
        return "en"  # In a short text with many figures, chardet often misses that.
    return chardet.detect(text.encode("utf-8-sig"))["language"]

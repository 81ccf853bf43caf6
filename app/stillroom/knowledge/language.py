"""Tell English prose from prose in other languages."""

import functools
from collections.abc import Sequence

_LEAST_LETTERS = 80
_LEAST_SHARE_OF_LETTERS = 0.7
"""Tables and code have fewer, and no language to speak of."""
_MUCH = 0.3


def is_much_not_english(texts: Sequence[str]) -> bool:
    languages = list(filter(None, map(_language, texts)))
    return sum(language != "en" for language in languages) > _MUCH * len(languages)


@functools.lru_cache(200)
def _language(text: str) -> str | None:
    import chardet

    if sum(map(str.isalpha, text)) < max(_LEAST_LETTERS, _LEAST_SHARE_OF_LETTERS * len(text)):
        return None
    return chardet.detect(text.encode("utf-8-sig"))["language"]

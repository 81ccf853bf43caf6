"""Tell which language a text is in."""

import functools
from collections.abc import Sequence
from typing import Any

_LANGUAGES = "ar cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh".split()
_SURE = 0.85
_MUCH = 0.3


def language_of(text: str) -> str | None:
    """Its two-letter code. None in doubt, as for a name or a table of figures."""
    language = str(_identifier().classify(text)[0])
    return language if language in _LANGUAGES else None


def is_much_not_english(texts: Sequence[str]) -> bool:
    languages = list(filter(None, map(language_of, texts)))
    return sum(language != "en" for language in languages) > _MUCH * len(languages)


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True, min_confidence=_SURE)
    identifier.set_languages(_LANGUAGES)
    return identifier

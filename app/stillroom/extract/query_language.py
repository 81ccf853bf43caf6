"""Guess the language of a few words. It runs in a child process, since its model takes 130 MB."""

import re
import threading

_LANGUAGES = "ar cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh".split()
_SURE = 0.85


class LanguageGuesser:
    def __init__(self, cancelled: threading.Event) -> None:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        self._identifier.set_languages(_LANGUAGES)

    def guess(self, words: str) -> str:
        """English in doubt, as for a name, unless the letters rule it out."""
        language, likelihood = self._identifier.classify(words)
        return str(language) if likelihood >= _SURE or not re.search(r"[A-Za-z]|^[\W\d]*$", words) else "en"

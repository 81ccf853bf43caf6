"""Tell a text layer that does not say what its page shows."""

import re

_UNMAPPED = re.compile(r"[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f\x7f-\x9f]")
_EDGES = "\"'“”‘’()[].,;:!?*"
# Letters with a stray sign or digit among them, or a capital that follows a small letter near the end.
_MISREAD = re.compile(r"[A-Za-z][^\w\s'’/&@.-]+[A-Za-z]|[a-z]\d+[a-z]|[a-z][A-Z].?$|[~^\\|{}<>«»■]")
_LATIN_WORD = re.compile(r"\b[A-Za-z]{4,}\b")
_NO_VOWEL = re.compile(r"\b[^aeiouyAEIOUY ]+\b")
_FEWEST_WORDS = 12


def is_garbled(text: str, *, from_ocr: bool) -> bool:
    """Either a font's characters have no meaning attached, or a scanner's OCR has misread the page."""
    characters = "".join(text.split())
    if len(_UNMAPPED.findall(characters)) > 0.2 * len(characters):
        return True
    if from_ocr:
        words = [word for token in text.split() if len(word := token.strip(_EDGES)) > 1]
        if sum(bool(_MISREAD.search(word)) for word in words) > 0.04 * len(words):
            return True
    latin = " ".join(_LATIN_WORD.findall(text))
    return (count := latin.count(" ") + 1) >= _FEWEST_WORDS and len(_NO_VOWEL.findall(latin)) > 0.35 * count

"""Tell a text layer that does not say what its page shows."""

import re

_UNMAPPED = re.compile(r"[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f\x7f-\x9f]")
_EDGES = "\"'“”‘’()[].,;:!?*"
# Letters with a stray sign or digit among them, or a capital that follows a small letter near the end.
_MISREAD = re.compile(r"[A-Za-z][^\w\s'’/&@.-]+[A-Za-z]|[a-z]\d+[a-z]|[a-z][A-Z].?$|[~^\\|{}<>«»■]")
_FEWEST_WORDS = 12


def is_garbled(text: str, *, from_ocr: bool) -> bool:
    """Either a font's characters have no meaning attached, or a scanner's OCR has misread the page."""
    characters = "".join(text.split())
    if len(_UNMAPPED.findall(characters)) > 0.2 * len(characters):
        return True
    words = [word for token in text.split() if len(word := token.strip(_EDGES)) > 1]
    if from_ocr and sum(bool(_MISREAD.search(word)) for word in words) > 0.04 * len(words):
        return True
    latin = [word for word in words if len(word) > 3 and word.isascii() and word.isalpha()]
    unspeakable = sum(not re.search("[aeiouyAEIOUY]", word) for word in latin)
    return len(latin) >= _FEWEST_WORDS and unspeakable > 0.35 * len(latin)

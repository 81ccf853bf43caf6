"""Turn a text file's bytes into text."""

import codecs
import contextlib

import charset_normalizer

from stillroom.extract.blocks import Unreadable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes, declared: str | None = None) -> str:
    """Every line end becomes a line feed. `declared` is the encoding that the file claims for itself."""
    return _decode(data, declared).replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if b"\0" not in data.rstrip(b"\0"):
        for candidate in filter(None, ("utf-8", declared)):
            with contextlib.suppress(UnicodeError, LookupError):
                return data.decode(candidate)
    best = charset_normalizer.from_bytes(data).best()
    if best is None:
        raise Unreadable("It is not text in any known encoding.")
    # A few accents fit many code pages about equally well, and Windows' western one is by far the most common.
    western = charset_normalizer.from_bytes(data, cp_isolation=["cp1252"]).best()
    as_good = western and western.coherence >= best.coherence and western.chaos <= best.chaos + 0.1
    return str(western if as_good else best)

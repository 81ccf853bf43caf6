"""Turn a text file's bytes into text."""

import codecs
import contextlib
import itertools
import re

from stillroom.extract.errors import Unreadable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Browsers and mail programs read these claims as the larger encoding, and authors rely on that.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")
_SAMPLE_LINES = 2000
_WESTERN = "cp1252"
_COMMON = (
    *(_WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949", "koi8_r", "cp866", "cp850", "mac_roman"),
    *("iso8859_2", "iso8859_5", "iso8859_6", "iso8859_7"),
)
# A sign or a capital inside a word, or a run of accented letters.
_NOT_WESTERN = re.compile(r"[a-z][^\x00-\x7fß-öø-ÿœ‘’“”„–—…·´\xa0\xad][a-zà-ÿ]|[À-ÿ]{3}|\ufffd")


def decode(data: bytes, declared: str | None = None) -> str:
    """Every line end becomes a line feed. `declared` is the encoding that the file claims for itself."""
    text = _COLOUR_CODE.sub("", _decode(data, declared))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\0\x1a")


def looks_like_text(head: bytes) -> bool:
    text = head.decode(_wide(head) or "latin-1", errors="replace").rstrip("\0")
    padding = text.count("\0")  # Fixed-width exports leave some.
    return padding <= len(text) // 4 and len(_CONTROL.findall(text)) - padding <= len(text) // 100


def _decode(data: bytes, declared: str | None) -> str:
    if encoding := _wide(data):
        return data.decode(encoding, errors="replace")
    if not looks_like_text(data[:65536]):
        raise Unreadable("It is not text in any known encoding.")
    if data.isascii() and b"\x1b$" in data:
        return data.decode("iso2022_jp_ext", errors="replace")
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    # Valid UTF-8 does not arise by chance, so a log with a few stray bytes is still UTF-8.
    if not broken or len(text) - len(text.encode("ascii", errors="ignore")) > 10 * broken:
        return text
    with contextlib.suppress(UnicodeError, LookupError):
        if declared:
            return data.decode(_SUPERSETS.get(codecs.lookup(declared).name, declared))
    return data.decode(_legacy(data), errors="replace")


def _wide(data: bytes) -> str | None:
    """The encoding that a mark names, or UTF-16 where spaces and line ends give it away."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    even, odd = (head[start::2].count(0) for start in (0, 1))
    if abs(even - odd) < max(3, len(head) // 100) or min(even, odd) > max(even, odd) / 2:
        return None
    best = "utf-16-be" if even > odd else "utf-16-le"
    text = head.decode(best, errors="replace").rstrip("\0")
    return best if not _CONTROL.search(text) and sum(not c.isprintable() for c in "".join(text.split())) < 3 else None


def _legacy(data: bytes) -> str:
    import chardet

    # Only lines with something other than ASCII tell encodings apart, and a long table may have few of them.
    lines = itertools.islice((line for line in data.splitlines() if not line.isascii()), _SAMPLE_LINES)
    sample = b"\n".join(lines)
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, compat_names=False, include_encodings=_COMMON
    )
    best = guesses[0]["confidence"]
    western = max((guess["confidence"] for guess in guesses if guess["encoding"] == _WESTERN), default=0)
    # A few accents fit many code pages about equally well, and Windows' western one is by far the most common.
    close = best < 0.05 or western > 0.8 * best
    if close and not _NOT_WESTERN.search(sample.decode(_WESTERN, errors="replace")):
        return _WESTERN
    return guesses[0]["encoding"] or _WESTERN

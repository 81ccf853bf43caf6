"""Turn a text file's bytes into text."""

import codecs
import contextlib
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
_COMMON = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8_r", "cp866"),
    *("cp932", "euc_jp", "gb18030", "cp950", "cp949", "iso8859_2", "iso8859_5", "iso8859_6", "cp850", "mac_roman"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_FOREIGN_LINE = re.compile(rb"[^\r\n\x80-\xff]{0,80}[\x80-\xff][^\r\n]{0,400}")
_SAMPLE_LINES = 200


def decode(data: bytes, declared: str | None = None) -> str:
    """Every line end becomes a line feed. `declared` is the encoding that the file claims for itself."""
    return _decode(data, declared).replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\0\x1a")


def looks_like_text(head: bytes) -> bool:
    text = head.decode(_wide(head) or "latin-1", errors="replace").rstrip("\0")
    return len(_CONTROL.findall(text)) <= len(text) // 100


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
    if b"\0" not in head.rstrip(b"\0"):
        return None
    readings = {encoding: head.decode(encoding, errors="replace") for encoding in ("utf-16-le", "utf-16-be")}
    best = max(readings, key=lambda encoding: len(readings[encoding].encode("ascii", errors="ignore")))
    text = readings[best].rstrip("\0")
    return best if not _CONTROL.search(text) and sum(not c.isprintable() for c in "".join(text.split())) < 3 else None


def _legacy(data: bytes) -> str:
    import charset_normalizer

    # Only lines with something other than ASCII tell encodings apart, and a long table may have few of them.
    lines = (match[0] for match, _ in zip(_FOREIGN_LINE.finditer(data), range(_SAMPLE_LINES), strict=False))
    sample = data if len(data) < 2000 else b"\n".join(re.sub(rb"(?<=[\x00-\x2f])[^\x00-\x2f]*$", b"", x) for x in lines)
    matches = charset_normalizer.from_bytes(sample, cp_isolation=list(_COMMON), preemptive_behaviour=False)
    best = matches.best() or charset_normalizer.from_bytes(data).best()
    # A few accents fit many code pages about equally well, and Windows' western one is by far the most common.
    western = charset_normalizer.from_bytes(sample, cp_isolation=["cp1252"]).best()
    if best is None or (western and western.coherence >= best.coherence - 0.05 and western.chaos <= best.chaos + 0.1):
        return "cp1252"
    return best.encoding

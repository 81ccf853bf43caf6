"""Turn bytes into text."""

import re

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")


def text_of(data: bytes, declared: str | None = None) -> str | None:
    """With a line feed for each line end, and without a terminal's colours. None if the bytes are no text.

    `declared` is the character set that a server or a message has named for them.
    """
    import chardet
    import webencodings

    era, size = chardet.EncodingEra.MODERN_WEB, len(data) or 1
    name = (
        declared
        if webencodings.lookup(declared or "")
        else chardet.detect(data, encoding_era=era, max_bytes=size)["encoding"]
    )
    if not name:
        return None
    # Browsers and mail programs take some names for those of a larger encoding, and authors rely on that.
    codec = found.codec_info.name if name.lower() != "utf-16" and (found := webencodings.lookup(name)) else name
    text = _COLOUR_CODE.sub("", data.decode(codec, errors="replace"))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\0\x1a")

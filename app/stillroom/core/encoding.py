"""Turn bytes into text."""

import re

_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]*[mK]")


def text_of(data: bytes, declared: str | None = None) -> str | None:
    """With a line feed for each line end, and without a terminal's colours. None if the bytes are no text.

    `declared` is the character set that a server or a message has named for them.
    """
    import chardet
    import webencodings

    data, eras = _COLOUR_CODE.sub(b"", data), chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    is_declared = webencodings.lookup(declared or "") is not None
    # chardet takes a text that opens with "BMW" or "OTTO" for a picture or a font, unless it is indented.
    probe = b"    " + data if data[:2].isalnum() else data
    name = declared if is_declared else chardet.detect(probe, encoding_era=eras, max_bytes=len(probe) or 1)["encoding"]
    if not name:
        return None
    # Browsers and mail programs take some names for those of a larger encoding, and authors rely on that.
    codec = found.codec_info.name if name.lower() != "utf-16" and (found := webencodings.lookup(name)) else name
    text = data.decode(codec, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\0\x1a")

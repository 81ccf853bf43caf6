"""What the control words of RTF mean for its text."""

import codecs

SIGNS = {
    **{"tab": "\t", "line": "\n", "~": " ", "_": "-", "emspace": " ", "enspace": " ", "nestcell": " "},
    **{"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
}
ASIDES = {
    **{"footnote": "Footnote", "annotation": "Comment", "shptxt": "", "dptxbxtext": ""},
    **{f"{kind}{side}": kind.capitalize() for kind in ("header", "footer") for side in ("", "l", "r", "f")},
}
"""Text that stands apart from its paragraph, and what it is called."""
WRAPPERS = {"shpinst", "do"}
"""Marked as safe to skip, although they hold text boxes."""
SKIPPED = {
    *("fonttbl", "colortbl", "stylesheet", "info", "pict", "objdata", "fldinst", "sp", "shprslt", "nonshppict"),
    *("nonesttables", "xe", "tc", "listtable", "listoverridetable", "revtbl", "filetbl"),
}
CHARSETS = {
    **{77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258},
    **{177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 0: 1252},
}
"""A font's character set, and its code page."""


def codec(code_page: int | None) -> str:
    try:
        return codecs.lookup("mac_roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"

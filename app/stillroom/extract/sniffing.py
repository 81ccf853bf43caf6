"""Tell a file's format by its content, and where that leaves a choice, by its name."""

import io
import re
import zipfile

from stillroom.core.encoding import text_of
from stillroom.extract import formats
from stillroom.extract.formats import Format, format_named

HEAD_BYTES = 4096
MESSAGE_START = re.compile(rb"^From (?:\S+ .*\d\d:\d\d.*|[- ]*\r?)\n(?=[\w-]+:)", re.MULTILINE)
"""In a mailbox."""

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_WINMAIL = b"\x78\x9f\x3e\x22"
_CALENDAR = re.compile(rb"(\xef\xbb\xbf)?BEGIN:VCALENDAR")
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftyp(heic|heix|mif1)", re.DOTALL
)
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)[\s>]", re.IGNORECASE)
_MAIL = re.compile(rb"(Received|Return-Path|Delivered-To|MIME-Version|Message-ID): ", re.IGNORECASE)
_MAILBOX = re.compile(rb"From \S+ .*\d\d:\d\d.*\r?\n[\w-]+: ")
_BY_THEIR_START = (_HTML, formats.HTML), (_MAILBOX, formats.MBOX), (_MAIL, formats.EML), (_CALENDAR, formats.CALENDAR)
_ZIPPED = {"word/": formats.DOCX, "ppt/": formats.PPTX, "xl/": formats.XLSX}
_MEDIA_TYPES = {
    b"opendocument.text": formats.ODT,
    b"opendocument.spreadsheet": formats.ODS,
    b"opendocument.presentation": formats.ODP,
    b"opendocument.graphics": formats.ODP,
    b"epub+zip": formats.EPUB,
}
_STREAMS = {
    "EncryptedPackage": formats.SEALED,
    "WordDocument": formats.DOC,
    "Workbook": formats.XLS,
    "Book": formats.XLS,
    "PowerPoint Document": formats.PPT,
    "__properties_version1.0": formats.MSG,
}
# Programs that "export to Excel" or "to Word" often write plain text under these names.
_IF_PLAIN = {formats.XLS: formats.TSV, formats.DOC: formats.TEXT, formats.RTF: formats.TEXT, formats.MSG: formats.EML}


def guess(name: str, head: bytes) -> Format | None:
    """From the first bytes alone. This runs no parser, so the main process may ask."""
    named = format_named(name)
    if head.startswith(b"%PDF-") or (named is formats.PDF and b"%PDF-" in head):
        return formats.PDF
    if head.lstrip().startswith(b"{\\rtf"):
        return formats.RTF
    if head.startswith(_WINMAIL):
        return formats.WINMAIL
    if head.startswith(b"!BDN") and head[8:10] in (b"SM", b"SO"):
        return formats.PST
    if _IMAGE.match(head):
        return formats.IMAGE
    if head.startswith((_ZIP, _COMPOUND)):
        return named or (formats.ZIP if head.startswith(_ZIP) else formats.DOC)
    if not head or text_of(head) is None:
        return named
    if named and not named.binary and named is not formats.TEXT:
        return named
    for pattern, format in _BY_THEIR_START:
        if pattern.match(head):
            return format
    return _IF_PLAIN.get(named, named) if named else formats.TEXT


def identify(name: str, data: bytes) -> Format | None:
    """Looks inside the two containers that many formats share."""
    if data.startswith(_ZIP):
        return _zipped(data) or guess(name, data[:HEAD_BYTES])
    if data.startswith(_COMPOUND):
        return _compound(data) or format_named(name)
    return guess(name, data[:HEAD_BYTES])


def _zipped(data: bytes) -> Format | None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            media_type = archive.open("mimetype").read(200) if "mimetype" in names else b""
    except (zipfile.BadZipFile, RuntimeError):
        return None
    if "[Content_Types].xml" in names:
        for folder, format in _ZIPPED.items():
            if any(name.startswith(folder) for name in names):
                return format
    return next((format for mark, format in _MEDIA_TYPES.items() if mark in media_type), formats.ZIP)


def _compound(data: bytes) -> Format | None:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            return next((format for stream, format in _STREAMS.items() if file.exists(stream)), None)
    except (OSError, ValueError):
        return None

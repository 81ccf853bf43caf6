"""Outlook's MSG: a compound file with a stream for each property ([MS-OXMSG])."""

import io
import struct
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial
from typing import Any

import compressed_rtf
import olefile

from stillroom.extract.containers.mail import LOGO_BYTES, add_envelope
from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.office import rtf
from stillroom.extract.reading import extract_member, member, require_shallow
from stillroom.extract.text.html import read_markup
from stillroom.extract.text.plain import add_paragraphs

_SUBJECT, _SENT, _SENDER, _SENDER_ADDRESS, _SENDER_SMTP = 0x0037, 0x0039, 0x0C1A, 0x0C1F, 0x5D01
_BCC, _CC, _TO, _RECEIVED = 0x0E02, 0x0E03, 0x0E04, 0x0E06
_BODY, _RTF_BODY, _HTML_BODY, _CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FFD
_DISPLAY_NAME, _DATA, _SHORT_NAME, _NAME, _CONTENT_ID = 0x3001, 0x3701, 0x3704, 0x3707, 0x3712
_RECIPIENT_KIND, _ADDRESS, _SMTP, _INTERNET_CODE_PAGE = 0x0C15, 0x3003, 0x39FE, 0x3FDE
_STORAGE, _ANSI, _UNICODE, _BINARY = 0x000D, 0x001E, 0x001F, 0x0102
_CHARSETS = {932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5"}


@dataclass(frozen=True)
class _Item:
    """A message, or one of its attachments or recipients."""

    file: Any
    folder: str = ""
    outer_code_page: int = 0

    def path(self, id: int, kind: int) -> str:
        return f"{self.folder}__substg1.0_{id:04X}{kind:04X}"

    def binary(self, id: int, kind: int = _BINARY) -> bytes:
        return self._stream(self.path(id, kind))

    def text(self, id: int) -> str:
        if wide := self.binary(id, _UNICODE):
            return decode(wide, "utf-16le")
        narrow = self.binary(id, _ANSI).rstrip(b"\0")
        return decode(narrow, _CHARSETS.get(self.code_page, f"windows-{self.code_page}")) if narrow else ""

    @property
    def code_page(self) -> int:
        """Of the strings of a message that is not Unicode. Where the one for the internet is UTF-8, they are not."""
        pages = (self.number(id) & 0xFFFF for id in (_CODE_PAGE, _INTERNET_CODE_PAGE))
        return next((page for page in pages if page in range(874, 1259)), self.outer_code_page)

    def number(self, id: int) -> int:
        table = self._stream(f"{self.folder}__properties_version1.0")
        entries = struct.iter_unpack("<2xH4xQ", table[len(table) % 16 :])  # After a header of 8, 24 or 32 bytes.
        return next((int(value) for found, value in entries if found == id), 0)

    def inner(self, kind: str) -> list["_Item"]:
        """`kind` is "attach" or "recip"."""
        folders = ("/".join(path) for path in self.file.listdir(streams=False, storages=True))
        prefix = f"{self.folder}__{kind}_"
        own = (folder for folder in folders if folder.startswith(prefix) and "/" not in folder[len(prefix) :])
        return [_Item(self.file, f"{folder}/", self.code_page) for folder in own]

    def _stream(self, path: str) -> bytes:
        return bytes(self.file.openstream(path).read()) if self.file.exists(path) else b""


def read(data: bytes, extraction: Extraction) -> Reading:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        yield from _read_message(_Item(file), extraction)


def _read_message(message: _Item, extraction: Extraction) -> Reading:
    ticks = message.number(_SENT) or message.number(_RECEIVED)
    when = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10) if 0 < ticks < 2e18 else None
    recipients: dict[int, list[str]] = {}
    for each in message.inner("recip"):
        recipients.setdefault(each.number(_RECIPIENT_KIND) & 3, []).append(
            _person(each, _DISPLAY_NAME, _SMTP, _ADDRESS)
        )
    fields = {
        "From": _person(message, _SENDER, _SENDER_SMTP, _SENDER_ADDRESS),
        **{
            name: ", ".join(recipients.get(kind, ())) or message.text(id)
            for kind, (name, id) in enumerate((("To", _TO), ("Cc", _CC), ("Bcc", _BCC)), 1)
        },
        "Date": format_datetime(when) if when else "",
    }
    add_envelope(message.text(_SUBJECT), fields, when, extraction)
    if html := message.binary(_HTML_BODY):
        read_markup(decode(html.rstrip(b"\0")), extraction, quote_sign="> ")
    elif (body := message.text(_BODY)).strip():
        add_paragraphs(body, extraction)
    elif packed := message.binary(_RTF_BODY):
        rtf.add_body(compressed_rtf.decompress(packed), extraction)
    attachments = message.inner("attach")
    extraction.job.count_members(len(attachments))
    for attachment in attachments:
        yield from _read_attachment(attachment, extraction)


def _person(item: _Item, name_id: int, *address_ids: int) -> str:
    """An address within Exchange is no use to a reader."""
    name, address = item.text(name_id), next((text for text in map(item.text, address_ids) if "@" in text), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _read_attachment(item: _Item, extraction: Extraction) -> Reading:
    name = item.text(_NAME) or item.text(_SHORT_NAME) or item.text(_DISPLAY_NAME) or "Attachment"
    if item.file.exists(inner := item.path(_DATA, _STORAGE)):
        with member(name, extraction):
            require_shallow(extraction)
            yield from _read_message(_Item(item.file, f"{inner}/"), extraction)
        return
    picture = name.lower().endswith((".png", ".jpg", ".gif"))
    if not (picture and item.text(_CONTENT_ID) and len(item.binary(_DATA)) < LOGO_BYTES):
        yield from extract_member(name, partial(item.binary, _DATA), extraction)

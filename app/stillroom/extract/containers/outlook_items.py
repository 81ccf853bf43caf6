"""A message as Outlook keeps it, in an MSG or a PST: numbered properties ([MS-OXPROPS])."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import partial

import compressed_rtf

from stillroom.extract.containers.message import LOGO_BYTES, add_envelope, message_body
from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.office import rtf
from stillroom.extract.reading import extract_member, member, require_shallow
from stillroom.extract.text.html import read_markup
from stillroom.extract.text.plain import add_paragraphs

DATA = 0x3701
STORAGE, BINARY = 0x000D, 0x0102
_ANSI, _UNICODE = 0x001E, 0x001F
_SUBJECT, _SENT, _SENDER, _SENDER_ADDRESS, _SENDER_SMTP = 0x0037, 0x0039, 0x0C1A, 0x0C1F, 0x5D01
_BCC, _CC, _TO, _RECEIVED = 0x0E02, 0x0E03, 0x0E04, 0x0E06
_BODY, _RTF_BODY, _HTML_BODY, _CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FFD
_DISPLAY_NAME, _SHORT_NAME, _NAME, _CONTENT_ID = 0x3001, 0x3704, 0x3707, 0x3712
_RECIPIENT_KIND, _ADDRESS, _SMTP, _INTERNET_CODE_PAGE = 0x0C15, 0x3003, 0x39FE, 0x3FDE
_MESSAGE_ID, _IN_REPLY_TO, _REFERENCES = 0x1035, 0x1042, 0x1039
_CHARSETS = {932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5"}


class Item(ABC):
    """A message, or one of its attachments or recipients."""

    outer_code_page = 0

    @abstractmethod
    def binary(self, id: int, kind: int = BINARY) -> bytes: ...

    @abstractmethod
    def number(self, id: int) -> int: ...

    @abstractmethod
    def recipients(self) -> Sequence["Item"]: ...

    @abstractmethod
    def attachments(self) -> Sequence["Item"]: ...

    @property
    @abstractmethod
    def is_a_message(self) -> bool:
        """Of an attachment."""

    @abstractmethod
    def as_message(self) -> "Item": ...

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


def read_item(message: Item, extraction: Extraction) -> Reading:
    ticks = message.number(_SENT) or message.number(_RECEIVED)
    when = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10) if 0 < ticks < 2e18 else None
    recipients: dict[int, list[str]] = {}
    for each in message.recipients():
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
    subject, ids = message.text(_SUBJECT), " ".join(map(message.text, (_MESSAGE_ID, _IN_REPLY_TO, _REFERENCES)))
    # In a PST, two characters before the subject may say how long its "Re:" is.
    add_envelope(subject[2:] if subject.startswith("\1") else subject, fields, when, ids, extraction)
    with message_body(extraction):
        if html := message.binary(_HTML_BODY):
            read_markup(decode(html.rstrip(b"\0")), extraction, quote_sign="> ")
        elif (body := message.text(_BODY)).strip():
            add_paragraphs(body, extraction)
        elif packed := message.binary(_RTF_BODY):
            rtf.add_body(compressed_rtf.decompress(packed), extraction)
    attachments = message.attachments()
    extraction.job.count_members(len(attachments))
    for attachment in attachments:
        yield from _read_attachment(attachment, extraction)


def _person(item: Item, name_id: int, *address_ids: int) -> str:
    """An address within Exchange is no use to a reader."""
    name, address = item.text(name_id), next((text for text in map(item.text, address_ids) if "@" in text), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _read_attachment(item: Item, extraction: Extraction) -> Reading:
    name = item.text(_NAME) or item.text(_SHORT_NAME) or item.text(_DISPLAY_NAME) or "Attachment"
    if item.is_a_message:
        with member(name, extraction):
            require_shallow(extraction)
            yield from read_item(item.as_message(), extraction)
        return
    picture = name.lower().endswith((".png", ".jpg", ".gif"))
    if not (picture and item.text(_CONTENT_ID) and len(item.binary(DATA)) < LOGO_BYTES):
        yield from extract_member(name, partial(item.binary, DATA), extraction)

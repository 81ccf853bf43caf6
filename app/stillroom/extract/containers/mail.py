"""EML and mbox: the headers that people read, the body, and the attachments."""

import base64
import email.parser
import email.policy
import email.utils
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import EmailMessage
from functools import partial
from typing import Any

from stillroom.core.mail import HEADER_NAMES
from stillroom.extract.containers.message import LOGO_BYTES, add_envelope, message_body
from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.reading import extract_member, member, require_shallow
from stillroom.extract.sniffing import MESSAGE_START
from stillroom.extract.text.html import read_markup
from stillroom.extract.text.plain import add_paragraphs

_QUOTED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_PGP_MESSAGE = re.compile(
    r"^-----BEGIN PGP MESSAGE-----$.*?(?:^-----END PGP MESSAGE-----$|\Z)", re.DOTALL | re.MULTILINE
)
_ENCRYPTED = "The message is encrypted, and was not read. Decrypt it in your mail program, and save it again."
_SIGNATURES = ("pkcs7-signature", "pgp-signature")


def read(data: bytes, extraction: Extraction) -> Reading:
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):
        data = decode(data).encode()
    yield from _read_message(_parse(data.lstrip()), extraction)


def read_mailbox(data: bytes, extraction: Extraction) -> Reading:
    messages = [raw for raw in MESSAGE_START.split(data) if raw.strip()]
    extraction.job.count_members(len(messages))
    for number, raw in enumerate(messages, 1):
        with member(f"Message {number}", extraction):
            yield from _read_message(_parse(_QUOTED_FROM.sub(rb"\1", raw)), extraction)
        yield


def _parse(data: bytes) -> EmailMessage:
    return email.parser.BytesParser(EmailMessage, policy=email.policy.default).parsebytes(data)


def _read_message(message: EmailMessage, extraction: Extraction) -> Reading:
    fields = {name: _header(message, name) for name in HEADER_NAMES}
    when = None
    with suppress(ValueError):
        when = email.utils.parsedate_to_datetime(fields["Date"])
    ids = " ".join(_header(message, name) for name in ("Message-ID", "In-Reply-To", "References"))
    add_envelope(_header(message, "Subject"), fields, when, ids, extraction)
    if _is_encrypted(message):
        extraction.warn(_ENCRYPTED)
        return
    attachments = []
    with message_body(extraction):
        for part in _leaves(message):
            if part.get_content_type() not in ("text/plain", "text/html") or part.get_filename():
                attachments.append(part)
            else:
                _read_text(part, extraction)
    extraction.job.count_members(len(attachments))
    for part in attachments:
        yield from _read_attachment(part, extraction)


def _read_text(part: Any, extraction: Extraction) -> None:
    text = decode(_content(part), part.get_content_charset())
    if part.get_content_subtype() == "html":
        read_markup(text, extraction, quote_sign="> ")
        return
    text, encrypted = _PGP_MESSAGE.subn("", text)
    add_paragraphs(text, extraction)
    if encrypted:
        extraction.warn(_ENCRYPTED)


def _read_attachment(part: Any, extraction: Extraction) -> Reading:
    if part.get_content_type() == "message/rfc822" and part.is_multipart():
        with member(part.get_filename() or "Attached message", extraction):
            require_shallow(extraction)
            yield from _read_message(_attached_message(part), extraction)
        return
    logo = part.get_content_maintype() == "image" and "Content-ID" in part and len(_content(part)) < LOGO_BYTES
    if not logo and not part.get_content_type().endswith(_SIGNATURES):
        name = part.get_filename() or f"Attachment{mimetypes.guess_extension(part.get_content_type()) or ''}"
        yield from extract_member(name, partial(_content, part), extraction)


def _attached_message(part: Any) -> EmailMessage:
    """The standard forbids base64 here, so the parser has taken that for a message without headers."""
    inner: EmailMessage = part.get_payload(0)
    if str(part.get("Content-Transfer-Encoding", "")).strip().lower() == "base64" and not inner.keys():
        with suppress(ValueError):
            return _parse(base64.b64decode(str(inner.get_payload())))
    return inner


def _is_encrypted(message: EmailMessage) -> bool:
    is_s_mime = message.get_content_type().endswith("pkcs7-mime") and message.get_param("smime-type") != "signed-data"
    return is_s_mime or message.get_content_type() == "multipart/encrypted"


def _leaves(part: Any) -> Iterator[Any]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = part.get_payload()
    if part.get_content_subtype() == "alternative":
        # The HTML has the tables, and the plain version is often a stub. An invitation is kept beside either.
        rich = [child for child in children if child.get_content_type() == "text/html" or child.is_multipart()]
        children = [child for child in children if not rich or child.get_content_type() != "text/plain"]
    for child in children:
        yield from _leaves(child)


def _content(part: Any) -> bytes:
    if part.is_multipart():  # Such as a report on delivery.
        return b"\n".join(child.as_bytes() for child in part.get_payload())
    return bytes(part.get_payload(decode=True) or b"")


def _header(message: EmailMessage, name: str) -> str:
    """As it is written. Parsing it as an address would drop a malformed one."""
    values = (value for key, value in message.raw_items() if key.lower() == name.lower())
    raw = " ".join(", ".join(values).split())
    raw = raw if raw.isascii() else decode(raw.encode(errors="surrogateescape"))
    return str(email.policy.default.header_factory("Subject", raw))

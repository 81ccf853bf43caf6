"""winmail.dat, in which Outlook wraps a message's formatted body and its attachments."""

import tnefparse

from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.office import rtf
from stillroom.extract.reading import extract_member
from stillroom.extract.text.html import read_markup
from stillroom.extract.text.plain import add_paragraphs


def read(data: bytes, extraction: Extraction) -> Reading:
    wrapped = tnefparse.TNEF(data, do_checksum=False)
    if wrapped.htmlbody:
        read_markup(_text(wrapped.htmlbody), extraction, quote_sign="> ")
    elif wrapped.rtfbody:
        rtf.add_body(wrapped.rtfbody, extraction)
    elif wrapped.body:
        add_paragraphs(_text(wrapped.body), extraction)
    extraction.job.count_members(len(wrapped.attachments))
    for attachment in wrapped.attachments:
        name = _text(attachment.long_filename() or "Attachment")
        yield from extract_member(name, bytes(attachment.data).__bytes__, extraction)


def _text(value: str | bytes) -> str:
    return value if isinstance(value, str) else decode(value.rstrip(b"\0"))

"""A message of any mail format: its envelope, its sender's own words, and what it quotes, credited to its author."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from stillroom.core.mail import HEADER_NAMES, Envelope, MailRole, bare_subject, names_in
from stillroom.core.text import one_line
from stillroom.extract.block import Block, Kind
from stillroom.extract.containers.quoting import Headers, sayings, time_written, unwrapped
from stillroom.extract.extraction import Extraction
from stillroom.extract.formats import EML

LOGO_BYTES = 15_000
"""A smaller picture that is set in the body is decoration."""

_BLANK_LINES = re.compile(r"\n\s*\n")
_STAND_IN = re.compile("\ue004([0-9]+)\ue005")
"""For a table, a heading or code, while the text around it is split."""
_SIGNATURE_LINE = re.compile(r"^-- ?$", re.MULTILINE)
_LONGEST_SIGNATURE, _LEAST_SIGNATURE_WORDS = 1500, 4


def add_envelope(
    subject: str, fields: Mapping[str, str], when: datetime | None, ids: str, extraction: Extraction
) -> None:
    """`fields` has its headers by their `HEADER_NAMES`, and `ids` those that tie it to other messages."""
    about, shown = extraction.about, {name: one_line(fields.get(name, "")) for name in HEADER_NAMES}
    about.kind = about.kind or EML.name
    extraction.describe(subject, shown["From"], when)
    if shown["From"] or shown["To"]:  # A web page that is saved as one file has the form of a message.
        copied, sent = ", ".join(filter(None, (shown["Cc"], shown["Bcc"]))), when.isoformat() if when else ""
        about.role = MailRole.MESSAGE
        about.envelope = Envelope(shown["From"], shown["To"], copied, sent, " ".join(re.findall(r"<[^<>\s]+>", ids)))
    extraction.heading(subject, -1)
    extraction.paragraph(_header_lines(shown))


@contextmanager
def message_body(extraction: Extraction) -> Iterator[None]:
    """What is read within this is then arranged by who has written it."""
    first = len(extraction.blocks)
    yield
    if not (envelope := extraction.about.envelope):
        return
    blocks, subject = extraction.take_back(first), extraction.about.title or ""
    paragraphs = (each.text if each.kind is Kind.PARAGRAPH else f"\ue004{at}\ue005" for at, each in enumerate(blocks))
    said = sayings("\n\n".join(paragraphs))
    own = [each for each in said if each.quoted_from is None]
    words = _in_full("\n".join(each.text for each in own), blocks)
    extraction.about.digest = extraction.repeats.note(extraction.place.part, MailRole.MESSAGE, subject, words)
    for saying in said:
        if saying.quoted_from is not None:
            _add_quote(saying.text, saying.quoted_from, blocks, extraction)
            continue
        at = _signature_start(saying.text, envelope.sender, extraction) if saying is own[-1] else len(saying.text)
        _add_text(saying.text[:at], blocks, extraction)
        if signature := _SIGNATURE_LINE.sub("", saying.text[at:]).strip():
            with _part("Signature", MailRole.SIGNATURE, _in_full(signature, blocks), extraction):
                extraction.describe(subject, envelope.sender)
                _add_text(signature, blocks, extraction)


def _add_quote(text: str, headers: Headers, blocks: Sequence[Block], extraction: Extraction) -> None:
    sender, when = one_line(headers.get("from", "")), time_written(headers.get("date", ""))
    subject = headers.get("subject") or bare_subject(extraction.about.title or "")
    credit = ", ".join(filter(None, (names_in(sender), when.date().isoformat() if when else "")))
    with _part(
        f"Quoted from {credit}" if credit else "Quoted text", MailRole.QUOTE, _in_full(text, blocks), extraction
    ):
        extraction.describe(subject, sender, when)
        extraction.about.author = extraction.about.author or ""  # Or it would go by that of its document.
        to, cc = (one_line(headers.get(name, "")) for name in ("to", "cc"))
        extraction.about.envelope = Envelope(sender, to, cc, when.isoformat() if when else "")
        extraction.paragraph(_header_lines({name: headers.get(name.lower(), "") for name in HEADER_NAMES}))
        _add_text(text, blocks, extraction, "> ")


@contextmanager
def _part(name: str, role: MailRole, words: str, extraction: Extraction) -> Iterator[None]:
    subject = extraction.about.title or ""
    with extraction.part(name):
        extraction.about.kind, extraction.about.role = EML.name, role
        extraction.about.digest = extraction.repeats.note(extraction.place.part, role, subject, words)
        yield


def _signature_start(text: str, sender: str, extraction: Extraction) -> int:
    """After a line of two dashes. Or else the last paragraphs, if the sender ended an earlier message with them too."""
    floor = max(0, len(text) - _LONGEST_SIGNATURE)
    if dashes := _SIGNATURE_LINE.search(text, floor):
        return dashes.start()
    name, at = names_in(sender).split()[:1], len(text)
    starts = [each.end() for each in _BLANK_LINES.finditer(text, floor)]
    known = [extraction.repeats.has_written(sender, text[start:]) for start in starts]
    for start in (start for start, is_known in zip(starts, known, strict=True) if is_known):
        opens_with_the_name = any(line.split()[:1] == name for line in text[start:].split("\n")[:3])
        if name and opens_with_the_name and len(text[start:].split()) >= _LEAST_SIGNATURE_WORDS:
            at = start
    return at


def _add_text(text: str, blocks: Sequence[Block], extraction: Extraction, sign: str = "") -> None:
    for paragraph in _BLANK_LINES.split(unwrapped(text)):
        if block := _block_of(_STAND_IN.fullmatch(paragraph.strip()), blocks):
            extraction.add(replace(block, place=extraction.place))
        elif paragraph.strip():
            extraction.paragraph(sign + _in_full(paragraph, blocks).strip())


def _in_full(text: str, blocks: Sequence[Block]) -> str:
    return _STAND_IN.sub(lambda found: block.text if (block := _block_of(found, blocks)) else "", text)


def _block_of(stand_in: re.Match[str] | None, blocks: Sequence[Block]) -> Block | None:
    return blocks[int(stand_in[1])] if stand_in and len(stand_in[1]) < 9 and int(stand_in[1]) < len(blocks) else None


def _header_lines(fields: Mapping[str, str]) -> str:
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value)

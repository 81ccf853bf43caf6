"""Mail is read as a mail program shows it."""

import io
import struct
from contextlib import nullcontext
from types import SimpleNamespace

from stillroom.extract.containers import outlook
from stillroom.extract.extraction import Extraction
from tests.extract.test_containers import message
from tests.support.reading import read, texts, zipped


def test_quoted_lines_of_an_html_reply_are_marked():
    mail = message("Re: Price", "stub")
    mail.add_alternative(
        "<blockquote>We pay 900.<br>No more.<blockquote>Make an offer.</blockquote></blockquote>It is 950.", "html"
    )
    assert texts(read("a.eml", mail.as_bytes()))[2:] == [
        *("Quoted text", "> We pay 900.\nNo more."),
        *("Quoted text", "> Make an offer."),
        "It is 950.",
    ]


def test_an_invitation_gives_its_time_and_place():
    event = "SUMMARY:Survey|DTSTART;TZID=Europe/Paris:20250318T143000|DTEND:20250318T150000Z|LOCATION:Pier 4\\, gate B"
    event += "|ORGANIZER;CN=Jo:mailto:jo@example.org"
    lines = f"BEGIN:VCALENDAR|METHOD:CANCEL|BEGIN:VEVENT|{event}|END:VEVENT|END:VCALENDAR"
    (mail := message("Survey", "See you.")).add_alternative(lines.replace("|", "\r\n"), "calendar")
    assert texts(read("a.eml", mail.as_bytes()))[-1].split("\n") == [
        *("Status: Cancelled", "Starts: 2025-03-18 14:30 CET", "Ends: 2025-03-18 15:00 UTC"),
        *("Where: Pier 4, gate B", "Organiser: Jo <jo@example.org>"),
    ]


def test_a_file_in_winmail_dat_is_read():
    def attribute(name, kind, data):
        return struct.pack("<BHHI", 2, name, kind, len(data)) + data + struct.pack("<H", sum(data) % 65536)

    parts = (
        attribute(0x9002, 6, bytes(14)),
        attribute(0x8010, 1, b"quote.txt\0"),
        attribute(0x800F, 6, b"It costs 512."),
    )
    wrapped = b"\x78\x9f\x3e\x22\1\0" + b"".join(parts)
    (mail := message("Quote", "Attached.")).add_attachment(wrapped, "application", "ms-tnef", filename="winmail.dat")
    last = read("a.eml", mail.as_bytes()).blocks[-1]
    assert (last.part, last.text) == ("winmail.dat / quote.txt", "It costs 512.")


def test_an_msg_that_is_not_unicode_has_its_text_and_its_recipients_addresses(monkeypatch):
    """No library writes compound files, so its streams are given as they are."""
    recipient = "__recip_version1.0_#00000000"
    streams = {
        "__properties_version1.0": bytes(32) + struct.pack("<HH4xQ", 3, 0x3FFD, 1251),
        "__substg1.0_0037001E": "Счёт\0".encode("cp1251"),
        "__substg1.0_1000001E": "Да".encode("cp1251"),
        f"{recipient}/__properties_version1.0": bytes(8) + struct.pack("<HH4xQ", 3, 0x0C15, 2),
        f"{recipient}/__substg1.0_3001001E": "Яна".encode("cp1251"),
        f"{recipient}/__substg1.0_39FE001E": b"yana@example.org",
    }
    file = SimpleNamespace(exists=streams.__contains__, openstream=lambda path: io.BytesIO(streams[path]))
    file.listdir = lambda **_: [[recipient]]
    monkeypatch.setattr(outlook.olefile, "OleFileIO", lambda _: nullcontext(file))
    list(outlook.read(b"", extraction := Extraction()))
    assert texts(extraction) == ["Счёт", "Cc: Яна <yana@example.org>", "Да"]


def test_names_in_an_archive_from_another_code_page():
    name = "Договор аренды склада.txt"
    data = zipped({"x" * len(name): "Rent is due."}).replace(b"x" * len(name), name.encode("cp866"))
    assert texts(read("a.zip", data))[0] == name

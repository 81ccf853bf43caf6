"""What a message quotes is kept, and is credited to whoever wrote it."""

import sys
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.extract.containers.quoting import sayings
from stillroom.extract.errors import Unreadable
from tests.support.mail import ANN, BOB, Mail
from tests.support.reading import read, texts

PST = b"!BDN\0\0\0\0SM" + bytes(600)
LINES = ["", ">", "> > Older words", "> Old words", "New words", "-- ", "From: Oslo", "To: Rome", f"From: {ANN}"]
LINES += ["-----Original Message-----", f"On 3 May 2024, at 10:00, {BOB} wrote:"]


@pytest.mark.parametrize("style", ["angle", "outlook", "html"])
def test_each_style_of_quote_is_credited_with_its_day(style):
    first = Mail(ANN, BOB, "2024-05-03T10:00", "Keys", "The keys are with the porter.")
    second = Mail(BOB, ANN, "2024-05-04T10:00", "Re: Keys", "I have fetched them.", answers=first)
    third = Mail(ANN, BOB, "2024-05-05T10:00", "Re: Keys", "Bring them back.", answers=second, style=style)
    parts = {block.text: block.part for block in read("a.eml", third.as_bytes()).blocks}
    assert parts["Bring them back."] == ""
    assert parts["> I have fetched them."] == "Quoted from Bob Tan, 2024-05-04"
    assert parts["> The keys are with the porter."] == "Quoted from Ann Roos, 2024-05-03"


def test_a_journey_is_no_quote():
    assert [each.quoted_from for each in sayings("Booked:\n\nFrom: Oslo\nTo: Rome\n\nSeat 4.")] in ([None], [None] * 2)


@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_no_words_of_a_message_are_lost(lines):
    text = "\n".join(lines)
    kept = "\n".join(f"{each.text} {' '.join((each.quoted_from or {}).values())}" for each in sayings(text))
    assert kept.count("words") >= text.count("words")


def test_without_its_extra_a_pst_says_how_to_convert_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypff", None)
    with pytest.raises(Unreadable, match="extra “outlook”"):
        read("a.pst", PST)


def test_the_messages_of_a_pst_are_read_from_all_its_folders(monkeypatch):
    """No library writes the format, so libpff's objects are given as they are."""
    pypff = pytest.importorskip("pypff")

    def item(kind, body):
        given = {0x001A: kind, 0x0037: "Keys", 0x0C1A: "Ann Roos", 0x1000: body}
        entries = [
            SimpleNamespace(entry_type=id, value_type=0x1F, data=t.encode("utf-16le")) for id, t in given.items()
        ]
        properties = SimpleNamespace(entries=entries)
        return SimpleNamespace(get_record_set=lambda _: properties, recipients=None, attachments=[])

    def folder(items, *below):
        return SimpleNamespace(number_of_sub_messages=len(items), get_sub_message=items.__getitem__, sub_folders=below)

    root = folder([item("IPM.Contact", "No mail.")], folder([item("IPM.Note", "They are with the porter.")]))
    monkeypatch.setattr(pypff, "file", lambda: SimpleNamespace(open_file_object=bool, root_folder=root))
    found = texts(read("a.pst", PST))
    assert found[-3:] == ["Keys", "From: Ann Roos", "They are with the porter."]
    assert "No mail." not in found

"""Archives, books and mail."""

from email.message import EmailMessage

import pymupdf
import pytest

from stillroom.extract.errors import NeedsPassword
from tests.support.documents import LEASE, pdf
from tests.support.reading import read, texts, zipped

LOCKED = pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")


def message(subject, body):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = (
        subject,
        "Légal <legal@example.org>",
        "Fri, 01 Mar 2024 10:00:00 +0100",
    )
    mail.set_content(body)
    return mail


def test_each_member_of_an_archive_is_read_or_named_with_its_cause():
    files = {
        "a/lease.md": LEASE,
        "inner.zip": zipped({"terms.pdf": pdf()}),
        "cut.pdf": pdf()[:200],
        "locked.pdf": LOCKED,
    }
    extraction = read("a.zip", zipped(files | {"tool.bin": bytes(range(256)), "__MACOSX/._x": "litter", "dir/": ""}))
    rent, notice = (next(b for b in extraction.blocks if words in b.text) for words in ("1,275", "120 days"))
    assert rent.headings == ("a/lease.md", "Flat lease", "Rent")
    assert (notice.place.part, notice.place.page, extraction.about.pages) == ("inner.zip / terms.pdf", 3, None)
    assert [warning.split(": ")[0] for warning in extraction.warnings] == ["cut.pdf", "locked.pdf", "tool.bin"]
    assert extraction.job.locked
    assert "litter" not in extraction.text


def test_an_archive_of_locked_files_asks_for_the_password():
    with pytest.raises(NeedsPassword):
        read("a.zip", zipped({"a.pdf": LOCKED}))
    assert "120 days" in read("a.zip", zipped({"a.pdf": LOCKED}), password="sesame").text


def test_a_message_with_its_richer_body_and_its_attachments():
    mail = message("Prix à payer", "See the HTML version.")
    mail.add_alternative("<table><tr><td>Role<td>Rate<tr><td>Clerk<td>90</table>", subtype="html")
    mail.add_attachment(pdf(), "application", "octet-stream", filename="terms.pdf")
    mail.add_attachment(message("Earlier", "Forwarded words."))
    extraction = read("a.eml", mail.as_bytes())
    envelope = "From: Légal <legal@example.org>\nDate: Fri, 01 Mar 2024 10:00:00 +0100"
    assert texts(extraction)[:4] == ["Prix à payer", envelope, "Role | Rate\nClerk | 90", "terms.pdf"]
    assert extraction.blocks[-1].headings == ("Attached message", "Earlier")
    assert "120 days" in extraction.text
    assert (extraction.about.title, extraction.about.date) == ("Prix à payer", "2024-03-01")


def test_a_mailbox_is_told_by_its_content_and_each_message_stands_apart():
    bodies = {"One": "First.\n\nFrom here on, a body.", "Two": "Second."}
    parts = (b"From a@example.org Fri Mar  1 10:00:00 2024\n" + message(*each).as_bytes() for each in bodies.items())
    extraction = read("Inbox", b"\n".join(parts))
    assert [(b.headings, b.text) for b in extraction.blocks if b.text.endswith(".")] == [
        (("Message 1", "One"), "First."),
        (("Message 1", "One"), "From here on, a body."),
        (("Message 2", "Two"), "Second."),
    ]


def test_a_book_follows_its_spine():
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
        "book/book.opf": """<package><metadata><title>Tides</title></metadata><item id="a" href="part%20a.xhtml"/>
            <item id="b" href="b.xhtml"/><itemref idref="b"/><itemref idref="a"/></package>""",
        "book/part a.xhtml": "<html><head><title/></head><body><p>Last.</p></body></html>",
        "book/b.xhtml": "<p>First.</p>",
    }
    extraction = read("a.epub", zipped(files))
    assert (texts(extraction), extraction.about.title) == (["First.", "Last."], "Tides")

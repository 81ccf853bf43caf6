"""DOCX, and the other formats of word processors."""

import io

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from msoffcrypto.format.ooxml import OOXMLFile

from stillroom.extract.errors import NeedsPassword, Unreadable
from stillroom.extract.office import legacy
from tests.support.documents import word
from tests.support.office import converted
from tests.support.reading import read, tables, texts

W = nsdecls("w")
LEVELS = [("decimal", "%1.", 12), ("decimal", "%1.%2", 1), ("lowerLetter", "%1.%2(%3)", 1), ("lowerRoman", "(%4)", 1)]


def define_numbers(document):
    """List 90, and list 91, which starts it again from 1."""
    rules = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{start}"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (style, text, start) in enumerate(LEVELS)
    )
    again = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{rules}</w:abstractNum>'))
    for id, more in ((90, ""), (91, again)):
        numbering.append(parse_xml(f'<w:num {W} w:numId="{id}"><w:abstractNumId w:val="90"/>{more}</w:num>'))


def number(holder, level, id=90):
    xml = f'<w:numPr {W}><w:ilvl w:val="{level}"/><w:numId w:val="{id}"/></w:numPr>'
    holder.get_or_add_pPr().append(parse_xml(xml))


def contract(document):
    define_numbers(document)
    document.core_properties.title = "Terms"
    for level, text in ((0, "Fees"), (1, "Rates"), (1, "Costs"), (1, "Interest"), (2, "Late"), (2, "Very late")):
        number(document.add_paragraph(text)._p, level)
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ("Role", "Rate", "Partner", "450", "Clerk", "90"), strict=True):
        cell.text = text
    document.add_paragraph("Café “Ωmega” 日本")
    document.sections[0].footer.paragraphs[0].text = "Privileged"


def test_clause_numbers_are_as_word_shows_them():
    def build(document):
        contract(document)
        number(document.add_paragraph("Deep")._p, 3)
        struck = document.add_paragraph()._p
        number(struck, 0)
        struck.pPr.append(parse_xml(f"<w:rPr {W}><w:del/></w:rPr>"))
        number(document.styles["Heading 1"].element, 0)
        document.add_heading("Term", 1)
        number(document.add_paragraph("Length")._p, 1)
        number(document.add_paragraph("Schedule")._p, 0, id=91)

    found = [text for text in texts(read("a.docx", word(build))) if text[0] in "0123456789("]
    assert found == [
        *("12. Fees", "12.1 Rates", "12.2 Costs", "12.3 Interest", "12.3(a) Late", "12.3(b) Very late", "(i) Deep"),
        *("13. Term", "13.1 Length", "1. Schedule"),
    ]


def test_changes_are_accepted_and_a_comment_follows_its_paragraph():
    def build(document):
        document.add_heading("Notice", 1)
        changed = document.add_paragraph("Notice is ")
        changed._p.append(parse_xml(f"<w:del {W}><w:r><w:delText>30</w:delText></w:r></w:del>"))
        changed._p.append(parse_xml(f"<w:ins {W}><w:r><w:t>60 days</w:t></w:r></w:ins>"))
        document.add_comment(changed.runs, "Too long?", author="Counsel")
        document.add_paragraph("The end.")

    extraction = read("a.docx", word(build))
    assert texts(extraction) == ["Notice", "Notice is 60 days", "Comment by Counsel: Too long?", "The end."]
    assert extraction.blocks[2].headings == ("Notice",)


def test_each_chunk_of_a_word_table_has_its_headers_and_its_cells_apart(library):
    """Scenario 3."""

    def build(document):
        table = document.add_table(0, 2)
        for row in [("Role", "Rate"), ("Partner", "450"), *[("Associate of the firm", "200")] * 90, ("Clerk", "90")]:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text

    assert library.put("rates.docx", word(build)).chunks > 2
    (partner,), (clerk,) = library.texts("partner"), library.texts("clerk")
    assert partner.startswith("Role | Rate\nPartner | 450\n")
    assert clerk.startswith("Role | Rate\n")
    assert clerk.endswith("\nClerk | 90")


@pytest.mark.parametrize("suffix", ["doc", "odt", "rtf"])
def test_what_libreoffice_saves_reads_like_the_original(suffix):
    extraction = read(f"a.{suffix}", converted(word(contract), "docx", suffix))
    assert (extraction.about.kind, extraction.about.title) == (suffix.upper(), "Terms")
    assert [table.text for table in tables(extraction)] == ["Role | Rate\nPartner | 450\nClerk | 90"]
    text = " ".join(extraction.text.split())
    assert all(part in text for part in ("12.3 Interest", "b) Very late", "Café “Ωmega” 日本", "Privileged"))


def test_libreoffice_fetches_no_picture_that_a_doc_links_to(web):
    linked = converted(f'<p>Words</p><img src="{web.url}/picture" width=9 height=9>'.encode(), "html", "doc:MS Word 97")
    assert web.url.encode() in linked or web.url.encode("utf-16-le") in linked
    web.requests.clear()
    assert (read("a.doc", linked).text, web.requests) == ("Words", [])


def test_an_old_doc_without_libreoffice_says_what_to_do(monkeypatch):
    monkeypatch.setattr(legacy, "find_libreoffice", lambda: None)
    with pytest.raises(Unreadable, match=r"needs LibreOffice.*\.docx"):
        read("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(2000))


def test_a_word_file_with_a_password():
    OOXMLFile(io.BytesIO(word(contract))).encrypt("sesame", sealed := io.BytesIO())
    with pytest.raises(NeedsPassword):
        read("a.docx", sealed.getvalue())
    extraction = read("a.docx", sealed.getvalue(), password="sesame")
    assert (extraction.about.kind, texts(extraction)[0]) == ("DOCX", "12. Fees")


def test_rtf_code_pages_escapes_notes_and_deletions():
    source = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset238 B;}{\f2\fcharset128 C;}}"
        rb"{\*\unknown hidden}\pard\outlinelevel0 Title\par\pard caf\'e9 {\f1 \'c8l\'e1nek} {\f2 \'93\'fa}"
        rb" \u8364? \{x\}"
        rb"{\deleted gone}{\footnote A note.}\par{\pict\bin3 }}}}end}"
    )
    extraction = read("a.doc", source)
    assert texts(extraction) == ["Title", "café Článek 日 € {x}", "Footnote: A note.", "end"]
    assert (extraction.blocks[1].headings, extraction.warning) == (("Title",), None)

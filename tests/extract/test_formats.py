"""Each format, read from real bytes."""

import pymupdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from stillroom.extract.blocks import Extraction, Kind, Unreadable
from stillroom.extract.formats import extract
from tests.support.documents import pdf, word


def read(name, data):
    list(extract(name, data.encode() if isinstance(data, str) else data, extraction := Extraction()))
    return extraction


def test_a_pdf_keeps_pages_headings_and_boxes():
    extraction = read("A.PDF", pdf())
    block = next(block for block in extraction.blocks if "120 days" in block.text)
    assert (extraction.pages, block.page, block.headings) == (3, 3, ("5. Term and termination",))
    assert "\n" not in block.text
    with pymupdf.open(stream=pdf()) as document:
        assert pymupdf.Rect(block.box).contains(document[2].search_for("written notice")[0])


def test_cells_of_a_pdf_table_stay_apart():
    with pymupdf.open() as document:
        page = document.new_page()
        for top, cells in ((100, ("Role", "", "Rate")), (114, ("Partner", "$", "450")), (128, ("Clerk", "$", "90"))):
            for left, cell in zip((72, 250, 300), cells, strict=True):
                page.insert_text((left, top), cell)
        assert read("rates.pdf", document.tobytes()).text == "Role | Rate\nPartner | $450\nClerk | $90"


def test_a_pdf_with_an_empty_password_opens():
    assert "120 days" in read("a.pdf", pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="owner")).text


def test_a_scanned_page_is_owned_up_to():
    with pymupdf.open(stream=pdf()) as document:
        picture = document[0].get_pixmap()
        document.new_page().insert_image(document[0].rect, pixmap=picture)
        assert read("a.pdf", document.tobytes()).warning.startswith("1 of its 4 pages could not be read")


def test_word_headings_tables_and_side_text():
    def build(document):
        document.add_heading("Fees", 1)
        document.add_heading("Rates", 2)
        table = document.add_table(2, 2)
        for cell, text in zip(table._cells, ("Partner", "450", "Clerk", "90"), strict=True):
            cell.text = text
        changed = document.add_paragraph("Notice is ")._p
        changed.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>30</w:delText></w:r></w:del>"))
        changed.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>60 days</w:t></w:r></w:ins>"))
        document.sections[0].footer.paragraphs[0].text = "Privileged"

    extraction = read("fees.docx", word(build))
    table = next(block for block in extraction.blocks if block.kind is Kind.TABLE)
    assert (table.text, table.headings) == ("Partner | 450\nClerk | 90", ("Fees", "Rates"))
    assert extraction.text.endswith("Notice is 60 days\n\nFooter\n\nPrivileged")


def test_markdown_keeps_code_numbers_and_what_looks_like_a_tag():
    source = "# A\n## B\nUse List<String>.\n\n3. three\n4. four\n\n```\n# not a heading\n```\n# C\nx | y\n-|-\n1 | 2"
    assert [(block.text, block.headings) for block in read("a.md", source).blocks if block.kind != Kind.HEADING] == [
        ("Use List<String>.", ("A", "B")),
        ("3. three", ("A", "B")),
        ("4. four", ("A", "B")),
        ("# not a heading", ("A", "B")),
        ("x | y\n1 | 2", ("C",)),
    ]


def test_html_is_what_a_browser_shows():
    page = """<?xml version="1.0" encoding="iso-8859-1"?><title>t</title><style>p{}</style><h1>Caf\xe9</h1>
    <div>one <b>t</b>wo<!-- c --><script>no()</script> \x93three\x94<p hidden>no</p></div>
    <table><tr><td><p>a</p><p>b</p><td>c</table><footer>small print</footer>"""
    assert read("a.html", page.encode("latin-1")).text == "Café\n\none two “three”\n\na b | c\n\nsmall print"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    text = "Le café coûte 3 € à Besançon.\n\nC'est déjà trop cher pour un élève."
    assert read("a.txt", text.replace("\n", line_end).encode(encoding)).text == text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF-1.7 nothing", "damaged"),
        ("a.pdf", pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret"), "password"),
        ("a.docx", b"PK\x03\x04", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0 sealed", "password"),
        ("a.txt", b" \n", "no text"),
        ("a.txt", bytes(range(256)) * 8, "not text"),
        ("a.html", b"<div>" * 1000 + b"deep", "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, data)


_TAGS = ["p", "div", "li", "ol", "table", "tr", "td", "h2", "pre", "b", "br", "caption"]


@given(st.lists(st.sampled_from([None, None, *(f"<{t}>" for t in _TAGS), *(f"</{t}>" for t in _TAGS)]), max_size=40))
def test_no_word_of_broken_html_is_lost(parts):
    markup = "w " + "".join(part or f" word{number}. " for number, part in enumerate(parts))
    extraction = read("a.html", markup)
    assert all(f"word{number}." in extraction.text for number, part in enumerate(parts) if part is None)
    assert all(extraction.text[block.start :].startswith(block.text) for block in extraction.blocks)

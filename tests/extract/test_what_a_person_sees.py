"""Text that does not apply is left out or labelled, and signs keep their meaning."""

import base64
import io

import openpyxl
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.evidence.test_tables import loaded
from tests.support.documents import word
from tests.support.reading import read, saved, texts


def run(text, format=""):
    return f'<w:r><w:rPr>{format}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(data):
    return f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'


RAISED = '<w:vertAlign w:val="superscript"/>'
ENTRIES = '<w:listEntry w:val="weekly"/><w:listEntry w:val="yearly"/>'
FRACTION = "<m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"


@pytest.mark.parametrize(
    ("runs", "seen"),
    [
        (run("Pay ") + run("70", "<w:strike/>") + run("90", '<w:strike w:val="0"/>'), "Pay 90"),
        (run("Pay ") + run("70", "<w:dstrike/>") + run("80", "<w:vanish/>") + run("90"), "Pay 90"),
        (run("Pay ") + run("70", '<w:rStyle w:val="Withdrawn"/>') + run("90"), "Pay 90"),
        (run("3 × 10") + run("-", RAISED) + run("x") + run("1", RAISED) + run("2", RAISED), "3 × 10-x^12"),
        (run("the 4") + run("th", RAISED) + run(" fee of 80") + run("2", RAISED), "the 4th fee of 80^2"),
        (run("7 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("l"), "7 μl"),
        (run("n ") + '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>' + run(" 3"), "n ≤ 3"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + run(" Agreed"), "☑ Agreed"),
        (field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>') + run(" Paid"), "☐ Paid"),
        (field('<w:checkBox><w:default w:val="1"/></w:checkBox>') + run(" Paid"), "☒ Paid"),
        (run("Billed ") + field(f'<w:ddList><w:result w:val="1"/>{ENTRIES}</w:ddList>'), "Billed yearly"),
        (f"<m:oMath>{FRACTION}</m:oMath>", "(a+1)/(2)"),
    ],
)
def test_a_word_paragraph(runs, seen):
    def build(document):
        document.styles.add_style("Withdrawn", WD_STYLE_TYPE.CHARACTER).font.strike = True
        document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'm')}>{runs}</w:p>"))

    assert texts(read("a.docx", word(build))) == [seen]


def test_a_word_label_that_is_merged_downwards_holds_for_its_rows():
    def build(document):
        table = document.add_table(3, 3)
        for cell, text in zip(table._cells, ("Site", "Item", "Cost", "York", "a", "5", "", "b", ""), strict=True):
            cell.text = text
        for column in (0, 2):
            table.cell(1, column).merge(table.cell(2, column))

    assert texts(read("a.docx", word(build))) == ["Site | Item | Cost\nYork | a | 5\nYork | b"]


def test_hidden_sheets_and_rows_are_labelled_and_a_sum_is_excels():
    book = openpyxl.Workbook()
    for row in (("Item", "Cost"), ("a_x000D_\nb", 5), ("c", 6)):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    (old := book.create_sheet("Old")).sheet_state = "hidden"
    for row in (("Item", "Cost"), *[("z", 1)] * 5):
        old.append(row)
    assert texts(read("a.xlsx", saved(book)))[1:3] == [
        "Item | Cost\na b | 5\nc | 6 | (hidden row)",
        "Old (hidden sheet)",
    ]
    shape, query = loaded("a.xlsx", saved(book))
    assert (query("SELECT SUM(cost) FROM data"), shape.hidden_rows) == ((("11",),), 1)


def test_a_hidden_slide_is_labelled_and_its_struck_text_left_out():
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, paragraph = "Offer", slide.placeholders[1].text_frame.paragraphs[0]
    slide._element.set("show", "0")
    for text, strike in (("70", "sngStrike"), ("90", "noStrike")):
        (added := paragraph.add_run()).text = text
        added.font._element.set("strike", strike)
    deck.save(file := io.BytesIO())
    assert texts(read("a.pptx", file.getvalue())) == ["Offer (hidden slide)", "90"]


@pytest.mark.parametrize(
    "body",
    [
        "Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nQ0lQSEVS",
        'Content-Type: multipart/encrypted; boundary="b"\n\n--b\nContent-Type: text/plain\n\nQ0lQSEVS\n--b--',
        "\n-----BEGIN PGP MESSAGE-----\n\nQ0lQSEVS\n-----END PGP MESSAGE-----",
    ],
)
def test_an_encrypted_mail_is_partly_read(body):
    """Scenario 53."""
    found = read("a.eml", f"From: a@example.org\nSubject: Terms\nMIME-Version: 1.0\n{body}\n")
    assert "is encrypted" in found.warning
    assert "Q0lQSEVS" not in found.text


def test_a_message_that_is_attached_in_base64():
    inner = base64.encodebytes(b"From: b@example.org\nSubject: Inner\n\nThe fee is 90.\n").decode()
    part = f"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{inner}"
    outer = f'From: a@example.org\nSubject: Outer\nContent-Type: multipart/mixed; boundary="b"\n\n--b\n{part}--b--\n'
    assert texts(read("a.eml", outer))[-1] == "The fee is 90."

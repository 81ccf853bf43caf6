"""Text that does not apply is left out or labelled, and signs keep their meaning."""

import base64
import io
import re
import zipfile

import openpyxl
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from stillroom.extract.errors import Unreadable
from tests.evidence.test_tables import loaded
from tests.support.documents import word
from tests.support.office import converted
from tests.support.reading import picture, read, saved, texts, zipped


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


def rewritten(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return zipped({name: change(archive.read(name)) for name in archive.namelist()})


def costs(formula):
    book = openpyxl.Workbook()
    for row in (["Item", "Count", "Price", "Cost"], ["Rope", 12, 35, formula]):
        book.active.append(row)
    return saved(book)


def test_a_formula_with_a_stand_in_zero_is_calculated_and_an_unknown_one_is_named():
    with_zero = rewritten(costs("=B2*C2"), lambda xml: re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>0</v>", xml))
    assert read("a.xlsx", with_zero).text.endswith("Rope | 12 | 35 | 420")
    extraction = read("a.xlsx", costs("=FIRMSOWN(B2)"))
    assert extraction.text.endswith("35 | #NOT CALCULATED =FIRMSOWN(B2)")
    assert "1 formula had no saved result" in extraction.warning


def test_a_strict_workbook_reads_like_any_other():
    def as_strict(xml):
        names = rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
        return re.sub(names, rb"http://purl.oclc.org/ooxml/\1/", xml)

    assert read("a.xlsx", rewritten(costs(420), as_strict)).text == read("a.xlsx", costs(420)).text


@pytest.mark.parametrize(
    ("code", "shown"),
    [('yyyy"年"m"月"d"日"', "2024年3月1日"), ('[$-411]ggge"年"m"月"d"日"', "2024-03-01"), ("0.00", "2024-03-01")],
)
def test_an_east_asian_date_is_a_date(code, shown):
    (book := openpyxl.Workbook()).active.append(["Due", 45352])
    book.active["B1"].number_format = code
    data = rewritten(saved(book), lambda xml: xml.replace(b'<xf numFmtId="2"', b'<xf numFmtId="31"'))
    assert read("a.xlsx", data).text.endswith(f"Due | {shown}")


def test_a_slides_boxes_are_read_in_the_order_seen():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    for text, column, line in (("It leaks", 1, 1), ("For", 0, 0), ("Against", 1, 0), ("It is cheap", 0, 1)):
        slide.shapes.add_textbox(400_000 + 4_500_000 * column, 900_000 + 700_000 * line, 3_500_000, 600_000).text = text
    assert texts(read("a.pptx", saved(deck)))[1:] == ["For", "It is cheap", "Against", "It leaks"]


def test_a_screenshot_in_word_is_read_and_a_picture_that_cannot_be_is_named():
    shot = saved(picture("Balance due 73,450"), format="PNG")
    data = word(lambda document: document.add_paragraph("See below.").add_run().add_picture(io.BytesIO(shot)))
    assert texts(read("a.docx", data)) == ["See below.", "In a picture:\nBalance due 73,450"]
    damaged = rewritten(data, lambda content: bytes(9000) if content == shot else content)
    assert "image1.png" in read("a.docx", damaged).warning


@pytest.mark.parametrize("target", ["odt", "rtf"])
def test_struck_and_raised_text_in_other_word_processors_formats(target):
    def build(document):
        paragraph = document.add_paragraph("Pay $")
        paragraph.add_run("15").font.strike = True
        paragraph.add_run("40")
        paragraph.add_run("3").font.superscript = True
        paragraph.add_run(" now")

    assert read(f"a.{target}", converted(word(build), "docx", target)).text == "Pay $40^3 now"


def test_struck_text_raised_figures_and_fields_in_html_and_markdown():
    page = (
        "<p>Pay <s>15</s>40<sup>3</sup> <input type=checkbox checked>now <select><option>A<option selected>B</select>"
    )
    assert read("a.html", page).text == "Pay 40^3 ☒ now B"
    assert read("a.md", "Pay ~~15~~ 40").text == "Pay 40"


def test_html_with_many_unclosed_font_tags_is_read_and_far_deeper_nesting_is_refused():
    assert read("a.html", "".join(f"<font size=2>line {n}<br>" for n in range(450))).text.endswith("line 449")
    with pytest.raises(Unreadable, match="nested"):
        read("a.html", "<font>x" * 5000)

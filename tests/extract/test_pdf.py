"""PDFs with a text layer."""

import pymupdf
import pytest

from stillroom.extract.errors import NeedsPassword
from stillroom.extract.pages.garbled import is_garbled
from tests.support.documents import pdf
from tests.support.reading import placed, read, tables, texts

LEFT = [f"left column line number {n} runs on and on without" for n in range(6)]
RIGHT = [f"right column line number {n} runs on and on without" for n in range(6)]


def test_a_pdf_keeps_pages_headings_and_boxes():
    extraction = read("A.PDF", pdf())
    block = next(block for block in extraction.blocks if "120 days" in block.text)
    assert (extraction.about.pages, block.place.page, block.headings) == (3, 3, ("5. Term and termination",))
    assert "\n" not in block.text
    with pymupdf.open(stream=pdf()) as document:
        assert pymupdf.Rect(block.boxes[0]).contains(document[2].search_for("written notice")[0])


@pytest.mark.parametrize("order", ["in order", "interleaved", "swapped"])
def test_a_column_is_read_to_its_end_however_the_file_stores_it(order):
    left, right = ([(x, 100 + 12 * n, text) for n, text in enumerate(side)] for x, side in ((50, LEFT), (310, RIGHT)))
    pieces = {"in order": left + right, "swapped": right + left}.get(order) or sorted(left + right, key=lambda p: p[1])
    title = (150, 60, "A title that is set right across the gutter of the page")
    assert texts(read("a.pdf", placed(title, *pieces))) == [title[2], " ".join([*LEFT, *RIGHT])]


@pytest.mark.parametrize("by_column", [False, True])
def test_a_table_is_read_as_rows_with_each_cell_in_its_column(by_column):
    rows = [("Item", "Debit", "Credit"), ("Rent", "450", ""), ("Refund", "", "90"), ("Fee", "12", ""), ("Tax", "8", "")]
    cells = [(72 + 120 * x, 100 + 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell]
    (table,) = tables(read("a.pdf", placed(*(sorted(cells) if by_column else cells))))
    assert table.text == "Item | Debit | Credit\nRent | 450\nRefund |  | 90\nFee | 12\nTax | 8"
    assert table.header == [["Item", "Debit", "Credit"]]


def test_a_currency_sign_stays_with_its_figure():
    data = placed((72, 100, "Role"), (300, 100, "Rate"), (72, 114, "Partner"), (250, 114, "$"), (300, 114, "450"))
    assert read("a.pdf", data).text == "Role | Rate\nPartner | $450"


def test_a_wrapped_cell_stays_in_one_piece():
    data = placed(
        *((72, 100, "Term"), (200, 100, "Meaning")),
        *((72, 120, "Working"), (72, 132, "day"), (200, 120, "any day on which"), (200, 132, "banks are open")),
    )
    assert read("a.pdf", data).text == "Term | Meaning\nWorking day | any day on which banks are open"


def test_a_table_that_runs_over_the_page_keeps_its_headers():
    first = placed((72, 700, "Role"), (300, 700, "Rate"), (72, 714, "Partner"), (300, 714, "450"))
    second = placed((72, 100, "Clerk"), (300, 100, "90"), (72, 114, "Porter"), (300, 114, "40"))
    with pymupdf.open(stream=first) as document, pymupdf.open(stream=second) as more:
        document.insert_pdf(more)
        assert [table.header for table in tables(read("a.pdf", document.tobytes()))] == [[["Role", "Rate"]]] * 2


def test_a_hyphen_at_a_line_end_goes_unless_it_belongs_to_the_word():
    lines = [
        "A long-term lease needs indemni-",
        "fication for each and every long-",
        "term guest from a country non-",
        "EU.",
    ]
    data = placed(*((72, 100 + 12 * n, line) for n, line in enumerate(lines)))
    expected = "A long-term lease needs indemnification for each and every long-term guest from a country non-EU."
    assert read("a.pdf", data).text == expected


def test_ligatures_are_spelled_out_and_a_footnote_mark_is_no_digit():
    with pymupdf.open() as document:
        document.new_page().insert_htmlbox(
            (72, 72, 500, 200), "The ofﬁce costs 1,200<sup>3</sup> for 40 m<sup>2</sup>."
        )
        assert read("a.pdf", document.tobytes()).text == "The office costs 1,200 ³ for 40 m²."


def test_the_line_numbers_of_a_pleading_do_not_break_its_sentences():
    lines = [f"the witness says in line {n} that the matter goes on" for n in range(14)]
    numbers = [(40, 100 + 24 * n, str(n + 1)) for n in range(14)]
    data = placed(*numbers, *((90, 100 + 24 * n, line) for n, line in enumerate(lines)))
    assert texts(read("a.pdf", data))[0] == " ".join(lines)


@pytest.mark.parametrize(("angle", "step"), [(90, (12, 0)), (180, (0, -12)), (270, (-12, 0))])
def test_turned_text_is_read_in_its_own_direction(angle, step):
    data = placed(*((300 + n * step[0], 400 + n * step[1], line) for n, line in enumerate(LEFT)), rotate=angle)
    assert read("a.pdf", data).text == " ".join(LEFT)


def test_vertical_text_is_read_down_and_from_the_right():
    columns = ["賃料は毎月末日までに", "支払うものとする。"]
    glyphs = [(400 - 16 * x, 100 + 11 * y, glyph) for x, column in enumerate(columns) for y, glyph in enumerate(column)]
    assert "".join(read("a.pdf", placed(*glyphs, fontname="japan")).text.split()) == "".join(columns)


def test_right_to_left_text_is_in_the_order_of_reading():
    with pymupdf.open() as document:
        document.new_page().insert_htmlbox((72, 72, 500, 200), "<p dir='rtl'>דמי השכירות ישולמו בכל חודש</p>")
        assert read("a.pdf", document.tobytes()).text == "דמי השכירות ישולמו בכל חודש"


def test_form_values_stand_beside_their_labels_and_comments_follow():
    with pymupdf.open(stream=placed((72, 100, "Tenant"), (72, 140, "Has pets"))) as document:
        page = document[0]
        kinds = (pymupdf.PDF_WIDGET_TYPE_TEXT, pymupdf.PDF_WIDGET_TYPE_CHECKBOX)
        for kind, value, area in zip(kinds, ("Ada", True), ((200, 88, 300, 104), (200, 130, 212, 142)), strict=True):
            widget = pymupdf.Widget()
            widget.field_type, widget.field_name, widget.field_value = kind, str(kind), value
            widget.rect, widget.text_fontsize = pymupdf.Rect(area), 10
            page.add_widget(widget)
        page.add_text_annot((400, 100), "Check this").set_info(title="Counsel")
        text = read("a.pdf", document.tobytes()).text
    assert text.replace("\n\n", "\n") == "Tenant | Ada\nHas pets | ☑\nComment by Counsel: Check this"


def test_metadata_page_labels_and_attachments():
    with pymupdf.open(stream=pdf()) as document:
        document.set_metadata({"title": "Hosting", "author": "Legal", "creationDate": "D:20240131120000Z"})
        document.set_page_labels([{"startpage": 0, "style": "r"}, {"startpage": 2, "style": "D", "firstpagenum": 3}])
        document.embfile_add("annex", b"The annex lists prices.", filename="annex.txt")
        extraction = read("a.pdf", document.tobytes())
    about, places = extraction.about, dict.fromkeys(block.place for block in extraction.blocks)
    assert (about.title, about.author, about.date, about.pages) == ("Hosting", "Legal", "2024-01-31", 3)
    assert [(p.part, p.page, p.label) for p in places] == [
        ("", 1, "i"),
        ("", 2, "ii"),
        ("", 3, None),
        ("annex.txt", None, None),
    ]


def test_an_empty_password_opens_by_itself_and_a_real_one_is_needed():
    assert "120 days" in read("a.pdf", pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="owner")).text
    locked = pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    assert "120 days" in read("a.pdf", locked, password="sesame").text
    for password, cause in ((None, "needs a password"), ("other", "is wrong")):
        with pytest.raises(NeedsPassword, match=cause):
            read("a.pdf", locked, password=password)


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        ('The parties agree (see 4.2) that McDonald\'s e-mail of 3/4/21 is "final". ' * 3, False),
        ("\ufffd\ufffd\ufffd \ufffd\ufffd 12", True),
        ("Wkh sduwlhv djuhh wkdw wkh uhqw zloo fkdqjh prqwkcb " * 3, True),
        ("The part1es agr~e that tbe r«nt is due on the f!rst day of the month", True),
    ],
)
def test_a_garbled_layer_is_told_from_a_sound_one(text, garbled):
    assert is_garbled(text, from_ocr=True) is garbled

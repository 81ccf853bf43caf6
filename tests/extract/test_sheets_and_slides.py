"""Spreadsheets, with their values as displayed, and presentations."""

from datetime import date, datetime, time, timedelta

import openpyxl
import pptx
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.comments import Comment
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from stillroom.extract.office.number_format import display
from tests.support.office import converted
from tests.support.reading import read, saved, tables, texts, zipped

ROWS = [["Fees for 2024"], [], ["Due", "Amount", "Share"], [date(2024, 3, 1), 1599.5, 0.025]]
CODES = ["d mmm yyyy", '"$"#,##0.00', "0.0%"]
SHOWN = ["Fees", "Fees for 2024", "Due | Amount | Share\n1 Mar 2024 | $1,599.50 | 2.5%", "Notes", "Second sheet"]


def xlsx():
    book = openpyxl.Workbook()
    book.active.title = "Fees"
    for row in ROWS:
        book.active.append(row)
    for cell, code in zip(book.active[4], CODES, strict=True):
        cell.number_format = code
    book.create_sheet("Notes").append(["Second sheet"])
    return saved(book)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Fees")
    for y, row in enumerate(ROWS):
        for x, value in enumerate(row):
            sheet.write(y, x, value, xlwt.easyxf(num_format_str=CODES[x] if y == 3 else "General"))
    book.add_sheet("Notes").write(0, 0, "Second sheet")
    return saved(book)


@pytest.mark.parametrize("build", [xlsx, xls, lambda: converted(xlsx(), "xlsx", "ods")], ids=["xlsx", "xls", "ods"])
def test_every_sheet_is_read_as_displayed_whatever_the_file_is_called(build):
    assert texts(read("export.xls", build())) == SHOWN


def test_a_sheet_with_two_tables_a_comment_and_a_formula_that_was_never_calculated():
    book = openpyxl.Workbook()
    for row in (
        ["Role", "Rate"],
        ["Partner", 450],
        [],
        ["Clerk", 90],
        [],
        ["Costs"],
        ["Item", "Sum"],
        ["All", "=B2+B4"],
    ):
        book.active.append(row)
    book.active["B2"].comment = Comment("Agreed in May", "Counsel")
    assert texts(read("a.xlsx", saved(book)))[1:] == [
        *("Role | Rate\nPartner | 450\nClerk | 90", "Costs", "Item | Sum\nAll | 540"),
        "Comment on B2: Agreed in May",
    ]


def test_repeated_cells_of_an_ods_are_written_out_but_not_the_empty_rest_of_the_sheet():
    rows = """<table-row><table-cell number-columns-repeated="2"><p>x</p></table-cell><table-cell><p>y</p></table-cell>
    <table-cell number-columns-repeated="16000"/></table-row><table-row number-rows-repeated="1048000"><table-cell/>
    </table-row>"""
    content = f'<d><body><spreadsheet><table name="S">{rows}</table></spreadsheet></body></d>'
    data = zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})
    assert texts(read("a.ods", data)) == ["S", "x | x | y"]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (123456789012, "General", "123456789012"),
        (2.675, "0.00", "2.68"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (-0.001, "0.0", "0.0"),
        (-1234, '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)', "$(1,234)"),
        (0, '_($* #,##0_);_($* (#,##0);_($* "-"??_);_(@_)', "$-"),
        (9.5, "#,##0.00 [$€-407]", "9.50 €"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (501, "00000", "00501"),
        (5551234, "000-0000", "555-1234"),
        (0.5, "#.##", ".5"),
        (12345, "0.00E+00", "1.23E+04"),
        (2.75, "# ?/?", "2 3/4"),
        (5, '[<10]"few";[Red]"many"', "few"),
        (42, "@", "42"),
        (True, "0", "TRUE"),
        (datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (datetime(2024, 3, 1, 15, 4), "dddd, mmmm d, yy h:mm AM/PM", "Friday, March 1, 24 3:04 PM"),
        (datetime(2024, 3, 1), "[$-409]dd/mm/yyyy;@", "01/03/2024"),
        (time(0, 5, 7), "mm:ss", "05:07"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
    ],
)
def test_a_value_is_shown_as_excel_shows_it(value, code, shown):
    assert display(value, code) == shown


@given(
    st.floats(allow_nan=False) | st.integers(-(10**18), 10**18) | st.datetimes(max_value=datetime(9000, 1, 1)),
    st.lists(st.sampled_from([*'0#?.,%/@;"\\_* -ymdhs', "E+", "[h]", "[>1]", "AM/PM", "General"]), max_size=9),
)
def test_no_format_code_makes_a_cell_unreadable(value, code):
    assert isinstance(display(value, "".join(code)), str)


def slides():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Results"
    slide.shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(0, 0, 9999, 9999).text = "In a group"
    table = slide.shapes.add_table(2, 2, 0, 0, 999999, 99999).table
    for cell, text in zip(table.iter_cells(), ("Role", "Rate", "Clerk", "90"), strict=True):
        cell.text = text
    slide.notes_slide.notes_text_frame.text = "Say it slowly"
    (data := CategoryChartData()).categories = ["North", "South"]
    data.add_series("Sales", (3, 4))
    second = deck.slides.add_slide(deck.slide_layouts[6])
    chart = second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 999999, 999999, data).chart
    chart.chart_title.text_frame.text = "Sales by region"
    return saved(deck)


def test_slides_are_pages_with_their_groups_tables_notes_and_charts():
    extraction = read("a.pptx", slides())
    assert [(block.place.page, block.text) for block in extraction.blocks] == [
        *((1, "Results"), (1, "In a group"), (1, "Role | Rate\nClerk | 90"), (1, "Notes: Say it slowly")),
        *((2, "Slide 2"), (2, "Sales by region"), (2, "| Sales\nNorth | 3\nSouth | 4")),
    ]


@pytest.mark.parametrize("suffix", ["odp", "ppt"])
def test_slides_in_other_formats(suffix):
    extraction = read(f"a.{suffix}", converted(slides(), "pptx", suffix))
    assert {"Results", "In a group", "Notes: Say it slowly"} <= set(texts(extraction))
    assert (extraction.about.pages, tables(extraction)[0].text) == (2, "Role | Rate\nClerk | 90")

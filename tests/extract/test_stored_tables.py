"""A table keeps its cells, and what stands around it."""

from decimal import Decimal

import openpyxl
import pymupdf

from stillroom.core.structure import Holds
from tests.support.reading import placed, read, saved


def only_table(extraction):
    (table,) = extraction.tables
    return table.outline, [row for run in table.runs for row in run.cells(table.outline)]


def test_caption_units_notes_spans_and_values_are_kept():
    page = """<p>Table 4: Results by region</p><p>(in millions of euros)</p><table>
    <tr><th rowspan=2>Region<th colspan=2>Half year<tr><th>2025<th>2024
    <tr><td>North<td>1,204<td>(36)<tr><td>South<td>12%<td>7</table><p>(1) Restated.</p><p>Sales rose.</p>"""
    table, rows = only_table(read("a.html", page))
    assert (table.caption, table.units, table.notes) == (
        "Table 4: Results by region",
        "in millions of euros",
        ["(1) Restated."],
    )
    assert [(each.title, each.holds) for each in table.columns] == [
        *(("Region", Holds.TEXT), ("Half year 2025", Holds.NUMBER), ("Half year 2024", Holds.NUMBER))
    ]
    assert [(cell.across, cell.down) for cell in rows[0][:2]] == [(1, 2), (2, 1)]
    assert [row[0].is_header for row in rows] == [True, True, False, False]
    assert [(cell.text, cell.value) for cell in rows[2][1:]] == [("1,204", 1204), ("(36)", -36)]
    assert rows[3][1].unit == "%"


def test_a_workbooks_cell_has_its_stored_and_its_displayed_value():
    book = openpyxl.Workbook()
    for row in (["Item", "Cost"], ["Rope", 12.345], ["Refund", -50]):
        book.active.append(row)
    book.active["B2"].number_format, book.active["B3"].number_format = "0.0", "0;[Red]0"
    _, rows = only_table(read("a.xlsx", saved(book)))
    assert [(row[1].text, row[1].value) for row in rows[1:]] == [("12.3", Decimal("12.345")), ("-50", -50)]


def test_a_table_over_two_pages_is_one_and_each_cell_knows_its_page_and_box():
    def page(top, *rows):
        cells = ((72 + 200 * x, top + 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
        return pymupdf.open(stream=placed(*cells))

    document = page(700, ("Role", "Rate"), ("Partner", "450"), ("Counsel", "300"))
    document.insert_pdf(page(100, ("Role", "Rate"), ("Clerk", "90"), ("Porter", "40")))
    table, rows = only_table(read("a.pdf", document.tobytes()))
    assert [(row[1].text, row[1].page) for row in rows[table.header_rows :]] == [
        ("450", 1),
        ("300", 1),
        ("90", 2),
        ("40", 2),
    ]
    assert (pymupdf.Rect(rows[3][1].box) & document[1].search_for("90")[0]).get_area() > 100


def test_a_label_over_two_rows_leaves_each_its_own_figures():
    """Scenario 50."""
    pieces = [(72 + 80 * x, 100, title) for x, title in enumerate(("Soil", "Seed", "May", "June", "July"))]
    figures = iter(range(310, 900, 17))
    expected = []
    for top, soil in ((120, "Clay"), (152, "Sand")):
        pieces.append((72, top + 6, soil))
        for line, seed in enumerate(("Barley", "Oats")):
            row = [seed, *(f"{next(figures) / 10}" for _ in range(3))]
            pieces += [(152 + 80 * x, top + 12 * line, cell) for x, cell in enumerate(row)]
            expected.append([soil, *row])
    with pymupdf.open(stream=placed(*pieces)) as document:
        for y in (88, 106, 139, 170):
            document[0].draw_line((70, y), (430, y))
        _, rows = only_table(read("a.pdf", document.tobytes()))
    assert [[cell.text for cell in row] for row in rows[1:]] == expected
    assert rows[1][0].down == 2


def test_the_layout_model_sees_a_page_once_and_only_in_the_thorough_pass():
    data = placed(*((72 + 150 * x, 100 + 14 * y, f"{x + 1}{y}0") for y in range(4) for x in range(3)))
    assert read("a.pdf", data, thorough=False).job.has_put_off
    again = read("a.pdf", data, thorough=False, regions=read("a.pdf", data).job.new_regions).job
    assert not again.has_put_off
    assert not again.new_regions
    assert not read("a.pdf", placed((72, 100, "No table here.")), thorough=False).job.has_put_off

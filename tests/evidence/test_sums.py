"""Spreadsheets as people keep them give the right sum, or a message that names the cause."""

import datetime
import io
import zipfile

import openpyxl
import pytest

from stillroom.core.errors import InvalidInput
from stillroom.core.structure import Total
from tests.evidence.test_tables import loaded
from tests.support.reading import saved

SUM = "SELECT SUM(cost) FROM data"


def sheet(*lines, separator="\t"):
    return loaded("a.csv", "\n".join(line.replace("|", separator) for line in lines) + "\n")


def workbook(rows, formats=None, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, code in (formats or {}).items():
        for (cell,) in book.active[place]:
            cell.number_format = code
    for area in merged:
        book.active.merge_cells(area)
    return saved(book)


@pytest.mark.parametrize(
    ("rows", "total", "totals_left_out"),
    [
        ("a|12,500;b|9,000;c|1,200;d|TBC;e|30,000", "52700", 0),
        ("|EUR;a|#DIV/0!;b|7;c|8", "15", 0),
        ("a|7;b|8;|15", "15", 1),
        ("a|70;b|80;Summe|150", "150", 1),
        ("a|70;b|80;c|90;Yhteensä|240", "240", 1),
        ("Total|150;a|70;b|80", "150", 1),
        ("a|70;b|80;Subtotal|150;VAT|30;Total to pay|180", "180", 2),
        ("a|3.3;b|3.3;c|3.3;Total|10.0", "9.9", 1),
        ("a|70;b|80;Total|170", "150", 1),
        ("a|70;b|80;Total with tax|180", "150", 1),
        ("a|70;b|80;c|150", "300", 0),
        ("a|1;b|2;c|3;d|6", "12", 0),
        ("Esso|90;Total|90;BP|20", "200", 0),
        ("BP|90;Shell|75;Total|40", "205", 0),
        ("a|70;Total Care Ltd|80;b|5", "155", 0),
        ("a|70;Item|Cost;b|80", "150", 0),
    ],
)
def test_the_sum_of_a_column(rows, total, totals_left_out):
    shape, query = sheet("Item|Cost", *rows.split(";"))
    assert (query(SUM), sum(each is not Total.PERHAPS for _, each in shape.totals)) == (((total,),), totals_left_out)


def test_a_row_with_an_empty_cell_is_no_total_because_one_of_its_figures_is_a_sum():
    _, query = sheet("Item|Note|Tax|Count|Cost", "a|x|0|1|30", "b|x|0|1|45", "c||0|2|20", "d|x|0|5|10")
    assert query(SUM) == (("105",),)


def test_a_last_row_that_may_be_a_total_is_counted_and_named():
    assert sheet("Item|Cost", "a|70", "b|80", "Razem|150")[0].totals == [("Razem 150", Total.PERHAPS)]


def test_a_note_below_the_table_is_no_row():
    shape, query = sheet("Due|Item|Cost", "2024-01-02|a|５０", "2024-02-02|b|7", "Exported on 3 March 2024")
    assert query("SELECT COUNT(*), SUM(cost), MAX(due) FROM data") == (("2", "57", "2024-02-02"),)
    assert shape.notes == ["Exported on 3 March 2024"]


@pytest.mark.parametrize("typed", ["Genève.", "GENÈVE", "Gene\u0300ve", "\uff27enève"])
def test_a_label_that_is_typed_another_way_is_the_same_label(typed):
    _, query = sheet("city|cost", "Genève|7", "Bern|30", f"{typed}|8")
    assert query("SELECT SUM(cost) FROM data GROUP BY city ORDER BY 1") == (("15",), ("30",))
    assert query(f"{SUM} WHERE city = 'Genève'") == (("15",),)


def test_subtotals_of_subtotals():
    rows = ["UK|North|5", "UK|North|6", "UK|North total|11", "UK|South|2", "UK|South total|2", "UK total||13"]
    rows += ["FR|West|4", "FR|West total|4", "FR total||4", "All||17"]
    shape, query = sheet("Country|Region|Cost", *rows)
    assert (query(SUM), shape.rows) == ((("17",),), 4)


def test_a_row_without_its_figure_after_a_gap_begins_no_other_table():
    for waiting in ("c|open|", "c|paid|TBC"):
        shape, query = sheet("Item|State|Cost", "a|paid|5", "b|paid|6", "", waiting, "d|paid|20")
        assert (query(SUM), shape.others) == ((("31",),), [])


@pytest.mark.parametrize(
    ("separator", "rows", "total"),
    [
        (";", ["a|3|4.100", "b|5|800"], "4900"),
        ("\t", ["a|0,5|4.100", "b|5|800"], "4900"),
        ("\t", ["a|0.5|4.100", "b|5|800"], "804.1"),
        ("\t", ["a|3|4.100", "b|5|2.25"], "6.35"),
        (";", ["a|3|4,100", "b|5|800"], "4900"),
    ],
)
def test_the_decimal_mark_is_told_by_the_column_the_table_or_the_file(separator, rows, total):
    assert sheet("Item|Weight|Cost", *rows, separator=separator)[1](SUM) == ((total,),)


@pytest.mark.parametrize(
    ("rows", "sql", "cause"),
    [
        (["a|4.100", "b|800"], SUM, "“4.100” may be in the thousands"),
        (["a|3/4/2024", "b|1/5/2024"], "SELECT item FROM data ORDER BY cost", "the day or the month first"),
        (["a|100", "b|2 to 3", "c|A-17"], SUM, "cannot be added up"),
    ],
)
def test_what_is_truly_unclear_is_named(rows, sql, cause):
    _, query = sheet("Item|Cost", *rows)
    with pytest.raises(InvalidInput, match=cause):
        query(sql)
    assert query("SELECT COUNT(*) FROM data") == ((str(len(rows)),),)


@pytest.mark.parametrize(
    "lines", [("Item|Cost", "a|€5", "b|£7", "c|EUR 6"), ("Item|Cost|Ccy", "a|5|EUR", "b|7|GBP", "c|6|EUR")]
)
def test_currencies_are_never_added_together(lines):
    _, query = sheet(*lines)
    assert query(SUM) == (("EUR", "11"), ("GBP", "7"))
    assert query("SELECT item FROM data ORDER BY cost DESC LIMIT 1") == (("EUR", "c"), ("GBP", "b"))
    assert query(f"{SUM} WHERE item != 'b'") == (("11",),)
    assert query("SELECT COUNT(*) FROM data") == (("3",),)


def test_typed_and_stored_dates_sort_as_dates():
    days = [datetime.date(2024, 1, 25), datetime.date(2023, 12, 3), datetime.date(2024, 2, 1)]
    stored = workbook([("Due", "Cost"), *((day, 5) for day in days)], {"A2:A4": "d mmm"})
    for _, query in (loaded("a.xlsx", stored), sheet("Due|Cost", *(f"{day:%d/%m/%Y}|5" for day in days))):
        assert query("SELECT due FROM data WHERE due > '2024' ORDER BY due") == (("2024-01-25",), ("2024-02-01",))


@pytest.mark.parametrize(
    ("code", "total"), [("0", "0.9"), ("#,##0.0;[Red]#,##0.0", "0.9"), ("0%", "90"), ("#,##0,", "0.9")]
)
def test_a_sum_uses_what_a_workbook_stores(code, total):
    data = workbook([("Item", "Cost"), ("a", 1.4), ("b", -0.9), ("c", 0.4)], {"B2:B4": code})
    assert loaded("a.xlsx", data)[1](SUM) == ((total,),)


def test_a_total_is_known_by_its_formula_and_a_sum_across_is_none():
    written = workbook(
        [("Item", "Q1", "Cost"), ("a", 2, "=SUM(B2:B2)"), ("b", 3, "=SUM(B3:B3)"), ("c", 9, "=SUM(C2:C3)")]
    )
    with zipfile.ZipFile(io.BytesIO(written)) as given, zipfile.ZipFile(calculated := io.BytesIO(), "w") as result:
        for name in given.namelist():
            content = given.read(name).replace(b"<v/>", b"<v></v>").replace(b"<v />", b"<v></v>")
            for value in (2, 3, 5):
                content = content.replace(b"<v></v>", b"<v>%d</v>" % value, 1)
            result.writestr(name, content)
    assert loaded("a.xlsx", calculated.getvalue())[1](SUM) == (("5",),)


def test_a_label_that_is_merged_downwards_holds_for_its_rows_and_a_figure_counts_once():
    rows = [("Site", "Item", "Cost"), ("Leeds", "a", 5), (None, "b", 6), ("York", "c", 20), (None, "d", None)]
    _, query = loaded("a.xlsx", workbook(rows, merged=("A2:A3", "A4:A5", "C4:C5")))
    assert query("SELECT site, COUNT(*), SUM(cost) FROM data GROUP BY site") == (
        ("Leeds", "2", "11"),
        ("York", "2", "20"),
    )


def test_the_answer_names_what_was_left_out(library, use):
    library.put("a.csv", "Item,Cost\na,70\nb,TBC\nc,80\nTotal,170\n")
    told = use("query_table", document="a.csv", question=SUM).summary
    assert "do not add up to it: Total 170. 1 cell of cost held no number: TBC." in told

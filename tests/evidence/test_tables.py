"""Questions about every row of a table."""

import threading
from types import SimpleNamespace

import openpyxl
import pytest

from stillroom.chat.queries import queries_of
from stillroom.core.errors import InvalidInput
from stillroom.core.structure import Total
from stillroom.evidence.tables.loading import load
from stillroom.evidence.tables.service import TableService
from stillroom.evidence.unstored import FileReader
from stillroom.extract.job import Job
from tests.support.reading import saved
from tests.support.scripted import ScriptedModel

PEOPLE = "Name,Group,Pay\n" + "".join(f'P{n},{"AB"[n % 2]},"€1,{n:03}"\n' for n in range(159))


def loaded(name, data, question=""):
    stop, content = threading.Event(), data.encode() if isinstance(data, str) else data
    service, (*_, found) = TableService(stop), FileReader(stop).read(name, content, Job())
    in_this_process = SimpleNamespace(call=lambda method, *given, **_: getattr(service, method)(*given))
    table = load(in_this_process, [found.as_tables(name)], question, stop)
    shape = SimpleNamespace(**vars(table.shape), name=table.names[0], others=table.others, kind=table.kind)
    return shape, lambda sql, seconds=5: service.query(sql, seconds)[0].rows


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("people.csv", PEOPLE, 159),
        ("books.md", "# Books\n\n" + "".join(f"## Book {n}\n\n- Price: {n}\n- By: Lee\n\n" for n in range(102)), 102),
    ],
    ids=["csv", "markdown"],
)
def test_records_are_counted_by_code_and_the_query_is_shown(library, name, content, count):
    """Scenario 19."""
    library.put(name, content)
    calls = [{"document": "the file", "question": "how many?"}, {"operation": "count", "where": []}]
    _, answer = library.ask("how many?", model=ScriptedModel(plans=[["query_table"]], arguments=calls))
    assert answer.text.startswith(f"The count is **{count}**")
    assert f"The query ran over all {count} " in answer.text
    assert (queries_of(answer.tools)[0].sql, answer.table.rows) == ("SELECT COUNT(*) FROM data", ((str(count),),))
    assert str(answer.coverage) == "Searched 1 document; 1 read in full"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "| Item | Price |\n|-|-|\n| a | 1 |\n| b | 2 |\n| c | 3 |"),
        ("a.md", "# List\n\n- a\n- b\n- c"),
        ("a.json", '[{"price": 1}, {"price": 2}, {"price": 3}]'),
        ("a.csv", "1,2\n3,4\n5,6"),
    ],
)
def test_other_kinds_of_records(name, content):
    assert loaded(name, content)[0].rows == 3


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        (["1,200.50", "$3", "(0.50)"], "1203"),
        (["1.200,50 €", "3,25 €", "n/a"], "1203.75"),
        (["EUR 0.1", "EUR 0.2", ""], "0.3"),
        (["12%", "-2%", "1 000%"], "1010"),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, total):
    _, query = loaded("a.tsv", "Item\tAmount\n" + "".join(f"x\t{cell}\n" for cell in cells))
    assert query("SELECT SUM(amount) FROM data") == ((total,),)


def test_the_named_sheet_is_used_without_its_own_totals_and_a_code_stays_text():
    book = openpyxl.Workbook()
    for title, rows in (("Sales", [("007", 5)] * 9), ("Costs", [("007", 1), ("008", 2), ("Total", 3)])):
        sheet = book.create_sheet(title)
        for row in (("Order", "Amount"), *rows):
            sheet.append(row)
    shape, query = loaded("a.xlsx", saved(book), "What do the costs come to?")
    assert (shape.name, shape.totals, shape.others) == ("Costs", [("Total 3", Total.SURE)], ["Sales"])
    assert query("SELECT min(order_), sum(amount) FROM data") == (("007", "3"),)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("DELETE FROM data", "Only a SELECT"),
        ("SELECT * FROM sqlite_schema", "Only a SELECT"),
        ("ATTACH 'other.db' AS other", "Only a SELECT"),
        ("PRAGMA database_list", "Only a SELECT"),
        ("SELECT 1 FROM data; DROP TABLE data", "one statement"),
        ("SELECT load_extension('x') FROM data", "failed"),
        ("SELECT zeroblob(1e9) || 'x' FROM data", "too big"),
        ("WITH n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT count(*) FROM n", "did not finish"),
    ],
)
def test_a_query_can_only_read_that_table_and_not_for_long(sql, cause):
    _, query = loaded("a.csv", PEOPLE)
    with pytest.raises(InvalidInput, match=cause):
        query(sql, 0.1)
    assert query("SELECT count(*) FROM data") == (("159",),)

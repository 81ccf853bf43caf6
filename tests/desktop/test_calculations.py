"""A calculation or a query in the window: its inputs, its verdict, its chart and its export."""

import openpyxl
import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QTextEdit

from stillroom.desktop.chat.chart import Chart
from stillroom.desktop.chat.inputs import Inputs
from tests.support.reports import NORCROFT, choosing, do
from tests.support.sheets import SHIPMENTS, plan, planning

YEARS = [f"Inventories | {year}" for year in (2023, 2022, 2021)]


@pytest.fixture
def person(library, open_window):
    library.put("Norcroft results.md", NORCROFT)
    (person := open_window()).wait_until_ready(1)
    return person


def ask(person, formula, monkeypatch):
    model = choosing(formula)
    monkeypatch.setattr(person.workspace.models, "open", lambda *_: model)
    return person.ask("What about inventories in the Norcroft results?")


def shown(person):
    return " ".join(each.toPlainText() for each in person.window.findChildren(QTextEdit) if each.isVisible())


def test_an_input_is_swapped_and_the_result_follows_into_the_export(person, monkeypatch, tmp_path):
    view = ask(person, do("change", *YEARS[:2]), monkeypatch)
    person.click("Change a figure")
    first = view.findChild(Inputs).choices[0]
    first.activated.emit(first.findText("$500 million: Inventories, 2021"))
    person.wait(lambda: view.answer.text.startswith("The change is **$160 million**, from 2021 to 2023"))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "sum"), "Excel (*.xlsx)"))
    person.click("Export to Excel")
    person.wait(lambda: person.sees("Exported to"))
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "sum.xlsx").active["B"][3:]] == [
        500,
        660,
        "=B5-B4",
    ]


def test_a_count_shows_its_verdict_and_keeps_its_rows_and_sql_a_click_away(library, person, monkeypatch):
    library.put("shipments.csv", SHIPMENTS)
    model = planning(plan("count", "region is North"), plan("count"))
    monkeypatch.setattr(person.workspace.models, "open", lambda *_: model)
    person.ask("How many in shipments.csv went to the north?")
    assert person.sees("Worked out by code")
    assert "SELECT" not in shown(person)
    person.click("SQL")
    person.click("3 rows used")
    person.wait(lambda: "SELECT" in shown(person) and "Okoye Haulage" in shown(person))
    person.ask("How many in shipments.csv went to the south?")
    assert person.sees("Check this. The question names “south”")


def test_three_periods_are_a_line_that_can_be_copied(person, monkeypatch):
    plot = ask(person, do("look_up", *YEARS), monkeypatch).findChild(Chart).plot
    person.click("Chart")
    assert plot.is_line
    assert [(name, value) for name, _, value in plot.points] == [("2021", 500), ("2022", 600), ("2023", 660)]
    person.click("Copy the table")
    assert QApplication.clipboard().text() == "\tInventories ($ million)\n2023\t660\n2022\t600\n2021\t500"
    person.click("Copy the picture")
    assert QApplication.clipboard().pixmap().height() >= plot.height()

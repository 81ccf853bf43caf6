"""From an empty library: find figures in two reports, calculate, chart, and export a workbook."""

import csv

from PySide6.QtCore import Qt

from stillroom.desktop.chat.chart import Chart
from tests.support.office import converted
from tests.support.reports import FERRIS, NORCROFT, choosing, do


def test_an_analysts_day(person, library, tmp_path, monkeypatch):
    person.drop(library.write("Norcroft results.md", NORCROFT), library.write("Ferris results.md", FERRIS))
    person.wait_until_ready(2)
    table = person.view.show_library().table
    person.wait(lambda: len(table.rows.items) == 2)
    table.selectAll()
    person.fill({"Add a tag": "Peers"})
    person.qtbot.keyClick(person.fields()["Add a tag"], Qt.Key.Key_Return)
    person.wait(lambda: person.buttons("Remove the tag Peers"))
    person.click("New chat")

    person.script(choosing(do("look_up", "Net sales | 2023")))
    view = person.ask("What were the net sales of Ferris in 2023?")
    assert "$800,000 thousand" in view.answer.text
    view.text.citation_clicked.emit(1)
    person.wait(lambda: (viewer := person.chat.citations.viewer) and viewer.opened)
    assert "Gross profit" in person.chat.citations.viewer.text.toPlainText()

    person.script(choosing(do("look_up", *(f"Inventories | {year}" for year in (2021, 2022, 2023)))))
    plot = person.ask("Show the inventories in the Norcroft results for each year.").findChild(Chart).plot
    person.click("Chart")
    assert [value for *_, value in plot.points] == [500, 600, 660]

    person.script(choosing(do("change", "Inventories | 2022", "Inventories | 2023")))
    assert "$60 million" in person.ask("By how much did they change from 2022 to 2023?").answer.text
    workbook = person.export("Export to Excel", tmp_path / "change.xlsx", monkeypatch)
    worked_out = list(csv.reader(converted(workbook, "xlsx", "csv").decode("latin-1").splitlines()))[3:]
    assert [float(row[1]) for row in worked_out] == [600, 660, 60]

"""A person makes a review in the window, and verifies it from the keyboard."""

import threading

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from stillroom.core.errors import Cancelled
from tests.support.library import Library
from tests.support.reviews import ENDS, PETS, RENT, Copyist, add_leases, fill, spot, state, values


@pytest.fixture
def person(person, tmp_path):
    add_leases(Library(person.workspace, tmp_path / "files"))
    return person


def page_of(person):
    return person.view.show_page("Reviews")


def shown(person, column=0):
    cells = page_of(person).view.grid.cells
    return [cells.index(row, column).data() for row in range(cells.rowCount())]


def press(person, *keys):
    for key in keys:
        (person.qtbot.keyClicks if isinstance(key, str) else person.qtbot.keyClick)(QApplication.focusWidget(), key)


@pytest.fixture
def view(person):
    review = person.workspace.reviews.create(person.workspace.user, "Leases", ["Documents"], [RENT, ENDS, PETS])
    fill(person.workspace)
    page_of(person).open(review.id)
    person.wait(lambda: shown(person))
    return page_of(person).view


def test_a_column_is_tried_first_and_then_filled_and_exported(person, tmp_path, monkeypatch):
    person.script(Copyist())
    person.click("Reviews")
    person.click("New review")
    person.fill({"Name": "Leases"})
    person.choose("Columns", "No columns yet")
    person.click("Fill all")
    person.click("Add column")
    person.choose("Kind", "Amount")
    person.fill({"Question": RENT.question, "Title": "Rent"})
    person.click("Try on 3 documents")
    person.wait(lambda: shown(person) == ["EUR 900", "EUR 1,250", "USD 700", "…"])
    person.click("Fill all")
    person.wait_to_see("Rent: Total 2,150 EUR from 2, and 700 USD from 1; 1 not found")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), "Excel (*.xlsx)"))
    person.click("Export")
    person.wait_to_see("Exported to")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx")["Review"]["B3"].value == 1250


def test_cells_are_verified_from_the_keyboard_alone(person, view):
    workspace = person.workspace
    person.wait(lambda: "The rent is EUR 900" in view.pane.viewer.text.toPlainText())
    press(person, "v", "e", "EUR 1,300", Qt.Key.Key_Return)
    person.wait(lambda: shown(person)[1] == "EUR 1,300" and view.grid.hasFocus())
    press(person, "n", "See the side letter", Qt.Key.Key_Return)
    person.wait_to_see("Note: See the side letter")
    person.wait(view.grid.hasFocus)
    assert [state(workspace, name) for name in ("alder.txt", "birch.txt")] == ["verified"] * 2
    press(person, "d")
    assert view.grid.spot.row.name == "cedar.txt"
    press(person, "p")
    person.wait(view.pane.passages.count)
    press(person, Qt.Key.Key_Down, Qt.Key.Key_Return)
    person.wait_to_see("Another passage was picked")
    assert spot(workspace, "cedar.txt").cell.is_edited


def test_a_bad_correction_is_told_in_place_and_loses_nothing(person, view):
    press(person, Qt.Key.Key_Right, "e", "3/4/2027", Qt.Key.Key_Return)
    person.wait_to_see("could be 2027-03-04 or 2027-04-03")
    assert person.text_of("Value") == "3/4/2027"
    press(person, Qt.Key.Key_Escape)
    assert (view.grid.hasFocus(), shown(person, 1)[0]) == (True, "2027-03-01")


def test_rows_are_sorted_by_value_and_filtered(person, view):
    press(person, Qt.Key.Key_Right, "s")
    assert shown(person, 1) == ["2026-06-30", "2027-03-01", "3/4/2028", "not found"]
    assert view.grid.spot.row.name == "alder.txt"
    person.qtbot.keyClicks(person.fields()["Filter the rows"], "eur")
    person.wait(lambda: shown(person) == ["EUR 1,250", "EUR 900"])
    person.wait_to_see("From 2026-06-30 to 2027-03-01. ")


def test_a_deleted_document_leaves_the_table_at_once(person, view):
    person.workspace.documents.delete(person.workspace.user, "alder.txt")
    person.wait(lambda: shown(person) == ["EUR 1,250", "USD 700", "not found"])
    person.wait(lambda: "EUR 900" not in view.pane.viewer.text.toPlainText())


def test_the_table_is_asked_like_a_sheet(person, view):
    person.fill({"Ask about this table": "SELECT count(*) FROM data"})
    person.qtbot.keyClick(view.questions.question, Qt.Key.Key_Return)
    person.wait(lambda: "The result is 4" in view.questions.answer.toPlainText())


def test_it_is_paused_and_goes_on_by_itself_after_a_restart(person, open_window):
    def hang(stop):
        reached.set()
        stop.wait(60)
        raise Cancelled

    reached, workspace = threading.Event(), person.workspace
    person.script(Copyist(meanwhile=hang))
    page_of(person).open(workspace.reviews.create(workspace.user, "Leases", ["Documents"], [RENT]).id)
    person.wait(reached.is_set)
    person.click("Pause")
    person.wait_to_see("Paused. 4 cells")
    person.click("Resume")
    person.wait_to_see("0 of 4 cells")
    person.window.close()
    again = open_window()
    again.script(Copyist())
    again.wait(lambda: values(again.workspace)["dune.txt"] == ["not found"])


def test_a_chat_and_the_library_propose_one(person):
    columns = [{"title": "", "question": each.question, "kind": each.kind} for each in (RENT, ENDS)]
    person.script(Copyist(plans=[["for_each_document"]], arguments=[{"question": "a table"}, {"columns": columns}]))
    person.ask("Tabulate the rent and the end of each lease")
    person.click("Make it a review")
    person.click("Fill all")
    person.wait(lambda: shown(person, 1)[:1] == ["2027-03-01"])
    library = person.view.show_library()
    person.wait(lambda: library.table.rows.items)
    library.table.select({each.id for each in library.table.rows.items[:2]})
    person.click("Review the selection")
    person.wait(lambda: "Documents" in person.fields())
    assert person.fields()["Documents"].currentText() == "2 documents of Documents"

"""Adding documents, and the source browser."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.support.documents import LEASE


def names(page):
    return [document.name for document in page.table.rows.documents]


def test_a_namesake_is_kept_or_replaced_as_the_user_says(library, open_window):
    library.put("north/contract.txt", "North pays.")
    person = open_window()
    person.drop(library.write("south/CONTRACT.txt", "South pays."))
    person.click("Replace")
    person.wait(lambda: library.texts("pays") == ["South pays."])
    person.drop(library.write("west/contract.txt", "West pays."))
    person.click("Keep both")
    person.wait_until_ready(2)
    assert sorted(library.texts("pays")) == ["South pays.", "West pays."]


def test_a_source_is_created_filled_filtered_and_deleted(person, library, qtbot, monkeypatch):
    person.click("Library")
    page = person.view.show_library()
    person.click("New source")
    qtbot.keyClicks(page.form.name, "Home")
    qtbot.keyClicks(page.form.description, "Our flat")
    qtbot.keyClick(page.form.description, Qt.Key.Key_Return)
    person.wait_to_see("Our flat")

    files = [library.write(*file) for file in (("lease.md", LEASE), ("bad.pdf", "junk"), ("photo.jpg", "x"))]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: (list(map(str, files)), ""))
    person.click("Add files")
    person.wait_to_see("photo.jpg: It is not of a kind")
    person.wait_to_see("1 of 2 documents ready  ·  1 could not be read")
    assert page.table.rows.index(0, 1).data() == "Failed: It is damaged, or is not a PDF."

    page.filter.setText("failed")
    assert names(page) == ["bad.pdf"]
    page.table.selectRow(0)
    assert person.buttons("Retry")
    person.click("Delete…")
    person.click("Cancel")
    person.click("Delete…")
    person.click("Delete")
    page.filter.clear()
    person.wait(lambda: names(page) == ["lease.md"])

    person.click("Delete source")
    person.click("Delete")
    person.wait(lambda: page.source is None)
    assert library.search("rent") == []


def test_files_added_by_another_process_appear(person, library):
    page = person.view.show_library()
    library.put("lease.md", LEASE)
    person.wait(lambda: names(page))
    assert names(page) == ["lease.md"]

"""Every kind of document opens in the reader, where its words can be found, selected and marked."""

import pymupdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from stillroom.desktop.viewer.page import ReaderPage
from tests.support.documents import pdf, word
from tests.support.sheets import SHIPMENTS


@pytest.fixture
def read(library, open_window):
    def open_from_the_library(name, content):
        library.put(name, content)
        table = (person := open_window()).view.show_library().table
        person.wait(lambda: table.rows.items)
        table.selectAll()
        person.click("Read")
        viewer = person.window.findChild(ReaderPage).viewer
        person.wait(lambda: viewer.opened)
        return person, viewer

    return open_from_the_library


def find(person, viewer, words):
    viewer.finding.setText(words)
    person.qtbot.keyClick(viewer.finding, Qt.Key.Key_Return)


def test_the_outline_and_find_lead_through_a_pdf_and_back_returns(read):
    person, viewer = read("agreement.pdf", pdf())
    outline = viewer.guide.outline
    outline.activated.emit(outline.model().index(2))
    person.wait(lambda: viewer.pages.page == 2)
    find(person, viewer, "lost profits")
    person.wait(lambda: viewer.pages.found and viewer.pages.page == 3)
    for page in (2, 1):
        person.click("Back to where you were")
        assert viewer.pages.page == page


def test_the_words_of_a_scan_are_selected_and_asked_about(read):
    with pymupdf.open(stream=pdf()) as document:
        scan = document[1].get_pixmap(dpi=200).tobytes("png")
    person, viewer = read("scan.png", scan)
    person.select_on_page(viewer.pages, 1, "Invoices", "days.")
    person.click("Ask about this")
    person.wait(lambda: person.chat.composer.editor.toPlainText())
    assert person.chat.composer.editor.toPlainText() == "About “Invoices are payable within 45 days.”: "


def test_a_sheet_is_a_grid_whose_rows_are_cited(read):
    person, viewer = read("shipments.csv", SHIPMENTS)
    assert viewer.view is viewer.sheet
    assert viewer.sheet.cells.headerData(1, Qt.Orientation.Horizontal) == "Carrier"
    viewer.sheet.grid.selectRow(0)
    person.click("Copy with citation")
    person.wait(lambda: "(shipments.csv" in QApplication.clipboard().text())
    assert SHIPMENTS.splitlines()[1].split(",")[1] in QApplication.clipboard().text()


def test_a_word_file_keeps_its_headings_and_tables_and_takes_a_highlight(read):
    def build(document):
        document.add_heading("Allowances", 1)
        document.add_paragraph("A hotel night may cost <b>up to</b> EUR 140.")
        for row, texts in zip(document.add_table(2, 2).rows, (("City", "Limit"), ("Oslo", "180")), strict=True):
            row.cells[0].text, row.cells[1].text = texts

    person, viewer = read("travel.docx", word(build))
    assert ("<table" in viewer.text.toHtml(), "<b>up to</b>" in viewer.text.toPlainText()) == (True, True)
    assert viewer.text.find("EUR 140")
    person.click("Highlight")
    person.wait(lambda: viewer.guide.tabText(1) == "Notes (1)")
    assert person.workspace.notes.all(person.workspace.user)[0].citations[0].quote == "EUR 140"


def test_a_document_that_is_deleted_closes(read):
    person, viewer = read("agreement.pdf", pdf())
    person.workspace.documents.delete(person.workspace.user, "agreement.pdf")
    person.wait_to_see("This document has been deleted")
    assert (viewer.opened, viewer.pages.drawn) == (None, {})

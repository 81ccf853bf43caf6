"""The viewer, marks, drafts, jobs and comparisons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from stillroom.builtin import reading
from tests.extract.test_outline import CONTRACT
from tests.support.documents import LEASE, pdf
from tests.support.scripted import WAIT_FOR_STOP, ScriptedModel


def find(person, viewer, text):
    viewer.finding.setText(text)
    person.qtbot.keyClick(viewer.finding, Qt.Key.Key_Return)


def test_the_viewer_pages_zooms_finds_and_says_when_the_document_has_gone(library, workspace, owner, person):
    library.put("agreement.pdf", pdf())
    library.put("long.txt", "Nothing of note here.\n\n" * 700 + "The boiler was fitted in 2019.")
    person.script(ScriptedModel("The monthly fee is GBP 18,400.", "The boiler was fitted in 2019."))
    view = person.ask("What is the monthly fee?")
    assert "18,400" in view.text.document().find("[1]").charFormat().toolTip()
    person.click("[1]")
    viewer = person.chat.citations.viewer
    person.wait(lambda: viewer.pages.drawn)
    width = viewer.pages.strip.width
    person.click("Zoom in")
    person.click("Previous page")
    person.wait(lambda: viewer.pages.strip.width > width and viewer.pages.page == 1)
    find(person, viewer, "written notice")
    person.wait(lambda: viewer.pages.found)
    assert viewer.number.text() == "3 of 3"

    person.ask("When was the boiler fitted?")
    person.click("[1]  long.txt")
    person.wait(lambda: viewer.view.page == 2 and viewer.text.verticalScrollBar().value())
    find(person, viewer, "zeppelin")
    person.wait_to_see("Not found")
    workspace.documents.delete(owner, "long.txt")
    person.click("[1]  long.txt")
    person.wait_to_see("has been deleted since")


def test_the_viewer_keeps_its_tools_whole_in_the_narrowest_panel(library, person):
    library.put("agreement.pdf", pdf())
    person.script(ScriptedModel("The monthly fee is GBP 18,400."))
    person.ask("What is the monthly fee?")
    person.click("[1]")
    viewer = person.chat.citations.viewer
    person.wait(lambda: viewer.pages.drawn)
    assert viewer.finding.y() < viewer.number.geometry().bottom()

    viewer.number.setMaximum(3000)
    viewer.number.setSuffix(" of 3,000")
    person.chat.setSizes([person.chat.width(), 1])
    person.wait(lambda: viewer.finding.y() > viewer.number.geometry().bottom())
    assert viewer.number.lineEdit().width() > viewer.number.fontMetrics().horizontalAdvance("3000 of 3,000")
    assert viewer.finding.width() > viewer.finding.fontMetrics().horizontalAdvance("written notice")
    person.wait(lambda: viewer.pages.height() > 0.8 * viewer.height())


def test_a_draft_is_checked_and_marked_in_words(library, person):
    library.put("lease.md", LEASE)
    person.wait_until_ready(1)
    person.chat.composer.set_text("Cats are allowed. **The deposit** is returned within 60 days. The flat has a lift.")
    person.click("Check as a draft")
    shown = person.answer().text.toPlainText()
    assert "Cats are allowed [1]. The deposit is returned within 60 days [2]. (contradicted)" in shown
    assert "The flat has a lift. (not confirmed)" in shown
    assert "Checked 3 claims: 1 supported, 1 contradicted, 1 not confirmed." in shown
    person.wait_to_see("The document says “21 days”, not “60 days”.")
    person.wait_to_see("Searched 1 document.")


def test_a_long_reading_goes_on_in_the_background_and_after_a_restart(library, open_window, monkeypatch, tmp_path):
    library.put("lease.md", LEASE)
    monkeypatch.setattr(reading, "LONG_SECONDS", 0)
    person = open_window()
    person.script(ScriptedModel([WAIT_FOR_STOP], plans=[["summarise_document"]], arguments=[{"document": "lease.md"}]))
    assert "takes under a minute" in person.ask("Summarise this").text.toPlainText()
    person.wait_to_see("Reading part 1 of 1")
    assert person.buttons("Cancel the reading")
    person.window.close()

    model = ScriptedModel("Cats are allowed.")
    monkeypatch.setattr("stillroom.llm.models.Models.open", lambda *_: model)
    again = open_window()
    again.wait_to_see("1 read in full")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "answer"), "PDF (*.pdf)"))
    again.click("Export this answer")
    again.wait_to_see("answer.pdf")


def test_two_documents_are_shown_side_by_side(library, person):
    library.put("old.md", LEASE)
    library.put("new.md", LEASE.replace("21 days", "14 days") + "\n## Garden\n\\<b>Shared\\</b>")
    person.script(ScriptedModel(plans=[["compare_documents"]], arguments=[{"docId1": "old.md", "docId2": "new.md"}]))
    assert "“21 days” to “14 days”" in person.ask("What changed?").text.toPlainText()
    person.click("Show side by side")
    person.wait_to_see("2 of 5 sections differ")
    text = person.view.show_page("Comparison").text
    assert text.document().find("21 days").charFormat().fontStrikeOut()
    assert "<b>Shared</b>" in text.toPlainText()


def test_a_citation_names_its_clause_and_its_reference_is_followed(library, person):
    library.put("supply.txt", CONTRACT)
    person.script(ScriptedModel("Either party may end this agreement on 90 days' notice."))
    person.ask("How much notice ends the agreement?")
    person.click("[1]  supply.txt, section 12.1")
    pane = person.chat.citations
    person.wait(pane.references.menu.actions)
    (link,) = pane.references.menu.actions()
    assert link.text() == "section 12.3(b)"
    link.trigger()
    assert "section 12.3(b)" in pane.place.text()
    person.click("Back to the citation")
    assert "section 12.1" in pane.place.text()

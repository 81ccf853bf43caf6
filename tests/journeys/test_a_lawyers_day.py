"""From an empty library: find a clause, follow up, mark it, compare two versions, and send a memo and a redline."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from stillroom.desktop.comparison import ComparisonPage
from stillroom.desktop.search.page import SearchPage
from tests.support.documents import AGREEMENT, LEASE, pdf
from tests.support.office import converted
from tests.support.scripted import ScriptedModel

REVISED = [[(heading, text.replace("120 days", "60 days")) for heading, text in page] for page in AGREEMENT]
TALK = {
    "How much notice ends it?": "Either party may terminate it by giving 120 days of written notice.",
    "What happens to the data then?": "On termination the Supplier returns all Customer data.",
    "And the cap on liability?": "The Supplier's total liability is limited to GBP 750,000.",
    "How long does it run?": "This agreement runs for 36 months from the start date.",
}


def test_a_lawyers_day(person, library, tmp_path, monkeypatch):
    person.drop(library.write("Hosting.pdf", pdf()), library.write("lease.md", LEASE))
    person.wait_until_ready(2)

    person.qtbot.keyClick(person.window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    person.fill({"Search your documents": '"written notice"'})
    person.wait_to_see("1 passage in 1 document.")
    search = person.window.findChild(SearchPage)
    person.qtbot.keyClick(search.query, Qt.Key.Key_Return)
    person.wait(lambda: search.viewer.pages.highlights.support)
    assert search.viewer.pages.page == 3
    person.select_on_page(search.viewer.pages, 3, "giving", "notice.")
    person.click("Copy with citation")
    person.wait(lambda: "Hosting" in QApplication.clipboard().text())
    assert QApplication.clipboard().text() == "“giving 120 days of written notice.” (Hosting.pdf, page 3, section 5)"
    person.select_on_page(search.viewer.pages, 3, "giving", "notice.")
    person.click("Add note")
    person.fill({"Your note on these words": "Ask for 60"})
    person.qtbot.keyClick(person.fields()["Your note on these words"], Qt.Key.Key_Return)
    person.wait(lambda: search.viewer.guide.tabText(1) == "Notes (1)")

    person.script(ScriptedModel(*TALK.values()))
    person.click("Ask about these")
    answers = [person.ask(question).answer for question in TALK]
    assert {(c.passage.document, c.passage.page) for each in answers for c in each.citations} == {("Hosting.pdf", 3)}
    person.click("Copy")
    assert "Hosting.pdf, page 3, section 5" in QApplication.clipboard().mimeData().html()
    person.click("Save as a note")
    person.wait_to_see("Saved to your notes.")
    person.click("Show")
    person.wait(lambda: person.text_of("Title") == "How long does it run?")
    person.view.show_page("Notes").table.selectAll()
    memo = converted(person.export("Export…", tmp_path / "memo.docx", monkeypatch), "docx", "fodt").decode()
    assert all(words in memo for words in ("Ask for 60", "36 months", "Hosting.pdf, page 3, section 5"))
    assert ("<text:note " in memo, "search_knowledge" in memo) == (True, False)

    person.view.add([library.write("Hosting, revised.pdf", pdf(REVISED))])
    person.wait_until_ready(3)
    table = person.view.show_library().table
    person.wait(lambda: len(table.rows.items) == 3)
    table.select({each.id for each in table.rows.items if each.name.startswith("Hosting")})
    person.click("Compare")
    person.wait_to_see("1 of 6 sections differs.")
    assert [each.currentText() for each in person.window.findChild(ComparisonPage).pickers] == [
        "Hosting.pdf",
        "Hosting, revised.pdf",
    ]
    redline = converted(person.export("Export a redline…", tmp_path / "redline.docx", monkeypatch), "docx", "fodt")
    assert (redline.count(b"<text:deletion>"), redline.count(b"<text:insertion>")) == (1, 1)
    page = person.window.findChild(ComparisonPage)
    before = page.text.toPlainText()
    person.click("Swap the two")
    person.wait(lambda: page.text.toPlainText() not in ("", before))
    assert [each.currentText() for each in page.pickers] == ["Hosting, revised.pdf", "Hosting.pdf"]

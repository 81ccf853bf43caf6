"""The chat page, driven by clicks and keys."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QTabWidget

from stillroom.core.citation import Citation, CitedText, Passage
from stillroom.core.errors import StillroomError
from stillroom.desktop.chat.markdown import render
from tests.support.documents import LEASE, pdf
from tests.support.scripted import WAIT_FOR_STOP, ScriptedModel

RENT, ANSWER = "How much is the rent?", "The rent is EUR 1,275."


@pytest.fixture
def person(library, open_window):
    library.put("lease.md", LEASE, source="Home")
    library.put("agreement.pdf", pdf(), source="Work")
    person = open_window()
    person.wait_until_ready(2)
    return person


def shown(person):
    return [(view.question, view.text.toPlainText()) for view in person.chat.transcript.views]


def test_a_marker_opens_its_passage(person):
    person.script(ScriptedModel("The monthly fee is GBP 18,400."))
    person.ask("What is the monthly fee?").text.anchorClicked.emit(QUrl("citation:1"))
    pane = person.chat.citations
    assert pane.document.text() == "agreement.pdf"
    assert pane.place.text() == "Page 2  ·  section 3  ·  Work"
    person.wait(lambda: pane.viewer.pages.drawn)
    assert (pane.viewer.pages.page, bool(pane.viewer.pages.highlights.support)) == (2, True)


def test_an_unticked_source_is_not_used_and_the_chat_remembers(person):
    person.ask(RENT)
    chat = person.chat.chat_id
    person.chat.sources.model.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert {passage.source for passage in person.ask("What is paid each month?").answer.passages} == {"Work"}
    person.click("New chat")
    person.chat.sources.set_ticked([])
    person.send(RENT)
    assert person.chat.composer.text == RENT
    assert "No source is ticked" in person.view.backend.notices.texts[0]
    person.view.show_chat(chat)
    person.wait(lambda: person.chat.sources.only_ticked())
    assert person.chat.sources.only_ticked().name == "Work"


def test_stop_keeps_the_text_and_an_answer_survives_a_look_elsewhere(person):
    person.script(ScriptedModel([ANSWER, WAIT_FOR_STOP]))
    person.send(RENT)
    person.wait(lambda: shown(person) == [(RENT, ANSWER)])
    chat = person.chat.chat_id
    person.click("New chat")
    assert shown(person) == []
    person.view.show_chat(chat)
    person.wait(lambda: shown(person) == [(RENT, ANSWER)])
    person.click("Stop")
    assert person.answer().text.toPlainText() == "The rent is EUR 1,275 [1]."
    person.wait_to_see("Stopped")


def test_a_failure_is_shown_in_place_and_can_be_regenerated_edited_and_copied(person):
    person.script(ScriptedModel([StillroomError("The model crashed.")], ANSWER, "Cats are allowed."))
    person.ask(RENT)
    person.wait_to_see("The model crashed.")
    person.click("Regenerate")
    assert person.answer().answer.citations
    person.chat.composer.set_text("a draft")
    person.click("Edit and resend")
    assert person.chat.composer.text == RENT
    person.ask("Are cats allowed?")
    assert (shown(person), person.chat.composer.text) == ([("Are cats allowed?", "Cats are allowed [1].")], "a draft")
    person.click("Copy")
    assert QApplication.clipboard().text().endswith("[1] lease.md, Pets: “Cats are allowed.”")


def test_a_refused_question_goes_back_into_the_composer(person):
    person.chat.composer.set_text(question := "rent " * 5000 + "?")
    person.click("Send")
    person.wait_to_see("at most 20,000 characters")
    assert (person.chat.composer.text, shown(person)) == (question, [])


def test_chats_are_renamed_searched_exported_and_deleted(person, qtbot, tmp_path, monkeypatch):
    person.ask(RENT)
    sidebar = person.view.sidebar
    person.wait(lambda: sidebar.model.rowCount() == 2)
    sidebar.model.setData(sidebar.model.index(1), "Flat")
    person.wait(lambda: sidebar.model.index(1).data() == "Flat")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.md"), ""))
    person.click("Export this chat")
    person.wait_to_see("Exported to")
    title, _, heading, *_ = (tmp_path / "out.md").read_text(encoding="utf-8").split("\n\n")
    assert (title, heading) == ("# Flat", f"## {RENT}")

    qtbot.keyClicks(sidebar.search, "zebra")
    person.wait_to_see("No chat has these words")
    sidebar.search.setText("1,275")
    person.wait(lambda: sidebar.list.currentIndex().isValid())
    sidebar.list.setFocus()
    qtbot.keyClick(sidebar.list, Qt.Key.Key_Delete)
    person.click("Delete")
    person.wait(lambda: sidebar.model.rowCount() == 0)
    assert shown(person) == []


def test_the_open_chat_and_the_draft_come_back_after_a_restart(person, open_window):
    person.ask(RENT)
    person.chat.composer.set_text("and the dep")
    person.window.close()
    again = open_window()
    again.wait(lambda: shown(again))
    assert (shown(again)[0][0], again.chat.composer.text) == (RENT, "and the dep")


def test_closing_mid_answer_saves_it(person, workspace, owner):
    person.script(ScriptedModel([ANSWER, WAIT_FOR_STOP]))
    person.send(RENT)
    person.wait(lambda: shown(person) == [(RENT, ANSWER)])
    chat = person.chat.chat_id
    person.window.close()
    assert workspace.conversations.turns(owner, chat)[0].answer.citations


def test_enter_does_not_send_in_the_middle_of_a_composition(open_window, qtbot):
    chat = open_window().chat
    chat.composer.set_text("租金")
    QApplication.sendEvent(chat.composer.editor, QInputMethodEvent("duo", []))
    qtbot.keyClick(chat.composer.editor, Qt.Key.Key_Return)
    assert (chat.busy, chat.composer.text) == (False, "租金")


def test_outside_text_stays_text_and_every_button_has_a_name(person, library):
    library.put("<b>x & y.txt", "The <img src=x> boiler was serviced in May.", source="<i>Odd")
    person.script(ScriptedModel("The <img src=x> boiler, a List<String>, was serviced in May."))
    view = person.ask("When was the <h1>boiler</h1> serviced?")
    assert "<img src=x> boiler, a List<String>, was" in view.text.toPlainText()
    person.chat.findChild(QTabWidget).setCurrentIndex(1)
    assert "<img src=x>" in person.chat.citations.viewer.text.toPlainText()
    person.view.show_library()
    for tab in range((tabs := person.view.show_settings().tabs).count()):
        tabs.setCurrentIndex(tab)
    assert all(w.textFormat() == Qt.TextFormat.PlainText for w in person.window.findChildren(QLabel) if w.text())
    ours = person.window.findChildren(QAbstractButton)
    assert [b for b in ours if b.focusPolicy() != Qt.FocusPolicy.NoFocus and not b.accessibleName()] == []


def test_markdown_loads_no_image_and_links_only_to_the_web_and_real_citations():
    text = "![a](file:///etc/x) [b](file:///etc/x) [c](citation:9) [d](https://example.com) [1] [2]"
    html = render(CitedText(text, (Citation(1, Passage("d", "d", "s", "s", 1, "", "Words", 0, 1, 1), ((0, 5),)),))).html
    assert "<img" not in html
    assert [part.split('"')[0] for part in html.split('href="')[1:]] == ["https://example.com", "citation:1"]

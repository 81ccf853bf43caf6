"""Asking of chosen documents, from the window."""

import pytest
from PySide6.QtCore import Qt

from tests.support.contracts import add_contracts
from tests.support.documents import pdf
from tests.support.scripted import ScriptedModel

ALDER, BIRCHWOOD = "Alder distribution agreement.txt", "Birchwood distribution agreement.txt"
WHEN = "When must invoices be paid?"


@pytest.fixture
def person(library, open_window):
    add_contracts(library, 2)
    (person := open_window()).wait_until_ready(2)
    return person


def about(view):
    return [each.name for each in view.answer.documents]


def test_a_name_is_completed_after_an_at_sign_and_the_chat_keeps_its_chip(person, qtbot):
    composer = person.chat.composer
    qtbot.keyClicks(composer.editor, "@bir")
    person.wait(lambda: composer.completion.popup.isVisible() and composer.completion.popup.model().rowCount() == 1)
    qtbot.keyClick(composer.completion.popup, Qt.Key.Key_Return)
    person.wait(lambda: person.buttons(f"Stop asking about {BIRCHWOOD}"))
    assert composer.text == ""
    assert about(person.ask(WHEN)) == [BIRCHWOOD]
    assert person.sees(f"About {BIRCHWOOD}")
    chat = person.chat.chat_id
    person.view.show_chat(None)
    assert person.chat.chosen.ids == []
    person.view.show_chat(chat)
    person.click("Stop asking about")
    person.wait(lambda: not person.workspace.conversations.get(person.view.backend.user, chat).document_ids)


def test_a_document_is_ticked_or_selected_in_the_library(person):
    source = person.chat.sources.model.item(0)
    child = next(each for each in map(source.child, range(2)) if each.text() == ALDER)
    child.setCheckState(Qt.CheckState.Checked)
    assert about(person.ask(WHEN)) == [ALDER]
    page = person.view.show_library()
    page.reveal(person.workspace.documents.find(person.view.backend.user, BIRCHWOOD))
    person.click("Ask about the selection")
    assert about(person.ask(WHEN)) == [BIRCHWOOD]
    assert len(person.chat.transcript.views) == 1


def test_the_user_picks_among_candidates_and_looks_further(person):
    model = person.script(ScriptedModel("Within 29 days.", "In 29 days."))
    assert person.ask("When does the distribution agreement want invoices paid?").answer.outcome == "unclear"
    person.click(BIRCHWOOD)
    assert about(person.answer()) == [BIRCHWOOD]
    person.click("Look further")
    assert person.answer().answer.text.startswith("In 29 days")
    assert len(person.chat.transcript.views) == 1
    assert model.samplings[-1].think


def test_a_dropped_file_is_asked_about_and_the_viewer_stays_on_the_page_that_is_explained(person, library):
    """Scenario 30."""
    pages = [[("Fees", "The fee is 90 euros.")], [("Keys", "Lost keys are replaced at cost.")]]
    person.script(
        ScriptedModel("The fee is 90 euros.", "Lost keys are replaced at cost.", kinds=["number", "this page"])
    )
    person.drop(library.write("rules.pdf", pdf(pages)))
    person.wait(lambda: person.buttons("Stop asking about rules.pdf"))
    assert about(person.ask("How much is the fee?")) == ["rules.pdf"]
    person.click("[1]")
    person.wait(lambda: (page := person.chat.citations.open_page) and page.page == 1)
    person.click("Next page")
    view = person.ask("Explain the page I have open in plain English")
    assert view.answer.citations[0].passage.page == 2
    assert person.chat.citations.open_page.page == 2

"""The Tool Use panel, approval cards, receipts and Vault Mode."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from stillroom.desktop.chat.approval_card import ApprovalCard
from stillroom.desktop.settings.web import WebCard
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel


@pytest.fixture
def person(library, open_window):
    library.put("lease.md", LEASE, source="Home")
    person = open_window()
    person.wait_until_ready(1)
    return person


def test_a_deletion_waits_for_its_card_and_leaves_a_receipt(person, library):
    person.script(ScriptedModel(plans=[["delete_document"]] * 3, arguments=[{"documentId": "lease"}] * 3))
    for choice, status in (("Stop", "1 cancelled"), ("Don't allow", "1 denied"), ("Allow once", "1 change")):
        assert library.documents("Home")
        person.send("Delete the lease")
        person.wait_to_see("Stillroom wants to delete lease.md from Home")
        assert not person.buttons("Always")
        person.click(choice)
        assert status in person.answer().tools.headline
        assert not person.sees("Stillroom wants")
    assert library.documents("Home") == []
    assert person.sees("Deleted lease.md from Home.")


def test_the_card_shows_what_goes_where_and_settings_can_take_it_back(person, web, workspace, owner):
    person.script(ScriptedModel("Snippet 1.", plans=[["web_search"]], arguments=[{"query": "<b>deposit</b> law"}]))
    person.send("Look up deposit law")
    person.wait_to_see("This text will be sent to 127.0.0.1")
    assert (person.window.findChild(ApprovalCard).text.toPlainText(), web.requests) == ("<b>deposit</b> law", [])
    person.click("New chat")
    person.click("Show")
    person.click("Always allow")
    person.answer()
    assert person.buttons("[1]  Web: Result 1")
    person.open_settings("Web, files and API")
    person.click("Ask again")
    person.wait(lambda: not workspace.permissions.all(owner))
    switch = person.window.findChild(WebCard).switch
    person.qtbot.keyClick(switch, Qt.Key.Key_Space)
    person.wait(lambda: not workspace.switches.web_tools(owner))


def test_the_panel_is_collapsed_says_that_nothing_was_saved_and_opens_on_demand(person):
    """Scenario 15."""
    person.script(ScriptedModel("Saved!", plans=[[]]))
    panel = person.ask("Keep my shoe size, 43").tools
    assert panel.headline == "Tool Use: Searched your documents"
    assert not any(label.isVisible() for label in panel.findChildren(QLabel))
    person.click("Tool Use")
    person.wait_to_see("Nothing saved or changed.")
    person.click("Details of search_knowledge")
    assert person.sees('"query": "Keep my shoe size, 43"')


def test_vault_mode_is_switched_in_the_header_and_follows_other_processes(person, workspace, owner):
    person.click("Vault Mode")
    person.wait_to_see("Vault Mode is on")
    assert (workspace.switches.vault_mode(owner), person.chat.header.vault.isChecked()) == (True, True)
    workspace.switches.set_vault_mode(owner, False)
    person.wait(lambda: not person.sees("Vault Mode is on"))

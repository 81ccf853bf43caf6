"""The Privacy page and the audit viewer."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from stillroom.desktop.audit.page import PAGE
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel


def test_the_privacy_page_lists_hosts_and_holds_an_admins_switches(person, workspace, owner, web):
    page = person.view.show_page("Privacy")
    person.wait_to_see("None. Any request")
    person.workspace.toolbox.call(Caller(owner, lambda _: Decision.ONCE), "web_search", {"query": "law"})
    person.wait(
        lambda: [(each.host, each.purpose) for each in page.contacts.rows.items] == [("127.0.0.1", "web_search")]
    )
    person.qtbot.keyClick(person.buttons("Force Vault Mode")[0], Qt.Key.Key_Space)
    person.wait_to_see("Vault Mode is on")
    assert (page.vault.isChecked(), page.vault.isEnabled()) == (True, False)


def test_deleting_offers_to_remove_the_quotes(library, person):
    document = library.put("lease.md", LEASE)
    person.wait_until_ready(1)
    person.script(ScriptedModel("The rent is EUR 1,275."))
    person.ask("How much is the rent?")
    person.view.show_library().reveal(document)
    for name in ("Delete…", "Delete", "Remove the quotes…", "Remove"):
        person.click(name)
    person.wait_to_see("removed from 1 answer")
    person.view.show_chat(person.chat.chat_id)
    person.wait_to_see("quoted a document that has been deleted")
    assert "1,275" not in person.chat.transcript.views[-1].answer.text


def test_the_viewer_filters_pages_charts_exports_and_verifies(workspace, owner, person, tmp_path, monkeypatch):
    with workspace.data.library.transaction():
        for number in range(PAGE + 50):
            workspace.log.record(owner, "ocr", "ok" if number % 50 else "failed", is_call=True)
        workspace.log.note(owner, "document added", document="<b>a</b>.txt")
    page = person.view.show_page("Audit")
    person.wait_to_see("these days: 250. Failed or refused, in amber: 5.")
    assert len(page.table.rows.items) == PAGE
    page.table.selectRow(0)
    assert person.sees("document: <b>a</b>.txt")
    page.table.scrollToBottom()
    person.wait(lambda: len(page.table.rows.items) == PAGE + 51)
    page.filters.status.setCurrentText("failed")
    person.wait(lambda: len(page.table.rows.items) == 5)
    assert not page.grab().isNull()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "log"), "JSON Lines (*.jsonl)"))
    person.click("Export")
    person.wait_to_see(f"Exported 5 entries to {tmp_path / 'log.jsonl'}.")
    person.click("Verify")
    person.wait_to_see("The log is whole")
    workspace.data.library.run("DROP TRIGGER audit_is_never_shortened; DELETE FROM audit WHERE number = 7")
    person.click("Verify")
    person.wait_to_see("Entry 7 is missing")

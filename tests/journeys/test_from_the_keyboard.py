"""Three newcomers' first days, from an empty data folder, through the window, without a mouse."""

import csv
import shlex
import sys

import docx
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from stillroom.knowledge import sample
from tests.support import own_mcp_server
from tests.support.documents import LEASE, pdf
from tests.support.library import FIRST_PASSWORD
from tests.support.office import footnotes_of
from tests.support.scripted import ScriptedModel
from tests.support.typist import Typist


@pytest.fixture
def person(open_window):
    return open_window(kind=Typist)


@pytest.fixture
def dialog(monkeypatch):
    """Set what the system's next file dialog answers."""
    return lambda kind, answer: monkeypatch.setattr(QFileDialog, kind, lambda *_, **__: answer)


def test_an_analyst_adds_reports_asks_checks_the_citations_and_exports(person, dialog, tmp_path):
    (report := tmp_path / "agreement.pdf").write_bytes(pdf())
    dialog("getOpenFileNames", ([str(report)], ""))
    person.click("Add files…")
    person.wait_to_see("1 of 1 ready")
    facts = {
        "What is the monthly fee?": ("The monthly fee is GBP 18,400.", 2),
        "What is the limit of liability?": ("The Supplier's total liability is limited to GBP 750,000.", 3),
    }
    person.script(ScriptedModel(*(said for said, _ in facts.values())))
    for question, (_, page) in facts.items():
        person.ask(question)
        person.click(f"[1]  agreement.pdf, page {page}")
        viewer = person.chat.citations.viewer
        person.wait(lambda v=viewer, p=page: v.number.text() == f"{p} of 3" and v.pages.highlights.support)
    dialog("getSaveFileName", (str(tmp_path / "findings.docx"), ""))
    person.click("Export this chat")
    person.wait_to_see("Exported to")
    exported = "\n".join(paragraph.text for paragraph in docx.Document(tmp_path / "findings.docx").paragraphs)
    assert all(figure in exported for figure in ("18,400", "750,000"))
    assert "page 3" in footnotes_of(tmp_path / "findings.docx")


def test_a_lawyer_follows_a_folder_compares_checks_a_draft_and_keeps_a_note(person, dialog, tmp_path):
    (folder := tmp_path / "Matter").mkdir()
    (folder / "old.md").write_text(LEASE)
    dialog("getExistingDirectory", str(folder))
    for name in ("Library", "Follow folder"):
        person.click(name)
    person.wait_to_see(f"Following {folder}")
    (folder / "new.md").write_text(LEASE.replace("21 days", "14 days"))
    person.wait_until_ready(2)

    person.click("New chat")
    person.click("Vault Mode")
    person.wait_to_see("Vault Mode is on")
    calls = [{"docId1": "old.md", "docId2": "new.md"}, {"title": "Deposit", "content": "Push back on 14 days."}]
    model = person.script(ScriptedModel(plans=[["compare_documents"]], arguments=calls))
    assert "“21 days” to “14 days”" in person.ask("What changed?").text.toPlainText()
    person.click("Show side by side")
    person.wait_to_see("1 of 4 sections differs")
    person.click("Close")
    person.fill({"Question": "The rent is EUR 1,375 a month."})
    person.click("Check as a draft")
    assert "(contradicted)" in person.answer().text.toPlainText()
    model.plans = [["save_to_vault"]]
    assert "My vault" in person.ask("Note in my vault: push back on 14 days.").answer.text
    assert person.workspace.contacts.all(person.workspace.user) == []


def test_an_admin_adds_a_member_shares_connects_a_server_and_exports_the_log(person, dialog, tmp_path):
    person.click("Try the sample library")
    person.wait_until_ready(len(sample.files()))
    person.open_settings("Account")
    person.fill({"New password": "a good password", "New password, again": "a good password"})
    person.click("Set password")
    person.wait_to_see("Your password is set")
    person.open_settings("People")
    person.fill({"User's name": "ann", "First password": FIRST_PASSWORD})
    person.click("Add user")
    person.wait_to_see("invited")
    for name in ("Library", "Share"):
        person.click(name)
    person.choose("ann", "Can read")

    (tools := tmp_path / "tools.json").write_text('[{"name": "echo", "inputSchema": {"type": "object"}}]')
    person.click("Tools")
    person.open_tab("Connections")
    person.wait(lambda: person.buttons("Add a connection"))
    person.reach(person.buttons("Add a connection")[0])
    (menu := person.view.show_page("Tools").menu).popup(person.window.pos())  # The button's own would block the test.
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        person.qtbot.keyClick(menu, key)
    person.choose("Transport", "A program (stdio)")
    person.fill({"Name": "own", "Command": shlex.join([sys.executable, own_mcp_server.__file__, str(tools)])})
    person.click("Save connection")
    person.wait_to_see("Saved own")

    person.click("Audit")
    person.click("Verify")
    person.wait_to_see("The log is whole")
    dialog("getSaveFileName", (str(tmp_path / "log.csv"), ""))
    person.click("Export")
    person.wait_to_see("log.csv")
    rows = csv.DictReader((tmp_path / "log.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {"user added", "access changed", "connect"} <= {row["action"] for row in rows}

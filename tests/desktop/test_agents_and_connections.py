"""The Agents and Tools pages, the header's menus, and the cards for credentials and folders."""

import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel
from tests.support.window import trigger


def test_an_agent_and_a_skill_are_made_chosen_kept_with_their_chat_and_deleted(library, person):
    library.put("lease.md", LEASE)
    person.wait_until_ready(1)
    model, menus, page = (
        person.script(ScriptedModel("1,275.")),
        person.chat.header.setup,
        person.view.show_page("Agents"),
    )
    person.click("New agent")
    person.fill({"Name": ""})
    person.click("Save agent")
    person.wait_to_see("needs a name")
    person.fill({"Name": "Judge & jury", "Instructions": "You are a judge."})
    person.click("Save agent")
    person.wait_to_see("Saved Judge & jury")
    page.tabs.setCurrentIndex(1)
    person.click("Make my own copy")
    person.fill({"Name": "Rhyme", "Instructions": "Answer in rhyme."})
    person.click("Save skill")
    person.wait_to_see("Saved Rhyme")

    person.view.show_chat(None)
    person.wait(lambda: menus.agents.findText("Judge & jury") >= 0)
    menus.agents.setCurrentText("Judge & jury")
    menus.agents.activated.emit(menus.agents.currentIndex())
    person.wait(lambda: menus.menu.aboutToShow.emit() and "Rhyme" in [each.text() for each in menus.menu.actions()])
    trigger(menus.menu, "Rhyme")
    person.ask("How much is the rent?")
    system, asked = (message.content for message in model.prompts[0])
    assert (system.startswith("You are a judge."), asked.endswith("Answer in rhyme.")) == (True, True)
    chat = person.chat.chat_id
    person.view.show_chat(None)
    assert (menus.agent, menus.skills) == ("judge-jury", [])
    person.view.show_chat(chat)
    person.wait(lambda: menus.skills == ["my-rhyme"])

    person.view.show_page("Agents").tabs.setCurrentIndex(0)
    for name in ("Delete agent…", "Delete"):
        person.click(name)
    person.wait(lambda: menus.agents.currentText() == "Assistant")


def test_a_broken_agent_file_is_named(workspace, owner, open_window):
    (workspace.agents.folder(owner) / "draft.md").write_text("No front matter")
    open_window().wait_to_see("draft.md is left out")


def test_a_server_is_tried_saved_switched_and_mocked(person, everything, workspace, owner):
    page = person.view.show_page("Tools")
    page.tabs.setCurrentIndex(1)
    trigger(page.menu, "MCP server")
    person.choose("Transport", "A program (stdio)")
    person.fill({"Name": "all", "Command": "no-such-program"})
    person.click("Test")
    person.wait_to_see("cannot be started")
    person.fill({"Command": f"'{everything[0]}' '{everything[1]}' stdio"})
    person.click("Test")
    person.choose("What it offers", "all__get-sum")
    person.fill({"a": "17", "b": "25"})
    person.click("Run")
    person.wait(lambda: "is 42" in person.text_of("Reply") and person.sees(" ms."))
    assert workspace.connections.all(owner) == []

    person.click("Save connection")
    person.wait_to_see("Saved all")
    page.tabs.setCurrentIndex(0)
    person.fill({"Search tools": "echo"})
    person.wait(lambda: page.tools.table.rows.items)
    page.tools.table.selectRow(0)
    person.fill({"Mock replies": "One\n---\nTwo", "message": "Hello"})
    person.click("Save mock")
    person.wait_to_see("Mock: it gives")
    person.click("Run")
    person.wait(lambda: '"One"' in person.text_of("Reply"))
    person.qtbot.keyClick(person.buttons("Tool is on")[0], Qt.Key.Key_Space)
    person.wait(lambda: [(each.origin, each.state) for each in page.tools.table.rows.items] == [("MCP", "Off")])


def test_an_import_shows_its_commands_before_it_runs_them(person, everything, tmp_path, monkeypatch):
    servers = {"all": {"command": everything[0], "args": [everything[1]]}, "bad": {"command": "no-such-program"}}
    (path := tmp_path / "servers.json").write_text(json.dumps({"mcpServers": servers}))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(path), ""))
    trigger(person.view.show_page("Tools").menu, "Import MCP servers…")
    person.wait_to_see("bad: no-such-program")
    person.click("Connect")
    person.wait_to_see("bad was left out")
    assert [each.name for each in person.workspace.connections.all(person.workspace.user)] == ["all"]


def test_credentials_and_folders_are_set_up_and_replacing_a_file_still_asks(
    person, library, workspace, owner, monkeypatch
):
    note = library.write("note.txt", "Old")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(library.folder))
    person.open_settings("Web, files and API")
    for name in ("Grant a folder…", "Enter credentials"):
        person.click(name)
    person.fill({"Brave: API key": "a-key"})
    person.click("Save credentials")
    person.wait(lambda: person.sees("Saved.") and person.sees(str(library.folder)))
    assert (workspace.credentials.get(owner, "brave-key"), person.text_of("Brave: API key")) == ("a-key", "")

    page = person.view.show_page("Tools")
    person.fill({"Search tools": "write_file"})
    person.wait(lambda: page.tools.table.rows.items)
    page.tools.table.selectRow(0)
    person.fill({"path": "note.txt", "content": "New"})
    for name in ("Run", "Allow once"):
        person.click(name)
    person.wait_to_see("Wrote 3 bytes")
    assert note.read_text() == "New"

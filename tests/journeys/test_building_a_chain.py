"""Build, test, deploy and promote a chain in the window, and have the agent call it. And switch on the API."""

import io

import httpx2
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from stillroom.desktop.chains.builder import Builder
from stillroom.desktop.chat.attachments import AttachmentView
from tests.support.scripted import ScriptedModel
from tests.support.window import trigger


def test_from_nothing_to_an_answer(person):
    drafted = "```js\nconst rent = env.state.rent;\nconsole.log('Rent', rent);\nreturn rnet * 12;\n```"
    person.script(ScriptedModel(drafted, plans=[["yearly"]], arguments=[{"rent": 1275}]))
    person.view.show_page("Tools").tabs.setCurrentIndex(2)
    person.click("New chain")
    person.fill({"Name of the chain": "yearly"})
    person.click("Create")
    person.fill({"What it does, for the model": "Work out a year's rent", "Inputs": "rent:number The monthly rent"})
    (builder,) = (each for each in person.window.findChildren(Builder) if each.isVisible())

    trigger(builder.steps.menu, "Tool")
    person.choose("tool", "calculator")
    person.fill({"arguments": "expression: '{{ javascript }} + 100'", "Output": "'The year costs {{ tool.result }}.'"})
    trigger(builder.steps.menu, "JavaScript")
    person.fill(
        {"What the script should do": "Twelve times the rent", "env.state for a test run, as JSON": '{"rent": 10}'}
    )
    person.click("Draft it")
    person.wait(lambda: "rnet" in person.text_of("Script"))
    person.click("Test Run")
    person.wait_to_see("Line 3: ReferenceError: rnet is not defined\nIt had printed:\nRent 10")
    person.fill({"Script": person.text_of("Script").replace("rnet", "rent")})
    person.click("Test Run")
    person.wait(lambda: person.text_of("Console and result") == "Rent 10\n→ 120")
    person.wait_to_see("“javascript” is neither an input nor an earlier action")
    person.click("Move up")
    person.wait_to_see("has no mistakes")

    builder.tabs.setCurrentIndex(1)
    person.fill({"Cases": '{"inputs": {"rent": 10}, "expected": "220"}\n{"inputs": {"rent": 1}, "expected": "13"}'})
    person.click("Run all")
    person.wait_to_see("1 of 2 passed.")
    assert [step.output for step in builder.tests.run_view.steps.rows.items][:2] == [{"rent": 10}, 120]
    for name in ("Deploy", "Promote"):
        person.click(name)
    person.wait_to_see("Agents use version 1")

    person.view.show_chat(None)
    assert person.ask("What does a year cost at 1275 a month?").answer.text == "The year costs 15400."
    person.view.show_page("Tools")
    builder.tabs.setCurrentIndex(3)
    person.wait(lambda: [run.version for run in builder.runs.table.rows.items] == [1, None, None])


def test_a_message_is_shown_natively_and_its_image_loads_only_when_asked(person, deploy, web, tmp_path, monkeypatch):
    Image.new("RGB", (40, 20)).save(picture := io.BytesIO(), "PNG")
    web.pages["/chart.png"] = ("image/png", picture.getvalue())
    deploy(
        f"""
        actions: [{{name: a, type: javascript, code: '[{{city: "Oslo", rent: 900}}]'}}]
        output:
          role: assistant
          content: Here it is.
          parts:
          - {{type: table, rows: '{{{{ a }}}}'}}
          - {{type: link, url: 'https://example.org/a(1)', text: The source}}
          - {{type: file, name: ../rents.txt, content: Oslo}}
          - {{type: image_url, image_url: {{url: '{web.url}/chart.png'}}}}
        """
    )
    person.script(ScriptedModel(plans=[["job"]]))
    text = person.ask("Do the job").answer.text
    assert (
        text
        == "Here it is.\n\n| city | rent |\n|---|---|\n| Oslo | 900 |\n\n[The source](https://example.org/a%281%29)"
    )
    person.view.show_chat(person.chat.chat_id)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, title, name: (str(tmp_path / name), ""))
    person.click("Save ")
    person.wait_to_see("Saved ")
    assert ([each.read_text() for each in tmp_path.glob("*rents.txt")], web.requests) == (["Oslo"], [])
    person.click("Load the image")
    person.wait(lambda: any(each.picture.pixmap().width() == 40 for each in person.window.findChildren(AttachmentView)))


def test_the_api_is_switched_on_in_settings_and_stops_in_vault_mode(person, workspace, owner):
    workspace.preferences(owner).set("api", {"port": 0})
    person.open_settings("Web, files and API")
    person.wait(lambda: person.buttons("Local API"))
    person.qtbot.keyClick(person.buttons("Local API")[0], Qt.Key.Key_Space)
    person.fill({"Name of a new key": "script"})
    person.click("Add the key")
    person.wait_to_see("sr-")
    url, key = person.seen("Serving at ").split()[2].rstrip(","), person.seen("sr-")
    assert httpx2.get(f"{url}/models", headers={"Authorization": f"Bearer {key}"}).is_success
    person.click("Revoke")
    person.wait(lambda: httpx2.get(f"{url}/models", headers={"Authorization": f"Bearer {key}"}).status_code == 401)
    for on, told in ((True, "stopped while Vault Mode is on"), (False, "Serving at")):
        person.workspace.switches.set_vault_mode(owner, on)
        person.wait_to_see(told)

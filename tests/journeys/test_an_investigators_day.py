"""From an empty library: go through a mailbox, ask what was agreed, and hand on a timeline."""

import csv

from stillroom.desktop.viewer.viewer import Viewer
from tests.support.mail import mbox, negotiation
from tests.support.scripted import ScriptedModel


def test_an_investigators_day(person, library, tmp_path, monkeypatch):
    person.drop(library.write("inbox.mbox", mbox(negotiation())))
    person.wait_until_ready(1)
    table = person.view.show_library().table
    person.wait(lambda: table.rows.items)
    table.selectAll()
    person.click("Read")
    person.wait_to_see("10 messages, 3 threads")
    viewer = next(each for each in person.window.findChildren(Viewer) if each.isVisible())
    person.fill({"Filter the messages": "from:ann date:2024-05"})
    person.wait_to_see("2 of 10 messages, 1 thread")
    viewer.messages.table.selectRow(1)
    person.wait(lambda: "We will sue" in viewer.text.toPlainText())
    assert "Quoted from Bob Tan, 2024-05-06" in viewer.text.toPlainText()
    assert "> We deny" not in viewer.text.toPlainText()

    person.click("New chat")
    person.script(ScriptedModel("The fee for the survey is now EUR 4,600.", kinds=["number"]))
    assert "EUR 4,000" in person.ask("What fee was agreed for the survey?").answer.text.partition("Before that")[2]
    person.click("[1]")
    person.wait_to_see("Bob Tan, 2024-04-19, “Re: Survey fee”")

    person.script(ScriptedModel(plans=[["make_timeline"]], arguments=[{"topic": "the broken gate"}]))
    person.ask("Make a timeline of the broken gate")
    exported = person.export("Export the table as CSV…", tmp_path / "timeline.csv", monkeypatch).decode("utf-8-sig")
    assert [row["Date"] for row in csv.DictReader(exported.splitlines())] == ["2024-05-01", "2024-05-06", "2024-06-03"]

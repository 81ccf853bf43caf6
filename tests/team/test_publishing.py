"""Publishing again brings the team's copy into line, and a document that is in both places counts once."""

import pytest

from stillroom.knowledge.watching import watches
from stillroom.tools.tool import Caller
from tests.evidence.test_whole_reading import Clerk
from tests.support.library import wait_until


@pytest.fixture
def publish(firm, workspace, owner):
    def publish(source="Bills"):
        *_, end = workspace.publishing.publish(owner, source)
        return {each.name: workspace.documents.text(owner, each.id) for each in firm.admin.documents(end.target.id)}

    return publish


def test_deletions_renames_and_updates_are_carried(library, workspace, owner, firm, publish, monkeypatch):
    monkeypatch.setattr(watches, "SETTLE_SECONDS", 0.01)

    def catch_up():
        workspace.watches.follow(owner, "Bills", library.folder / "bills")
        workspace.watches.update(owner, "Bills")
        wait_until(lambda: all(document.settled for document in library.documents("Bills")))

    files = {name: library.write(f"bills/{name}.txt", f"{name} 1") for name in ("deleted", "gone", "moved", "same")}
    catch_up()
    note = workspace.intake.add_text(owner, "Bills", "note.txt", "note 1")
    catch_up()
    assert len(publish()) == 5
    firm.admin.put("direct.txt", "Added there.", "Bills")

    workspace.documents.delete(owner, "deleted.txt")
    files["gone"].unlink()
    files["moved"].rename(files["moved"].with_name("renamed.txt"))
    workspace.intake.add_text(owner, "Bills", "note.txt", "note 2", workspace.documents.find(owner, note))
    catch_up()
    workspace.sources.edit(owner, "Bills", "Invoices", "")
    expected = {"direct.txt": "Added there.", "note.txt": "note 2", "renamed.txt": "moved 1", "same.txt": "same 1"}
    assert publish("Invoices") == expected
    assert [each.label(owner) for each in workspace.sources.all(owner)] == ["Invoices", "Invoices (team)"]
    assert {entry.name for entry in workspace.trash.all(owner, ["Invoices (team)"])} == {"gone.txt", "note.txt"}
    assert list(workspace.publishing.publish(owner, "Invoices"))[-1].unchanged == 3


def test_a_document_that_is_in_scope_twice_is_counted_once(library, workspace, owner, publish):
    library.put("a.txt", "Bill A.\n\nTotal: EUR 100", "Bills")
    library.put("b.txt", "Bill B.\n\nTotal: EUR 150", "Bills")
    publish()
    library.put("b.txt", "Bill B.\n\nTotal: EUR 200", "Bills")
    library.put("copy of a.txt", "Bill A.\n\nTotal: EUR 100", "Archive")
    _, answer = library.ask("total them", model=Clerk("for_each_document", question="total them"))
    assert "The total is 300 EUR from 2 documents" in answer.text
    assert answer.coverage.searched == 2
    for tool, query in (("search_local_files", "Total"), ("search_metadata_index", "name:txt")):
        assert workspace.toolbox.call(Caller(owner), tool, {"query": query}).result["total"] == 2

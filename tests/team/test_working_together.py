"""Several computers on one store, and team sources beside local ones."""

import subprocess
import sys

import pytest

from stillroom.access.rules import EVERYONE, Level
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.encoders.profile import EmbedderChoice
from stillroom.knowledge.ingest.index_worker import IndexWorker
from stillroom.knowledge.records import Status
from stillroom.knowledge.search.options import Mode
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE, pdf
from tests.support.library import wait_until
from tests.support.scripted import ScriptedModel

HOLDING = """
import sys, threading
from stillroom.workspace import Workspace
workspace = Workspace()
with workspace.team.store.queue.claim([sys.argv[1]], threading.Event()) as document:
    print(document.name, flush=True)
    sys.stdin.read()
"""


def letters(library, count):
    return [library.write(f"letter {number}.txt", f"Letter number{number} is about rent.") for number in range(count)]


def test_one_search_spans_both_stores_and_a_name_means_the_local_source(firm, library, workspace, owner):
    firm.admin.put("agreement.pdf", pdf(), source="Papers")
    workspace.sources.create(owner, "Papers")
    library.put("lease.md", LEASE, source="Papers")
    assert [each.label(owner) for each in workspace.sources.all(owner)] == ["Papers", "Papers (team)"]
    for sources, found in ((None, 2), (["Papers"], 1), (["papers (team)"], 1), (["Papers", "Papers (team)"], 2)):
        assert (
            len({hit.document for hit in library.search("What is the monthly fee or rent?", sources=sources)}) == found
        )
    with pytest.raises(InvalidInput, match="team source"):
        workspace.watches.follow(owner, "Papers (team)", library.folder)


def test_publishing_embeds_nothing_resumes_and_doubles_no_result(firm, library, workspace, owner, monkeypatch):
    library.put("agreement.pdf", pdf(), source="Papers")
    library.put("lease.md", LEASE, source="Papers")
    before = library.search(question := "How can we cancel the contract?")
    with monkeypatch.context() as patch:
        patch.setattr(workspace.embedder, "embed", None)
        steps = workspace.publishing.publish(owner, "Papers")
        assert [next(steps).done, next(steps).done] == [0, 1]
        steps.close()
        *_, end = workspace.publishing.publish(owner, "Papers")
    assert (end.copied, end.unchanged, end.queued) == (1, 1, 0)
    assert [hit.text for hit in library.search(question)][:2] == [hit.text for hit in before][:2]
    assert len(library.texts("deposit AND tenant")) == 1
    assert not workspace.documents.find(owner, "lease.md").id.startswith("t")

    firm.share(end.target.id, EVERYONE, Level.READ)
    theirs = (bob := firm.colleague("bob")).search(question)
    assert [(hit.text, hit.page) for hit in theirs] == [(hit.text, hit.page) for hit in before]
    assert [hit.score for hit in theirs] == pytest.approx([hit.score for hit in before], abs=0.01)

    library.put("lease.md", LEASE.replace("1,275", "1,300"), source="Papers")
    assert list(workspace.publishing.publish(owner, "Papers"))[-1].copied == 1
    assert ["1,300" in text for text in bob.texts("rent AND EUR")] == [True]


def test_the_vault_stays_here(firm, library, workspace, owner):
    firm.admin.put("lease.md", LEASE)
    diary = library.put("diary.md", "My zebrafinch is called Orla.", source="My vault")
    with pytest.raises(InvalidInput, match="never leaves"):
        list(workspace.publishing.publish(owner, "My vault"))
    chat, _ = library.ask("What is my bird called?", model=ScriptedModel("My zebrafinch is called Orla."))
    searches, asked = len(firm.sql("SELECT * FROM audit")), []
    workspace.toolbox.call(Caller(owner), "find_related", {"documentId": diary.id})
    for decision in (Decision.DENY, Decision.ONCE):
        caller = Caller(owner, lambda approval, decision=decision: asked.append(approval.text) or decision, chat=chat)
        results = [workspace.toolbox.call(caller, "search_knowledge", {"query": "zebrafinch deposit"}) for _ in "12"]
        allowed = decision is Decision.ONCE
        assert len(firm.sql("SELECT * FROM audit")) - searches == 2 * allowed
        assert ("Not searched" in " ".join(results[0].notices)) != allowed
    assert asked == ["zebrafinch deposit"] * 2


def test_the_same_path_on_two_computers_is_two_documents(firm):
    firm.admin.put("scan.txt", "Ada's scan.")
    bob = firm.colleague("bob")
    firm.share("Documents", "bob", Level.WRITE)
    bob.put("scan.txt", "Bob's scan.", source="Documents (team, ada)")
    assert sorted(firm.admin.texts("scan")) == ["Ada's scan.", "Bob's scan."]


def test_computers_share_the_queue_and_none_reads_what_another_has(firm, workspace, owner, monkeypatch):
    read, plain = [], IndexWorker.read
    monkeypatch.setattr(IndexWorker, "read", lambda *given: read.append((given[0], given[3].name)) or plain(*given))
    workspace.indexing.set_paused(owner, True)
    receipts = firm.admin.submit(*letters(firm.admin, 24))
    firm.share("Documents", EVERYONE, Level.WRITE)
    for computer in [firm.colleague(name) for name in ("bob", "cy")]:
        computer.workspace.ingestion.wake()
    workspace.indexing.set_paused(owner, False)
    done = [document for _, document in workspace.documents.wait(owner, "Documents", [r.document_id for r in receipts])]
    assert {document.status for document in done} == {Status.READY}
    assert sorted(name for _, name in read) == sorted(receipt.name for receipt in receipts)
    assert len({worker for worker, _ in read}) > 1
    assert firm.sql("SELECT count(*), count(DISTINCT text) FROM chunks") == [(24, 24)]


def test_the_document_of_a_computer_that_dies_is_taken_up(firm, workspace, owner, environment):
    workspace.indexing.set_paused(owner, True)
    firm.admin.submit(*letters(firm.admin, 2))
    command = [sys.executable, "-c", HOLDING, workspace.sources.find(owner, "Documents").id]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdout.readline() == "letter 0.txt\n"
        workspace.indexing.set_paused(owner, False)
        wait_until(lambda: [each.status for each in firm.admin.documents()] == [Status.EXTRACTING, Status.READY])
        other.kill()
    wait_until(lambda: len(firm.admin.texts("rent")) == 2)


def test_a_computer_with_another_embedder_is_told_and_leaves_the_work(firm, workspace, owner):
    firm.admin.put("lease.md", LEASE)
    firm.sql("UPDATE spaces SET probe = substr(probe, 769) || substr(probe, 1, 768)")
    found = workspace.search.find(owner, "deposit")
    assert found.passages
    assert "keywords alone. This computer's search model is not the one" in found.notices[0]
    with pytest.raises(StillroomError, match=r"leaves the documents of Documents to your colleagues.*not the one"):
        firm.admin.put("note.txt", "A note.")

    ids = [document.id for document in firm.admin.documents()]
    workspace.indexing.rebuild(owner, "Documents")
    wait_until(lambda: not workspace.indexing.unsettled(owner, "Documents", ids))
    assert firm.admin.search("kitten", Mode.VECTOR)

    firm.sql("UPDATE spaces SET embedder = %s", EmbedderChoice("somebody/model").to_json())
    assert "“somebody/model”, which this computer lacks" in workspace.search.find(owner, "deposit").notices[0]


def test_a_large_selection_is_searched_through_the_graph(firm, monkeypatch):
    firm.admin.put("many.md", "".join(f"# Item {n}\nThe fee for service {n} is due.\n" for n in range(260)) + LEASE)
    monkeypatch.setattr("stillroom.knowledge.team.vectors.SCANNED_EXACTLY", 10)
    firm.sql(f"ALTER DATABASE {firm.url.rpartition('/')[2]} SET enable_sort = off")
    firm.share("Documents", EVERYONE, Level.READ)
    bob = firm.colleague("bob")
    assert bob.search("Can I keep a kitten?", Mode.VECTOR)[0].heading.endswith("Pets")
    bob.workspace.team.close()
    wait_until(lambda: firm.sql("SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'vectors_1'")[0][0])

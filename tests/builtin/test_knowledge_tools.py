"""What each knowledge tool returns and changes."""

import pymupdf
import pytest

from stillroom.core.principal import Role
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE, pdf
from tests.support.library import wait_until
from tests.support.reading import picture, saved


@pytest.fixture
def call(library, workspace, owner):
    library.put("flat-lease.md", LEASE, source="Home")
    library.put("agreement.pdf", pdf(), source="Work")

    def call(name, caller=None, **arguments):
        result = workspace.toolbox.call(caller or Caller(owner), name, arguments)
        wait_until(lambda: not any(counts.indexing for counts in workspace.sources.counts(owner).values()))
        return result

    return call


def test_the_listings(call):
    assert [(s["name"], s["documents"], s["status"]) for s in call("list_sources").result["sources"]] == [
        ("Home", 1, "ready"),
        ("Work", 1, "ready"),
    ]
    (document,) = call("get_source_summary", sourceId="work").result["documents"]
    assert (document["type"], len(document["headings"]), document["headings"][0]) == ("PDF", 5, "1. Services")


def test_a_comparison_lists_unique_and_shared_sections(call, library):
    library.put("new.md", LEASE.replace("Pets", "Garden").replace("1,275", "1,300").replace("Flat", "New"), "Home")
    result = call("compare_documents", docId1="flat-lease.md", docId2="new.md").result
    assert (result["only_in_first"], result["only_in_second"], result["shared"]) == (
        [],
        [],
        ["Flat lease", "Rent", "Deposit", "Pets"],
    )
    assert result["renamed"] == [{"from": "Flat lease", "to": "New lease"}, {"from": "Pets", "to": "Garden"}]
    assert result["shared_but_different"][0]["changes"] == [{"kind": "figure", "from": "EUR 1,275", "to": "EUR 1,300"}]
    assert [change["section"] for change in result["shared_but_different"]] == ["Rent"]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("The tenant pays a deposit of EUR 2,550, which is returned within 21 days of moving out.", "evidence_found"),
        ("The deposit is returned within 21 days.", "uncertain"),
        ("The deposit is returned within 60 days.", "contradicted"),
        ("The moon is made of cheese.", "uncertain"),
    ],
)
def test_a_claim_is_checked_by_code_where_the_checker_cannot_be_had(call, claim, verdict):
    result = call("cite_check", claim=claim).result
    assert result["verdict"] == verdict
    assert any("21 days" in evidence["quote"] for evidence in result["evidence"]) == ("deposit" in claim)


def test_related_documents_leave_out_the_document_itself(call, library):
    library.put("long.md", LEASE * 50, source="Home")
    for number in range(5):
        library.put(f"{number}.txt", f"Volcano number {number} erupted.", source="Work")
    names = [document["name"] for document in call("find_related", documentId="flat-lease.md").result["documents"]]
    assert (names[:2], len(names)) == (["long.md", "agreement.pdf"], 5)


def test_replacing_an_upload_needs_approval(call, library, owner):
    note = {"sourceId": "Home", "filename": "note.md"}
    assert call("upload_document", content="The boiler is old.", **note).changed
    assert call("upload_document", content="The boiler is new.", **note).status == "denied"
    assert library.texts("boiler") == ["The boiler is old."]
    assert call("upload_document", Caller(owner, lambda _: Decision.ONCE), content="The boiler is new.", **note).changed
    assert library.texts("boiler") == ["The boiler is new."]
    assert call("upload_document", content="x", sourceId="Home", filename="../x.md").status == "failed"


def test_notes_go_to_the_personal_store_and_never_overwrite_each_other(call, library, workspace):
    for code in (1234, 5678):
        assert call("save_to_vault", content=f"The bicycle lock opens with {code}.", title="Lock").changed
    assert {(hit.source, hit.document) for hit in library.search("bicycle lock")[:2]} == {
        ("My vault", "Lock.txt"),
        ("My vault", "Lock (2).txt"),
    }
    assert workspace.data.library.value("SELECT count(*) FROM documents") == 2
    admin = Caller(library.colleague("boss", Role.ADMIN))
    assert "bicycle" not in str(call("search_knowledge", admin, query="lock").result)


def test_a_source_that_the_user_may_not_use_is_access_denied(library, call):
    result = call("list_documents", Caller(library.colleague("member")), sourceId="Home")
    assert (result.status, result.result["error"]) == ("denied", "Access denied")


def test_only_a_model_may_name_things_loosely(call, library, owner):
    yes = {"approve": lambda _: Decision.ONCE}
    assert "Did you mean: flat-lease.md?" in call("delete_document", Caller(owner, **yes), documentId="lease").summary
    model = Caller(owner, loose_names=True, **yes)
    library.put("garage-lease.md", "Garage.", source="Home")
    assert "could be" in call("delete_document", model, documentId="lease").summary
    assert call("delete_document", model, documentId="the garage lease").summary == "Deleted garage-lease.md from Home."
    assert call("delete_source", model, sourceId="Work source").summary == "Deleted the source Work and its 1 document."
    assert library.texts("supplier") == []


def test_ocr_reads_a_picture_that_a_typed_page_holds(library, workspace, owner):
    with pymupdf.open(stream=pdf()) as document:
        document[1].insert_image((72, 500, 372, 562), stream=saved(picture("Signed by the treasurer"), format="PNG"))
        library.put("agreement.pdf", document.tobytes())
    library.put("lease.md", LEASE)
    found, beyond, needless = (
        workspace.toolbox.call(Caller(owner), "ocr", {"documentId": name, "page": page})
        for name, page in (("agreement.pdf", 2), ("agreement.pdf", 4), ("lease.md", 1))
    )
    assert "Signed by the treasurer" in found.result["pages"][0]["text"]
    assert {passage.place for passage in found.citations} == {"agreement.pdf, page 2"}
    assert "has 3 pages" in beyond.summary
    assert "needs no OCR" in needless.summary

"""Lines, metadata and whole documents."""

import pymupdf
import pytest

from stillroom.knowledge.search import lines
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE, pdf


@pytest.fixture
def call(workspace, owner):
    return lambda name, ticked=None, **given: workspace.toolbox.call(Caller(owner, sources=lambda: ticked), name, given)


def test_lines_come_with_their_context_page_and_total(library, call):
    library.put("app.log", "start\nERR-12 (disk) in Zürich\nretry\n" + "ERR-7 again\n" * 60)
    library.put("agreement.pdf", pdf())
    (match,) = call("search_local_files", query="(DISK) in  zurich", before=1, after=1).result["matches"]
    assert [match[key] for key in ("before", "text", "after")] == [["start"], "ERR-12 (disk) in Zürich", ["retry"]]
    result = call("search_local_files", query=r"^ERR-\d+", regex=True)
    assert (result.result["total"], len(result.result["matches"]), "first 50" in result.summary) == (61, 50, True)
    assert call("search_local_files", query="written notice").result["matches"][0]["page"] == 3
    assert call("search_local_files", ticked=[], query="ERR").result["total"] == 0
    assert "not a regular expression" in call("search_local_files", query="(", regex=True).summary


def test_a_pattern_that_never_ends_is_stopped_and_says_so(library, call, monkeypatch):
    monkeypatch.setattr(lines, "TIME_LIMIT_SECONDS", 1)
    library.put("a.txt", "a" * 60 + "!")
    result = call("search_local_files", query="(a+)+$", regex=True)
    assert (result.result["complete"], "Time ran out after 0 of 1" in result.summary) == (False, True)


def test_documents_are_found_by_their_metadata(library, call):
    with pymupdf.open(stream=pdf()) as document:
        document.set_metadata({"creationDate": "D:20200131", "author": "Zoë Okafor", "title": "Hosting terms"})
        library.put("a.pdf", document.tobytes())
    library.put("lease.md", LEASE, source="Home")

    def names(query, **more):
        return [row["name"] for row in call("search_metadata_index", query=query, **more).result["documents"]]

    for query in (
        'author:"zoe okafor"',
        "the hosting",
        "type: PDF date:2020",
        "date:>2019 pages:<10",
        "date:<=2020-01",
    ):
        assert names(query) == ["a.pdf"]
    assert (names("source:home"), names("date:>2020"), names("type:pdf", ticked=[])) == (["lease.md"], [], [])
    assert "The keys are: name" in call("search_metadata_index", query="colour:red").summary
    keys = {row["key"]: row["values"] for row in call("list_metadata_schema").result["keys"]}
    assert keys["author"] == ["Zoë Okafor"]


def test_a_document_is_fetched_page_by_page_by_id_name_or_hash(library, workspace, owner, call):
    document, text, offset = library.put("lease.md", LEASE), "", 0
    while offset is not None:
        result = call("fetch_catalog_document", document="LEASE.md", max_chars=70, offset=offset)
        text, offset = text + result.result["text"], result.result["next_offset"]
        assert result.citations
    assert text == workspace.documents.text(owner, document.id)
    for reference in (document.id, document.sha256, document.sha256[:8].upper()):
        assert call("fetch_catalog_document", document=reference).result["text"] == text
        assert call("fetch_catalog_document", ticked=[], document=reference).status == "failed"


def test_search_has_a_second_name(library, call):
    library.put("lease.md", LEASE)
    result = call("search_vectorstore_hybrid", query="rent")
    assert (result.tool_name, result.status) == ("search_knowledge", "ok")

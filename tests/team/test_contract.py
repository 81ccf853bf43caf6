"""What every store must do. Each test runs on the library and on a team's store."""

import threading
from datetime import date, timedelta

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from stillroom.access.rules import EVERYONE, Level
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.encoders.profile import Distance, EmbedderChoice
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.ingest.intake import Admission, OnClash
from stillroom.knowledge.records import Chunking, Counts, Method, Status
from stillroom.knowledge.search.options import Mode
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller, ToolStatus
from tests.support.calls import CALLS, ONE_COLUMN
from tests.support.documents import LEASE, pdf
from tests.support.reading import placed
from tests.support.reviews import RENT
from tests.support.scripted import ScriptedModel


@pytest.fixture(params=["local", "team"])
def store(request, library):
    return library if request.param == "local" else request.getfixturevalue("firm").admin


def settle(store, ids, source="Documents"):
    return [document for _, document in store.workspace.documents.wait(store.owner, source, ids)]


def test_a_document_is_kept_whole_and_found_by_meaning_words_codes_and_name(store, workspace, owner):
    document = store.put("agreement.pdf", data := pdf())
    store.put("lease.md", LEASE)
    for number in (4417, 4471):
        store.put(f"invoice {number % 7}.txt", f"Invoice INV-{number} is payable in November.")
    for firm, staff in (("BESTBUY_2022", 90), ("ACME_2022", 12)):
        store.put(f"{firm}.txt", f"The company employs {staff} people.")

    assert (document.status, document.kind, document.pages, document.size) == (Status.READY, "PDF", 3, len(data))
    assert workspace.documents.original(owner, "AGREEMENT.pdf") == data
    assert "GBP 18,400" in workspace.documents.text(owner, document.sha256[:10])
    assert store.search("Can I keep a kitten?")[0].heading == "Flat lease > Pets"
    assert store.search("Can I keep a kitten?", Mode.VECTOR)[0].heading == "Flat lease > Pets"
    assert store.search("kitten", Mode.FULLTEXT) == []
    assert "INV-4471" in store.search("When do we have to pay invoice INV-4471 at the latest?")[0].text
    assert store.search("How many people does Best Buy employ?")[0].document == "BESTBUY_2022.txt"
    best = store.search("How can we cancel the contract?")[0]
    assert (best.document, best.page) == (document.name, 3)
    assert list(workspace.sources.counts(owner).values()) == [Counts(ready=6)]
    assert [each.name for each in workspace.documents.in_source(owner, "Documents", 2, 1)] == [
        "agreement.pdf",
        "BESTBUY_2022.txt",
    ]


def test_full_text_queries_match_the_same(store, workspace, owner):
    texts = {
        "a": "The tenant pays the rent monthly.",
        "b": "The rent is reviewed each year, and after a long notice period the deposit is too.",
        "c": "A deposit of rent is held. Die Straße ist GRÜN: ＡＢ１２.",
        "zh": "承租人应当每月支付租金。",
    }
    store.add(*(store.write(f"{name}.txt", text) for name, text in texts.items()))
    wanted = {"租金": "zh", "月": "zh", '"每月租金"': "", "strasse": "c", "ab12": "c", "paying": "a", "depos*": "b c"}
    wanted |= {"rent AND deposit": "b c", "tenant OR year": "a b", "rent NOT deposit": "a", '"the rent" year': "b"}
    wanted |= {"rent NEAR deposit": "c", "rent NEAR/20 deposit": "b c", "rent NOT (rent NEAR deposit)": "a b"}
    wanted |= {'"monthly a"': "", "tenant deposit": "a b c"}
    found = {q: " ".join(sorted(hit.document[:-4] for hit in workspace.search.every_match(owner, q))) for q in wanted}
    assert found == wanted


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(query=st.text(st.characters(exclude_categories=())))
@example(query="rent' | !x:* <-> \\ ? $1 %s \" OR NEAR(a b) \0")
@example(query="x" * 5000 + " \u19b0 \u0301")
def test_any_text_is_a_valid_query_and_filter(store, query):
    store.put("it's 100% \\ ?.md", f"{LEASE} {'y' * 3000} it's a \\ back:slash")
    assert all(hit.heading.startswith("Flat") for mode in Mode for hit in store.search(query, mode))
    assert len(store.search("rent", filters=Filters(name=query))) <= 5


def test_filters_and_sources_come_before_the_top_k(store):
    store.put("noise.md", "".join(f"# Rent {n}\nThe rent is due.\n" for n in range(60)), source="Large")
    lease = store.put("lease.md", LEASE, source="Small")
    store.put("agreement.pdf", pdf(), source="Small")

    def found(mode=Mode.HYBRID, sources=None, **filters):
        return {hit.document for hit in store.search("the monthly rent is due", mode, sources, Filters(**filters), 3)}

    assert "noise.md" not in found(Mode.VECTOR, ["Small"]) | found(Mode.FULLTEXT, ["Small"])
    assert found(name="LEASE") == found(Mode.VECTOR, documents=(lease.id,)) == {"lease.md"}
    assert found(kinds=("pdf",)) == {"agreement.pdf"}
    assert found(name="lease", since=date.today(), until=date.today()) == {"lease.md"}
    assert found(since=date.today() + timedelta(1)) == found(name="lease", until=date.today() - timedelta(1)) == set()


def test_a_new_version_replaces_the_old_and_a_deleted_one_is_gone(store, workspace, owner):
    old = store.put("lease.md", LEASE)
    assert store.add(store.folder / "lease.md")[0].admission is Admission.UNCHANGED
    assert store.submit(store.write("other/lease.md", "x"), on_clash=OnClash.ASK)[0].namesakes == (old,)
    new = store.put("lease.md", LEASE.replace("1,275", "1,300"))
    assert [each.id for each in store.documents()] == [new.id]
    assert (store.texts("1,275 AND rent"), len(store.texts("1,300 AND rent"))) == ([], 1)
    assert workspace.documents.standing(owner, [old.id, new.id]) == (set(), set())

    workspace.documents.delete(owner, new.id)
    assert workspace.documents.standing(owner, [old.id, new.id]) == ({old.id, new.id}, set())
    assert store.search("rent") == store.documents() == []
    workspace.sources.delete(owner, "Documents")
    with pytest.raises(NotFound):
        workspace.sources.find(owner, "Documents")


def test_a_failure_names_its_cause_and_a_password_mends_it(store, workspace, owner):
    locked = store.put("locked.pdf", pdf(encryption=5, user_pw="open sesame", owner_pw="x"))
    assert (locked.status, locked.locked, "password" in locked.error) == (Status.FAILED, True, True)
    workspace.documents.retry(owner, locked.id, "open sesame")
    assert [(each.status, each.locked) for each in settle(store, [locked.id])] == [(Status.READY, False)]
    assert workspace.documents.password(owner, locked.id) == "open sesame"


def test_waiting_documents_are_counted_and_can_be_cancelled(store, workspace, owner):
    workspace.indexing.set_paused(owner, True)
    (receipt,) = store.submit(store.write("lease.md", LEASE))
    assert (workspace.indexing.backlog(owner).documents, workspace.indexing.cancel(owner)) == (1, 1)
    assert [each.error for each in settle(store, [receipt.document_id])] == ["It was cancelled."]


def test_new_chunking_and_a_new_embedder_rebuild_while_the_old_index_serves(store, workspace, owner):
    document = store.put("agreement.pdf", pdf())
    workspace.indexing.set_paused(owner, True)
    ids = workspace.indexing.set_chunking(owner, "Documents", Chunking(Method.FIXED, 100, 0))
    assert store.search("uptime")[0].page == 1
    workspace.indexing.set_paused(owner, False)
    (rebuilt,) = settle(store, ids)
    assert rebuilt.chunks > document.chunks

    settle(store, workspace.indexing.set_embedder(owner, "Documents", EmbedderChoice(distance=Distance.L2)))
    assert len(store.search("fee", Mode.VECTOR, top_k=50)) >= rebuilt.chunks // 2
    assert len(store.texts("uptime")) == 1


def test_a_source_is_renamed_shared_and_exported(store, workspace, owner, tmp_path):
    store.put("lease.md", LEASE)
    store.put("note.txt", "A note.", source="Other")
    with pytest.raises(InvalidInput, match="already"):
        workspace.sources.edit(owner, "Documents", "OTHER", "")
    workspace.sources.edit(owner, "Documents", "Leases", "Of flats")
    assert store.search("deposit")[0].source == "Leases"
    for level in (Level.READ, Level.WRITE, Level.NONE):
        workspace.sharing.share(owner, "Leases", EVERYONE, level)
        assert workspace.sharing.grants(owner, "Leases").get(EVERYONE, Level.NONE) is level
    assert [path.read_text() for path in workspace.exports.originals(owner, "Leases", tmp_path / "out")] == [LEASE]


def test_a_citation_opens_its_page(store, workspace, owner):
    store.put("agreement.pdf", pdf())
    said = "The Supplier's total liability is limited to GBP 750,000."
    (citation,) = (answer := store.ask("What is the limit of liability?", model=ScriptedModel(said))[1]).citations
    assert (citation.passage.page, citation.quote) == (3, said)
    assert workspace.pages.locate(owner, citation.passage, citation.spans).support
    assert str(answer.coverage) == "Searched 1 document"


def test_every_knowledge_tool_works(store, workspace, owner):
    store.put("lease.md", f"{LEASE}\nThe secretword is rent.\n", source="Home")
    store.put("old.md", LEASE.replace("Pets", "Garden"), source="Home")
    store.put("terms.pdf", placed((72, 72, "Terms")), source="Home")
    store.put("sales.csv", "region,sum\nNorth,3\nSouth,4\n", source="Spare")
    store.put("keys.eml", "From: ann@example.org\nSubject: Keys\n\nThey are with the porter.\n", source="Spare")
    workspace.reviews.create(owner, "Homes", ["Home"], [RENT])
    names = [*list(CALLS)[: list(CALLS).index("cohere_rerank")], "upload_document", "delete_document", "delete_source"]
    calls = CALLS | {"query_table": {"document": "sales.csv", "question": "SELECT sum(sum) FROM data"}}
    model = ScriptedModel(*["The secretword is rent."] * 9, arguments=[ONE_COLUMN, *[{"answer": "rent"}] * 5])
    caller = Caller(owner, lambda _: Decision.ONCE, threading.Event(), model=model)
    results = {name: workspace.toolbox.call(caller, name, calls[name]) for name in names}

    assert {name: each.summary for name, each in results.items() if each.status is not ToolStatus.OK} == {}
    assert "The secretword is rent" in str(results["search_local_files"].result)
    assert "old.md" in str(results["find_related"].result)
    assert results["query_table"].table.rows[0][0] in (7, "7")
    assert [each.name for each in store.documents("Home")] == ["lease.md", "secretword.md", "terms.pdf"]

"""A document's structure, in the library and in a team's store."""

from datetime import date

import openpyxl
import pytest

from stillroom.core.citation import Citation
from stillroom.evidence.checking.premises import Premise
from stillroom.evidence.excerpts import sentences_of
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.ingest import volumes
from stillroom.knowledge.search.options import Mode
from stillroom.tools.tool import Caller
from tests.extract.test_outline import CONTRACT
from tests.support.reading import placed, saved, zipped


@pytest.fixture(params=["local", "team"])
def store(request, library):
    return library if request.param == "local" else request.getfixturevalue("firm").admin


def mailbox(*messages):
    return "".join(
        f"From x Mon Jan  1 10:00:00 2001\nFrom: {sender}\nDate: 3 May {year} 10:00 +0000\nSubject: Berth\n\n{body}\n\n"
        for sender, year, body in messages
    )


def call(store, tool, **arguments):
    return store.workspace.toolbox.call(Caller(store.owner), tool, arguments)


def test_a_citation_names_its_clause_and_what_that_refers_to_can_be_followed(store, workspace, owner):
    store.put("supply.txt", CONTRACT)

    def cite(words):
        passage = next(each for each in store.search(words) if words in each.text[each.lead :])
        return Citation(1, passage, ((start := passage.text.rindex(words), start + len(words)),))

    assert cite("the Seller collects").place == "supply.txt, section 12.3(b)"
    assert cite("its tools; and\n(ii) its drawings").clause == "12.3(b)"
    ((reference, target),) = workspace.contents.references(
        owner, (cited := cite("Section 12.3(b)")).passage, *cited.spans[0]
    )
    assert (reference.name, target.quote) == (
        "section 12.3(b)",
        workspace.contents.clause(owner, "supply.txt", "12.3(b)"),
    )
    assert workspace.contents.clause(owner, "supply.txt", "goods").startswith('11.1 "Goods" means')


def test_a_row_keeps_its_own_tables_header(store):
    """Scenario 40."""
    tables = (
        "| | 2023 | 2022 |\n|-|-|-|\n| Goodwill | 70 | |\n\nAnd staff:\n\n| Site | Heads |\n|-|-|\n| Leeds | 12 |\n"
    )
    store.put("report.md", tables)
    rows = [each for hit in store.search("goodwill Leeds") for each in sentences_of(hit) if each.row]
    said = {Premise((each,), each).text.removeprefix("report: ") for each in rows if not each.row.is_header}
    assert said == {"Goodwill; 2023: 70.", "Site: Leeds; Heads: 12."}


def test_two_workbooks_of_one_layout_in_an_archive_stay_apart(store):
    """Scenario 40."""

    def book(*costs):
        made = openpyxl.Workbook()
        for row in (["Item", "Cost"], *((f"Item {cost}", cost) for cost in costs)):
            made.active.append(row)
        return saved(made)

    store.put("both.zip", zipped({"leeds.xlsx": book(1, 20), "york.xlsx": book(300, 4000)}))
    result = call(store, "query_table", document="both.zip", question="SELECT SUM(cost) AS york FROM data")
    assert result.result["rows"] == (("4300",),)
    assert "not used: leeds.xlsx / Sheet" in result.summary


def test_a_query_reads_the_stored_cells_and_not_the_file(store, workspace, monkeypatch):
    store.put("fees.csv", "n,fee\n" + "".join(f"r,{n}\n" for n in range(300)))
    monkeypatch.delattr(type(workspace.documents), "original")
    assert call(store, "query_table", document="fees.csv", question="SELECT SUM(fee) FROM data").result["rows"] == (
        ("44850",),
    )


@pytest.mark.parametrize("mode", Mode)
def test_each_message_goes_by_its_own_date_and_sender(store, mode):
    """Scenario 49."""
    senders = ("Ann <ann@example.org>", "Bo <bo@example.org>", "Ann <ann@example.org>")
    store.put("inbox.mbox", mailbox(*((who, 2021 + n, f"The berth fee is {n}50.") for n, who in enumerate(senders))))

    def found(**filters):
        return sorted(hit.part for hit in store.search("berth fee", mode, filters=Filters(**filters)))

    assert found(since=date(2022, 1, 1), until=date(2022, 12, 31)) == ["Message 2"]
    assert found(author="ANN") == ["Message 1", "Message 3"]
    assert found(author="ann", since=date(2022, 1, 1)) == found(name="message 3") == ["Message 3"]
    assert found(until=date(2020, 1, 1)) == []
    (hit,) = store.search("berth fee", mode, filters=Filters(author="bo@"), top_k=1)
    assert hit.place == "inbox.mbox, Message 2 (Bo, 2022-05-03, “Berth”)"
    assert call(store, "search_metadata_index", query="author:ann date:>2021").result["total"] == 1


def test_signs_can_be_searched_for(store):
    for name, text in (("c", "Ann writes C."), ("plus", "Bo writes C++."), ("sharp", "Cy writes C#.")):
        store.put(f"{name}.txt", text)
    store.put("law.txt", "Rent is governed by § 12 of the Act.")
    store.put("other.txt", "There are 12 flats, and § 9 names 12 of them, and 12 more.")
    for query, name in (("C++", "plus.txt"), ("c#", "sharp.txt"), ("§ 12", "law.txt"), ('"§12"', "law.txt")):
        assert store.search(query, Mode.FULLTEXT)[0].document == name
    assert store.search("§ 12")[0].document == "law.txt"


def test_the_layout_pass_comes_last_and_is_waited_for(store, workspace, owner):
    rows = [("Role", "Rate", "Days"), ("Partner", "450", "3"), ("Clerk", "90", "12"), ("Porter", "40", "7")]
    document = store.put(
        "rates.pdf", placed(*((72 + 150 * x, 100 + 14 * y, c) for y, r in enumerate(rows) for x, c in enumerate(r)))
    )
    stored = workspace.sources.store_of(workspace.sources.find(owner, "Documents"))
    assert not document.due_for_reread
    assert list(stored.regions(document.id)) == [("", 1)]
    (table,) = workspace.contents.tables(owner, document.id)
    assert workspace.contents.cells(owner, document.id, table)[2][1].value == 90
    workspace.documents.delete(owner, document.id)
    assert [stored.database.value(f"SELECT count(*) FROM {each}") for each in ("structure", "regions")] == [0, 0]


def test_a_large_mailbox_is_taken_in_parts_and_only_a_changed_one_is_read_again(store, workspace, owner, monkeypatch):
    monkeypatch.setattr(volumes, "VOLUME_BYTES", 4500)
    messages = [("Ann", 2020, f"Berth {n} is free. " + "Nothing more to say. " * 110) for n in range(6)]
    assert [each.name for each in store.add(store.write("in.mbox", mailbox(*messages[:5])))] == [
        *("in.mbox", "in (part 2).mbox", "in (part 3).mbox")
    ]
    whole = b"".join(
        workspace.documents.original(owner, name) for name in ("in.mbox", "in (part 2).mbox", "in (part 3).mbox")
    )
    assert whole.decode() == mailbox(*messages[:5])
    again = store.add(store.write("in.mbox", mailbox(*messages)))
    assert [each.admission for each in again] == ["unchanged", "unchanged", "queued"]
    store.add(store.write("in.mbox", mailbox(*messages[:1])))
    assert [each.name for each in store.documents()] == ["in.mbox"]

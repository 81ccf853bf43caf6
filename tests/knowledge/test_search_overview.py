"""What the search page finds, without its window."""

import csv
import threading

import pytest

from stillroom.core.errors import InvalidInput
from stillroom.state.searching import Searching
from tests.support.contracts import add_contracts
from tests.support.documents import LEASE, pdf


@pytest.fixture
def search(library, workspace, owner):
    add_contracts(library)
    library.put("agreement.pdf", pdf())
    library.put("lease.md", LEASE, "Home")
    return lambda query, **filters: Searching(query, **filters).run(workspace, owner, threading.Event())


def names(results):
    return [group.document.name for group in results.overview.groups]


def test_every_match_is_counted_and_shown_in_its_sentence(search):
    results = search("overdue interest", with_hits=2)
    assert (results.status, [len(g.hits) for g in results.overview.groups]) == (
        "10 passages in 10 documents.",
        [1, 1, *[0] * 8],
    )
    hit = results.overview.groups[0].hits[0]
    assert hit.snippet.endswith("Overdue amounts bear interest of 6% a year.")
    assert ([hit.snippet[slice(*span)] for span in hit.matches], hit.citation.clause) == (
        ["Overdue", "interest"],
        "7.1",
    )


def test_a_word_is_found_while_it_is_typed_and_operators_hold(search):
    assert names(search("depos")) == ["lease.md"]
    assert names(search('"written notice" NOT convenience')) == ["agreement.pdf"]


def test_words_that_no_passage_has_are_said_to_be_missing(search):
    results = search("puppies permitted")
    assert (results.status.startswith("No passage has all"), names(results)[0]) == (True, "lease.md")


def test_filters_narrow_it(search, workspace, owner):
    workspace.tags.add(owner, "Mine", ["lease.md"])
    home = workspace.documents.find(owner, "lease.md").source_id
    narrowed = [names(search("written", **each)) for each in ({"tag": "Mine"}, {"source_id": home}, {"kind": "PDF"})]
    assert narrowed == [["lease.md"], ["lease.md"], ["agreement.pdf"]]
    with pytest.raises(InvalidInput):
        search("written", since="soon")


def test_the_export_has_every_match(search, workspace, owner, tmp_path):
    Searching("overdue inter").export(workspace, owner, file := tmp_path / "matches.csv", replace=False)
    with file.open(encoding="utf-8-sig", newline="") as lines:
        assert len(list(csv.DictReader(lines))) == search("overdue inter").overview.count

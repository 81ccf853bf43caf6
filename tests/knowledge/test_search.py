"""Hybrid search, with the real embedder."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from stillroom.core.errors import AccessDenied, InvalidInput, NotFound
from stillroom.core.principal import Role
from stillroom.knowledge.search.options import Mode
from tests.support.documents import LEASE, pdf


def test_meaning_and_exact_words_both_find_their_passage(library):
    library.put("agreement.pdf", pdf())
    library.put("lease.md", LEASE)
    for number in (4417, 4471, 7144):
        library.put(f"invoice {number % 7}.txt", f"Invoice INV-{number} is payable in November.")

    assert library.search("Can I keep a kitten?")[0].heading == "Flat lease > Pets"
    assert library.search("kitten", Mode.FULLTEXT) == []
    assert "INV-4471" in library.search("When do we have to pay invoice INV-4471 at the latest?")[0].text
    best = library.search("How can we cancel the contract?")[0]
    assert (best.document, best.page, best.source) == ("agreement.pdf", 3, "Documents")
    assert 0 < best.score <= 1


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(query=st.text(st.characters(exclude_categories=())))
@example(query='rent" OR NEAR(a b) * ^ text: -- \0')
@example(query="the " * 5000)
@example(query="")
def test_any_text_is_a_valid_query(library, query):
    library.put("lease.md", LEASE)
    assert all(hit.document == "lease.md" for mode in Mode for hit in library.search(query, mode))


def test_a_small_source_gets_full_results_beside_a_large_one(library):
    library.put("noise.md", "".join(f"# Rent {n}\nThe rent is due.\n" for n in range(150)), source="Large")
    library.put("lease.md", LEASE, source="Small")
    hits = library.search("rent is due", Mode.VECTOR, sources=["small"], top_k=3)
    assert [hit.source for hit in hits] == ["Small"] * 3
    assert library.search("rent", sources=[]) == []
    library.put("note.txt", "The rent was late.", source="Tiny")
    assert library.texts("rent", sources=["Tiny"]) == ["The rent was late."]


def test_a_source_is_private_to_its_creator_and_admins(library, workspace):
    document = library.put("lease.md", LEASE)
    member, outsider = library.colleague("member"), library.colleague("outsider", Role.ADMIN, "elsewhere")
    for user, refusal in ((member, AccessDenied), (outsider, NotFound)):
        assert workspace.search.find(user, "rent").passages == workspace.sources.all(user) == []
        with pytest.raises(refusal):
            workspace.search.find(user, "rent", ["Documents"])
        with pytest.raises(NotFound):
            workspace.documents.text(user, document.id)
    assert workspace.search.find(library.colleague("boss", Role.ADMIN), "rent").passages


def test_source_names_are_checked(workspace, owner):
    workspace.sources.create(owner, "Café")
    for name in ("CAFE\u0301", " ", "x" * 201):
        with pytest.raises(InvalidInput):
            workspace.sources.create(owner, name)

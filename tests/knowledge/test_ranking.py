"""What comes first, and what is left out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.core.errors import InvalidInput
from stillroom.knowledge.local.sketches import Sketches, sketch
from stillroom.knowledge.search import keywords
from stillroom.knowledge.search.options import Fusion, Mode, Preset, SearchOptions
from tests.support.documents import LEASE


def test_the_document_that_a_question_names_comes_first(library):
    reports = {
        "BLUEHARBOUR_2021.txt": "Sales grew to 41 million on strong exports.",
        "BLUEHARBOUR_2022.txt": "After a long and rather difficult winter, sales reached 47 million.",
        "NorthWind2022.txt": "Total revenue for the year was 12 million.",
        "Quillon/accounts.txt": "The board notes with regret that sales of spare parts fell, to 9 million.",
    }
    library.add(*(library.write(name, text) for name, text in reports.items()))
    for fusion in Fusion:
        for firm, figure in (("Blue Harbour in FY2022", "47"), ("North Wind", "12"), ("Quillon", "9 m")):
            assert figure in library.search(f"How high were the sales of {firm}?", fusion=fusion)[0].text


def test_a_measure_finds_the_table_that_has_its_items_as_rows(library):
    rows = {"Position": ("Borrowings", "Stockholders' equity"), "Fleet": ("Vans", "Lorries")}
    for name, (first, second) in rows.items():
        library.put(f"{name}.md", f"| | 2023 | 2022 |\n|---|---|---|\n| {first} | 9 | 8 |\n| {second} | 7 | 6 |")
    first, second = library.search("What was the gearing in 2023?", top_k=2)
    assert first.document == "Position.md"
    assert first.similarity < second.similarity


def test_a_preset_leaves_out_what_is_unrelated_and_top_k_does_not(library):
    library.put("lease.md", LEASE)
    for preset in Preset:
        assert library.search("How do volcanoes form under the sea?", top_k=0, preset=preset) == []
        assert "1,275" in library.search("How much is the rent?", top_k=0, preset=preset)[0].text
    assert len(library.search("How do volcanoes form under the sea?", top_k=2)) == 2
    assert all(hit.score >= 0.5 for hit in library.search("rent", min_score=0.5))


def test_near_copies_go_behind_what_says_something_else(library):
    clause = (
        "Either party may end this agreement by giving ninety days of written notice to the other party at its seat."
    )
    library.add(*(library.write(f"v{n}.txt", f"{clause} Draft {n}.") for n in range(6)))
    library.put("rider.txt", "The customer can end the agreement without notice after a breach.")
    hits = library.search("How much notice is needed to end the agreement?", top_k=7)
    assert ("rider.txt" in [hit.document for hit in hits[:2]], len(hits)) == (True, 7)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_the_weights_decide_between_words_and_meaning(library):
    library.put("a.txt", "Kittens and puppies are welcome in the flat.")
    library.put("b.txt", "Run cat on the log file to print the kernel's stack trace.")
    for fusion in Fusion:
        for weight, first in ((1.0, "a.txt"), (0.0, "b.txt")):
            hits = library.search("pet cat", fusion=fusion, vector_weight=weight, keyword_weight=1 - weight)
            assert hits[0].document == first
    with pytest.raises(InvalidInput, match="both be 0"):
        SearchOptions(vector_weight=0, keyword_weight=0)


def test_stemming_can_be_switched_off_and_on_again(library, workspace, owner):
    library.put("a.txt", "The renewal is due.")
    workspace.indexing.set_stemming(owner, False)
    library.put("b.txt", "We renew in May.")
    assert library.texts("renew") == library.texts("renew NOT renewal") == ["We renew in May."]
    workspace.documents.delete(owner, "b.txt")
    workspace.indexing.set_stemming(owner, True)
    assert library.texts("renew") == ["The renewal is due."]


def test_a_query_of_common_words_alone_still_gets_full_results(library, monkeypatch):
    monkeypatch.setattr(keywords, "_MOST_SCORED", 3)
    library.put("a.md", "".join(f"# {n}\n{'Rent' if n % 2 else 'Fee'} number {n} is due.\n" for n in range(12)))
    library.put("b.txt", "Rent and fee.")
    assert library.texts("rent fee", top_k=20)[0] == "Rent and fee."
    assert len(library.texts("rent fee", top_k=20)) == 13


def test_a_search_sees_what_was_added_renamed_or_deleted_since_the_last_one(library, workspace, owner):
    library.put("a.txt", "Cats are welcome.")
    assert library.texts("kitten", Mode.VECTOR) == ["Cats are welcome."]
    library.put("b.txt", "Dogs are not.")
    workspace.documents.delete(owner, "a.txt")
    assert library.texts("kitten", Mode.VECTOR) == ["Dogs are not."]


class Rows:
    def __init__(self, rows):
        self.rows = rows

    def run(self, sql, after, space):
        return self.rows[after : after + 2]


@given(st.integers(0, 2**32), st.sampled_from([64, 100, 384]), st.floats(0, 1))
def test_the_signs_lead_to_a_vector_itself_and_never_past_the_mask(seed, dimensions, share):
    random = np.random.default_rng(seed)
    vectors = [row.tobytes() for row in random.normal(size=(300, dimensions)).astype(np.float32)]
    rows = Rows([(n + 1, 60 * n, sketch(vectors[60 * n : 60 * n + 60])) for n in range(5)])
    selected = [*(random.random(250) < share), True, False]
    nearest = Sketches(rows, 1, dimensions).nearest([vectors[250]], bytes(map(int, selected)), 5)
    assert (nearest[0], len(nearest)) == (250, min(5, sum(selected)))
    assert all(selected[id] for id in nearest)

"""The keyword side of search: scripts, exact things, operators and filters."""

import csv
from datetime import date

import apsw
import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.core.errors import InvalidInput
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.index.expression import as_fts5
from stillroom.knowledge.search.operators import with_operators
from stillroom.knowledge.search.options import Mode
from stillroom.knowledge.search.query import any_word, exact_parts
from stillroom.knowledge.terms import indexed
from tests.support.documents import LEASE, pdf

TEXTS = {
    "a": "The tenant pays the rent monthly.",
    "b": "The rent is reviewed each year, and after a long notice period the deposit is too.",
    "c": "A deposit of rent is held. Die Straße ist GRÜN: ＡＢ１２.",
    "zh": "承租人应当每月支付租金。",
    "ja": "敷金は退去時に返還されます。",
    "ko": "보증금은 계약이 끝나면 반환합니다.",
}


@pytest.fixture(scope="module")
def matching():
    index = apsw.Connection(":memory:")
    index.execute("CREATE VIRTUAL TABLE t USING fts5 (text, tokenize = 'porter unicode61 remove_diacritics 2')")
    index.executemany("INSERT INTO t VALUES (?)", [(indexed(text),) for text in TEXTS.values()])
    return lambda expression: " ".join(
        list(TEXTS)[n - 1] for (n,) in index.execute("SELECT rowid FROM t(?)", (as_fts5(expression),))
    )


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *(
            ("租金", "zh"),
            ("月", "zh"),
            ("金租", ""),
            ('"每月支付"', "zh"),
            ('"每月租金"', ""),
            ("返還", "ja"),
            ("보증금", "ko"),
        ),
        *(("strasse", "c"), ("grun", "c"), ("ab12", "c"), ("tenant deposit", "a b c"), ("tenant and deposit", "a b c")),
        *(
            ("rent AND deposit", "b c"),
            ("tenant OR year", "a b"),
            ("rent NOT deposit", "a"),
            ("rent AND NOT year", "a c"),
        ),
        *(("rent NEAR deposit", "c"), ("rent NEAR/20 deposit", "b c"), ("(tenant OR held) AND rent", "a c")),
        *(('"the rent"', "a b"), ("“deposit of rent”", "c"), ("depos*", "b c"), ('"the rent" year', "b")),
        *(("tenant AND", "a"), ("NOT tenant", "a"), ("(tenant OR year", "a b")),
    ],
)
def test_what_a_full_text_query_matches(matching, query, found):
    assert matching(with_operators(query) or any_word(query)) == found


@given(st.lists(st.sampled_from([*'()"*:^-', "AND", "OR", "NOT", "NEAR", "NEAR/2", "rent", "租", "a.b", "X-123"])))
def test_no_mix_of_operators_is_an_error(matching, parts):
    query = " ".join(parts)
    quoted, codes = exact_parts(query)
    for expression in filter(None, (with_operators(query), any_word(query), *quoted, *codes)):
        assert set(matching(expression).split()) <= TEXTS.keys()


def test_an_invoice_number_or_a_quoted_phrase_in_a_sentence_comes_first(library):
    """Scenario 8."""
    library.put("policy.md", "When do we have to pay an invoice at the latest? We pay each invoice in 30 days.")
    library.put("ledger.txt", "Ref INV-4471, lift repair, time is of the essence.")
    library.put("other.txt", "Invoice INV-4417 is to be paid in time; 4471 copies were printed.")
    for exact in ("INV-4471", '"time is of the essence"'):
        hits = library.search(f"When do we have to pay invoice {exact} at the latest?")
        assert hits[0].document == "ledger.txt"
        assert 1 >= hits[0].score > hits[1].score


def test_chinese_is_found_and_leaves_nothing_behind_in_the_index(library, workspace, owner):
    library.put("lease.txt", TEXTS["zh"])
    assert library.texts("租金是多少") == [TEXTS["zh"]]
    workspace.documents.delete(owner, "lease.txt")
    assert workspace.data.library.run("SELECT rowid FROM chunk_words('租金')") == []


def test_filters_apply_before_the_top_k_in_every_mode(library):
    library.put("noise.md", "".join(f"# Fee {n}\nThe fee is due.\n" for n in range(70)))
    with pymupdf.open(stream=pdf()) as document:
        document.set_metadata({"creationDate": "D:20200131"})
        library.put("Hosting É.pdf", document.tobytes())
    day = date(2020, 1, 31)
    for mode in Mode:
        for filters in (Filters(name="ing é"), Filters(kinds=("pdf",)), Filters(since=day, until=day)):
            assert {hit.document for hit in library.search("fee is due", mode, filters=filters)} == {"Hosting É.pdf"}
        assert library.search("fee", mode, filters=Filters(name="%")) == []
    assert {hit.document for hit in library.search("hosts", filters=Filters(since=date(2020, 2, 1)))} == {"noise.md"}
    with pytest.raises(InvalidInput, match="The types are: PDF"):
        Filters(kinds=("word",))


def test_every_match_is_exported_as_text_and_never_as_a_formula(library, workspace, owner, tmp_path):
    library.put("lease.md", LEASE)
    library.put("=sum.txt", "=HYPERLINK(1) rent")
    matches = workspace.search.every_match(owner, "rent OR cats NOT dogs")
    assert workspace.exports.hits(owner, matches, tmp_path / "hits.csv") == 2
    with (tmp_path / "hits.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["document"]: row["text"] for row in csv.DictReader(file)}
    assert (rows["'=sum.txt"], "1,275" in rows["lease.md"]) == ("'=HYPERLINK(1) rent", True)

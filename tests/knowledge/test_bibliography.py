"""The records of papers: read from the first page, corrected, imported and exported."""

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.core.bib_record import BibRecord
from stillroom.core.errors import InvalidInput
from stillroom.knowledge.bibliography.formats import as_bibtex, entries_in
from tests.support.documents import pdf
from tests.support.papers import write_papers

BIBTEX = r"""
@article{a, title = {Salt in {Coastal} Soil}, author = {M{\"u}ller, J{\"o}rg and {Soil and Water Board}}, year = 2020}
@article{b, title = {Not in the library}, author = {Zed, Al}}
"""
RIS = "TY  - JOUR\r\nTI  - Another title\r\nAU  - Lee, Ann\r\nPY  - 2018/03//\r\nDO  - 10.1000/FOLD.12\r\nER  - \r\n"


@pytest.fixture
def records(library):
    library.add(*write_papers(library), library.write("agreement.pdf", pdf()))
    return lambda: {each.name: each.record for each in library.documents()}


def test_a_first_page_gives_what_it_states_and_no_more(records):
    authors, venue = ("Lee, Ann", "Kim, Bo", "de Vries, Cem"), "Journal of Test Biology"
    assert records()["1041.pdf"] == BibRecord(
        "Protein Folding with Sparse Networks", authors, 2019, venue, "10.1000/fold.12"
    )
    assert records()["1042.pdf"].cited_as == "Roos and Marsh (2021)"
    assert records()["1043.pdf"].cited_as == "Oduya et al. (n.d.)"
    assert records()["agreement.pdf"] is None


@pytest.mark.parametrize(
    ("name", "title", "cited_as"),
    [
        ("2004.04906.pdf", "Dense Passage Retrieval for Open-Domain Question Answering", "Karpukhin et al. (2020)"),
        ("pasa.pdf", "PaSa: An LLM Agent for Comprehensive Academic Paper Search", "He et al. (2025)"),
        ("paper.pdf", "A Perspective on Explanations of Molecular Prediction Models", "Wellawatte et al. (n.d.)"),
    ],
)
def test_real_papers(test_data, library, name, title, cited_as):
    with pymupdf.open(test_data / "papers" / name) as whole:
        whole.select([0])
        record = library.put(name, whole.tobytes()).record
    assert (record.title, record.cited_as) == (title, cited_as)


def test_a_list_of_references_comes_after_the_text(records, library):
    assert "Zeller" not in library.search("protein folding")[0].text
    assert "Zeller" in library.search("Zeller")[0].text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_reference_managers_entries_go_to_the_documents_that_they_fit(records, library, workspace, owner, encoding):
    def take_over(text):
        return workspace.bibliography.take_over(owner, "Documents", library.write("mine.txt", text.encode(encoding)))

    done = take_over(BIBTEX)
    assert (done.updated, done.unmatched) == (("1043.pdf",), ("Not in the library",))
    assert records()["1043.pdf"].cited_as == "Müller and Soil and Water Board (2020)"
    assert take_over(RIS).updated == ("1041.pdf",)
    assert (records()["1041.pdf"].cited_as, records()["1041.pdf"].venue) == ("Lee (2018)", "Journal of Test Biology")
    with pytest.raises(InvalidInput, match="no entry"):
        take_over("A shopping list")


@pytest.mark.parametrize("text", [BIBTEX, RIS])
@pytest.mark.parametrize(("clean", "pasted"), [(" ", "\N{NO-BREAK SPACE}"), ("  - ", " – "), ("\n", "\r\n")])
def test_entries_that_were_pasted_from_a_page_are_read_alike(text, clean, pasted):
    assert entries_in(text.replace(clean, pasted)) == entries_in(text)


@given(st.text("aZé &%$#_{}\\,.@", min_size=1, max_size=12).map(lambda text: " ".join(f"A{text}z".split())))
def test_any_title_comes_back_from_bibtex_as_it_went(title):
    (entry,), malformed = entries_in(as_bibtex([record := BibRecord(title, ("Lee, Ann",), 2019)]))
    assert (entry.record, malformed) == (record, 0)


def test_from_the_command_line(stillroom, tmp_path):
    (tmp_path / "note.txt").write_text("Rain washes salt away.")
    stillroom("add", tmp_path / "note.txt")
    stillroom("reference", "set", "note.txt", "--title", "Rain", "--authors", "Ann van Dam; Bo Kim", "--year", 2020)
    assert [row["cited_as"] for row in stillroom("reference", "list", "--json").rows] == ["van Dam and Kim (2020)"]

"""Comparing two documents clause by clause and row by row, and the redline."""

import io
import zipfile

import docx
import pytest
from docx.oxml.ns import qn
from hypothesis import given, settings
from hypothesis import strategies as st

from stillroom.core.errors import InvalidInput, NotFound
from stillroom.evidence.comparing.aligning import compare
from stillroom.evidence.comparing.redline import as_redline
from stillroom.evidence.comparing.units import Form, Unit
from stillroom.evidence.comparing.wording import lines
from stillroom.knowledge.ingest.intake import OnClash
from tests.support.contracts import contract
from tests.support.office import converted

OLD = [
    ("1. Leave", "Staff receive 25 days of paid leave, with approval."),
    ("2. Dress", "Business dress is expected."),
    ("3. Hours", "The week has 40 hours."),
    ("4. Travel", "Journeys under five hours are made by train."),
    ("5. Notice", "Notice is given in writing."),
]
NEW = [
    ("1. Notice", "Notice is not given in writing."),
    ("2. Leave", "Staff receive 28 days of paid leave, with approval."),
    ("3. Hours", "The week has 40 hours."),
    ("4. Getting around", "Journeys under five hours are made by coach."),
    ("5. Pets", "Dogs are welcome."),
]


def markdown(sections):
    return "\n\n".join(f"## {heading}\n\n{text}" for heading, text in sections)


@pytest.fixture
def compared(library, workspace, owner):
    def run(suffix, first, second):
        ids = [library.put(f"{name}.{suffix}", text).id for name, text in (("old", first), ("new", second))]
        return workspace.comparisons.between(owner, *ids)

    return run


def test_renamed_and_moved_sections_are_paired_and_their_changes_told(compared):
    assert lines(compared("md", markdown(OLD), markdown(NEW))) == [
        "5. Notice: moved; adds “not”",
        "1. Leave: “25 days” to “28 days”",
        "Only in old.md: 2. Dress",
        "4. Travel: renamed “4. Getting around”; “train” to “coach”",
        "Only in new.md: 5. Pets",
    ]


def test_without_headings_paragraphs_are_paired(compared):
    found = compared("txt", *(f"One fee is due.\n\nThe rent is {rent} a month." for rent in (100, 110)))
    assert lines(found) == ["The rent is 100 a month.: “100” to “110”"]


def test_a_figure_that_begins_a_heading_is_no_clause_number(compared):
    found = compared("md", *(markdown([(f"{days} days to pay", "Invoices are sent by mail.")]) for days in (30, 90)))
    assert lines(found) == ["30 days to pay: renamed “90 days to pay”"]


def test_an_inserted_row_is_one_change(compared):
    """Scenario 48."""
    rows = ["Ref,Depot,Crates", *(f"R{n},Depot {n % 7},{n * 13 % 50}" for n in range(200))]
    found = compared("csv", "\n".join(rows), "\n".join([*rows[:90], "X1,Depot 2,9", *rows[90:]]))
    assert lines(found) == ["Only in new.csv: X1 | Depot 2 | 9"]


def test_an_inserted_sentence_of_a_long_paragraph_is_one_change(compared):
    """Scenario 48."""
    sentences = [f"The carrier shall deliver lot {n} to the depot within the agreed time." for n in range(120)]
    added = "The carrier shall not deliver to the depot at night."
    found = compared("txt", " ".join(sentences), " ".join([*sentences[:50], added, *sentences[50:]]))
    assert [pair.words_of(change) for pair in found.pairs for change in pair.changes] == [("", added)]
    assert len(lines(found)) == 1


def test_a_version_in_the_trash_is_compared_with_its_document(library, workspace, owner):
    library.put("terms.txt", contract("Alder"))
    library.add(library.write("terms.txt", contract("Alder").replace("6%", "8%")), on_clash=OnClash.REPLACE)
    (earlier,) = workspace.trash.all(owner)
    assert lines(workspace.comparisons.between(owner, earlier.id, "terms.txt")) == ["7.1: “6%” to “8%”"]
    with pytest.raises(InvalidInput, match="two different documents"):
        workspace.comparisons.between(owner, "terms.txt", "terms.txt")
    with pytest.raises(NotFound):
        workspace.comparisons.between(library.colleague("ann"), earlier.id, "terms.txt")


def words_without(redline, revision):
    """Those of a Word file, once all revisions of one kind have been dropped."""
    paragraphs = docx.Document(io.BytesIO(redline)).element.body.iter(qn("w:p"))
    runs = ([run for run in each.iter(qn("w:r")) if run.getparent().tag != qn(revision)] for each in paragraphs)
    return " ".join("".join(part.text or "" for run in own for part in run) for own in runs).split()


def test_libreoffice_reads_a_redline_as_tracked_changes(compared):
    redline = as_redline(compared("md", markdown(OLD), markdown(NEW)).pairs, "Handbook", "owner")
    opened = converted(converted(redline, "docx", "odt"), "odt", "docx")
    assert b"w:del " in zipfile.ZipFile(io.BytesIO(opened)).read("word/document.xml")
    for sections, dropped in ((OLD, "w:ins"), (NEW, "w:del")):
        assert words_without(opened, dropped) == markdown(sections).replace("#", "").split()


WORDS = st.lists(st.sampled_from(["rent", "fee.", "25", "days", "28", "%", "not", "租金"]), min_size=1, max_size=6)
TEXT = WORDS.map(" ".join)
UNIT = st.one_of(
    st.builds(Unit, st.sampled_from([Form.PARAGRAPH, Form.ROW]), TEXT),
    st.builds(
        lambda text, n, title: Unit(Form.CLAUSE, text, n, title, f"{n} {title}", 1),
        TEXT,
        *map(st.sampled_from, ("12", "AB")),
    ),
)
DOCUMENT = st.lists(UNIT, max_size=6)


@given(DOCUMENT, DOCUMENT)
def test_every_unit_is_there_once_and_no_change_is_missed(first, second):
    pairs = compare(first, second)
    assert [pair.first for pair in sorted(pairs, key=lambda pair: pair.place) if pair.first] == first
    assert [pair.second for pair in pairs if pair.second] == second
    assert all(bool(p.changes) == (p.first.text != p.second.text) for p in pairs if p.first and p.second)


@settings(max_examples=40)
@given(DOCUMENT, DOCUMENT)
def test_a_redline_rejected_is_the_first_document_and_accepted_the_second(first, second):
    redline = as_redline(compare(first, second), "Title", "owner")
    for units, dropped in ((first, "w:ins"), (second, "w:del")):
        assert words_without(redline, dropped) == " ".join(each.as_written for each in units).split()

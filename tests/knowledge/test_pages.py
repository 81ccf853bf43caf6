"""A passage on its page."""

import threading

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.core.errors import NotFound
from stillroom.extract.pages.locating import PageWords
from stillroom.knowledge.pages import Standing
from stillroom.workspace import Workspace
from tests.support.documents import LEASE, pdf
from tests.support.reading import picture, placed, saved
from tests.support.scripted import ScriptedModel


def words_under(data, number, shares):
    with pymupdf.open(stream=data) as document:
        page = document[number - 1]
        back = pymupdf.Matrix(page.rect.width, page.rect.height) * page.derotation_matrix
        areas = [pymupdf.Rect(box) * back for box in shares]
        return [w[4] for w in page.get_text("words") if any(((w[0] + w[2]) / 2, (w[1] + w[3]) / 2) in a for a in areas)]


def test_page_217_opens_with_its_passage_through_ligatures_and_hyphens(library, workspace, owner):
    """Scenario 23."""
    with pymupdf.open() as document:
        for number in range(1, 219):
            writer = pymupdf.TextWriter((page := document.new_page()).rect)
            lines = ["The ofﬁce ﬁles its indemni-", "ﬁcation claim within 45 days.", "Other words follow it."]
            for at, line in enumerate(lines if number == 217 else ["Nothing of note."] * (number in (1, 200, 218))):
                writer.append((72, 120 + 13 * at), line, pymupdf.Font("tiro"), 11)
            if number == 200:
                writer.append((72, 80), "Insurance", fontsize=20)
            writer.write_text(page)
        data = document.tobytes()
    library.put("manual.pdf", data)
    said = "The office files its indemnification claim within 45 days."
    (citation,) = library.ask("When is the indemnification claim filed?", model=ScriptedModel(said))[1].citations
    assert (citation.passage.page, citation.passage.heading, citation.quote) == (217, "Insurance", said)
    support = workspace.pages.locate(owner, citation.passage, citation.spans).support
    assert " ".join(words_under(data, 217, support)) == "The ofﬁce ﬁles its indemni- ﬁcation claim within 45 days."


def test_the_marker_opens_the_second_file_after_two_searches_and_a_restart(library, workspace, owner, folders):
    """Scenario 22."""
    for name, text in (
        ("a", "The lift was serviced."),
        ("b", "The boiler was fitted in 2019."),
        ("c", "The boiler is blue."),
    ):
        library.put(f"{name}.pdf", placed((72, 72, text)))
    searches = [{"query": "lift"}, {"query": "boiler fitted"}]
    model = ScriptedModel(
        "The boiler was fitted in 2019.", plans=[["list_sources", *["search_knowledge"] * 2]], arguments=searches
    )
    chat, _ = library.ask("How old is the boiler?", model=model)
    workspace.close()
    with Workspace(folders) as again:
        (citation,) = again.conversations.turns(owner, chat)[0].answer.citations
        assert again.pages.whereabouts(owner, citation.passage).document.name == "b.pdf"
        assert again.pages.locate(owner, citation.passage, citation.spans).support


def test_a_turned_page_is_highlighted_found_and_kept_from_others(library, workspace, owner):
    with pymupdf.open(stream=pdf()) as document:
        document[2].set_rotation(90)
        id = library.put("a.pdf", data := document.tobytes()).id
    (passage, *_) = library.search("written notice")
    assert "120" in words_under(data, 3, workspace.pages.locate(owner, passage).passage)
    page, boxes = workspace.pages.find(owner, id, "WRITTEN notice", [1, 2, 3], threading.Event())
    assert (page, words_under(data, 3, boxes)[0]) == (3, "written")
    drawn = workspace.pages.draw(owner, id, 3, 400)
    assert (drawn.width, drawn.height < 400) == (400, True)
    with pytest.raises(NotFound):
        workspace.pages.draw(library.colleague("member"), id, 3, 400)


def test_a_scan_is_highlighted_where_ocr_saw_the_words(library, workspace, owner):
    image = picture("The boiler is old.", "The deposit is 900 pounds.")
    library.put("scan.png", saved(image, format="PNG"))
    (passage,) = library.search("deposit")
    ((left, top, _, bottom),) = workspace.pages.locate(owner, passage, [(passage.text.index("The dep"), 99)]).support
    assert (left * image.width, bottom * image.height) == pytest.approx((60, 160), abs=18)
    assert top * image.height > 100
    assert workspace.pages.draw(owner, passage.document_id, 1, 300).width == 300


def test_a_citation_knows_that_its_document_has_changed_or_gone(library, workspace, owner):
    library.put("lease.md", LEASE)
    (passage, *_), standings = library.search("rent"), []
    for change in (
        bool,
        lambda: library.put("lease.md", "New."),
        lambda: workspace.documents.delete(owner, "lease.md"),
    ):
        change()
        standings.append(workspace.pages.whereabouts(owner, passage).standing)
    assert standings == [Standing.THERE, Standing.CHANGED, Standing.DELETED]


@given(st.lists(st.sampled_from(["a", "ab", "ﬁn", "1,2", "é", "租", "b-"]), min_size=1), st.data())
def test_any_run_of_a_pages_words_is_found_whole(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    run = words[start : data.draw(st.integers(start + 1, len(words)))]
    found = PageWords([(word, (n, 0, n + 1, 1)) for n, word in enumerate(words)]).locate(" ".join(run))
    assert len(found) == len(run)
    assert all(boxes for _, boxes in found)

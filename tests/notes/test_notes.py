"""Highlights, notes and saved answers: their references, their export, and who sees them."""

import json

import pytest

from stillroom.core.errors import InvalidInput
from stillroom.knowledge.ingest.intake import OnClash
from stillroom.notes.notes import MAX_NOTE
from stillroom.notes.records import NoteKind
from stillroom.rescue.rescue import rescue
from stillroom.storage.unlocking import Credentials
from stillroom.workspace import Workspace
from tests.support.damage import flip, pages_of
from tests.support.documents import LEASE, pdf
from tests.support.office import converted, footnotes_of
from tests.support.scripted import ScriptedModel

NOTICE = "by giving 120 days of written notice"


@pytest.fixture
def marked(library, workspace, owner):
    library.put("agreement.pdf", pdf())
    selected = workspace.selections.on_page(owner, "agreement.pdf", 3, NOTICE)
    return workspace.notes.highlight(owner, selected, text="Too long for us")


@pytest.fixture
def saved(library, workspace, owner):
    library.put("lease.md", LEASE)
    _, answer = library.ask("How much is the rent?", model=ScriptedModel("The rent is EUR 1,275 a month."))
    return workspace.notes.save_answer(owner, "How much is the rent?", answer)


def test_a_highlight_has_its_page_and_clause_and_is_found_by_its_words(marked, workspace, owner):
    assert marked.citations[0].reference == f"agreement.pdf, page 3, section 5: “{NOTICE}”"
    assert [workspace.notes.all(owner, words) for words in ("LONG notice", "rent")] == [[marked], []]


def test_a_saved_answer_keeps_its_references_through_an_edit(saved, workspace, owner):
    edited = workspace.notes.edit(owner, saved.id, "Rent", "High for the area [1].")
    assert (saved.kind, edited.kind, edited.citations) == (NoteKind.ANSWER, NoteKind.NOTE, saved.citations)
    assert workspace.notes.on(owner, workspace.documents.find(owner, "lease.md")) == [edited]
    with pytest.raises(InvalidInput, match="at most"):
        workspace.notes.edit(owner, saved.id, "Rent", "x" * (MAX_NOTE + 1))
    assert workspace.notes.all(owner) == [edited]


def test_a_note_is_still_listed_once_its_document_is_updated(saved, library, workspace, owner):
    library.add(library.write("lease.md", LEASE + "\nNo smoking."), on_clash=OnClash.REPLACE)
    assert workspace.notes.on(owner, workspace.documents.find(owner, "lease.md")) == [saved]


def test_notes_export_as_a_memo_with_real_footnotes(marked, saved, workspace, owner, tmp_path):
    workspace.notes.export(owner, [marked.id, saved.id], file := tmp_path / "notes.docx")
    footnotes = footnotes_of(file)
    assert (marked.citations[0].reference in footnotes, "EUR 1,275" in footnotes) == (True, True)
    opened = converted(file.read_bytes(), "docx", "fodt").decode()
    assert (opened.count('text:note-class="footnote"><text:note-citation'), "Too long for us" in opened) == (2, True)


def test_a_deleted_documents_words_are_erased_and_the_users_own_stay(marked, saved, workspace, owner):
    for name in ("agreement.pdf", "lease.md"):
        workspace.documents.delete(owner, name)
    assert [(each.text, each.citations) for each in workspace.notes.all(owner)] == [("Too long for us", ())]
    stored = json.dumps(workspace.data.personal(owner).run("SELECT * FROM notes"))
    assert ("120 days" in stored, "1,275" in stored) == (False, False)


def test_notes_and_tags_are_rescued_from_a_damaged_store(marked, workspace, owner, folders, tmp_path):
    workspace.tags.add(owner, "Hosting", ["agreement.pdf"])
    database = workspace.data.personal(owner)
    workspace.close()
    flip(database.path, pages_of(database.path, database.key, "settings")[0] + 1000)
    rescue(folders, Credentials(), tmp_path / "out")
    assert any("Too long for us" in each.read_text("utf-8") for each in (tmp_path / "out").rglob("*.md"))
    with Workspace(folders) as again:
        assert (again.notes.all(again.user), list(again.tags.all(again.user))) == ([marked], ["Hosting"])

"""What Stillroom replaces or removes by itself can be had back."""

import os
import time

import pymupdf
import pytest

from stillroom.access.rules import Level
from stillroom.core.errors import NotFound
from stillroom.knowledge.trash.records import KEPT_SECONDS
from stillroom.knowledge.watching import watches
from stillroom.workspace import Workspace
from tests.storage.test_erasing import in_the_clear
from tests.support.documents import pdf
from tests.support.library import wait_until


@pytest.fixture(params=["local", "team"])
def store(request, library):
    return request.getfixturevalue("firm").admin if request.param == "team" else library


@pytest.fixture
def catch_up(library, workspace, owner, monkeypatch):
    """It has the library's folder followed, and gives each document's id by its name."""
    monkeypatch.setattr(watches, "SETTLE_SECONDS", 0.01)

    def catch_up():
        workspace.watches.follow(owner, "Documents", library.folder)
        workspace.watches.update(owner, "Documents")
        wait_until(lambda: all(document.settled for document in library.documents()))
        return {document.name: document.id for document in library.documents()}

    library.write("stays.txt", "It stays.")
    return catch_up


def trash_of(library):
    return [(entry.name, entry.cause) for entry in library.workspace.trash.all(library.owner)]


def test_another_bill_of_the_same_name_does_not_erase_the_first(library, stillroom):
    stillroom("add", library.write("invoice.txt", "The plumber asks for EUR 100."))
    told = stillroom("add", library.write("invoice.txt", "The roofer asks for EUR 200.")).stderr
    assert "invoice.txt was replaced. The earlier one is in the trash for 30 days." in told
    assert [row["name"] for row in stillroom("trash", "list", "--json").rows] == ["invoice.txt"]
    assert library.texts("plumber") == []
    stillroom("trash", "restore", "invoice.txt")
    assert len(library.texts("plumber OR roofer")) == 2
    library.put("invoice.txt", "The roofer asks for EUR 250.")
    assert "Erased 1 document" in stillroom("trash", "empty").stderr
    assert sorted(library.texts("asks")) == ["The plumber asks for EUR 100.", "The roofer asks for EUR 250."]


def test_it_comes_back_under_its_own_id_and_a_deletion_takes_the_earlier_versions(store, workspace, owner):
    first = store.put("rates.txt", "The rate is 100.")
    for rate in (200, 300):
        newest = store.put("rates.txt", f"The rate is {rate}.")
    assert trash_of(store) == [("rates.txt", "replaced")] * 2
    workspace.trash.restore(owner, first.id)
    list(workspace.documents.wait(owner, "Documents", [first.id]))
    workspace.documents.delete(owner, newest.id)
    assert trash_of(store) == []
    assert [(each.document_id, each.text) for each in store.search("rate")] == [(first.id, "The rate is 100.")]
    assert workspace.documents.standing(owner, [first.id]) == (set(), set())


def test_a_version_that_was_never_read_is_kept_too(library, workspace):
    workspace.ingestion.paused = True
    for text in ("First", "Second"):
        library.submit(library.write("a.txt", text))
    assert trash_of(library) == [("a.txt", "replaced")]


def test_a_page_that_has_become_a_sign_in_page_is_kept(library, workspace, owner, endpoint):
    for text in (b"<p>The terms of sale.</p>", b"<p>Please sign in.</p>"):
        endpoint.replies["/terms"] = 200, text, {"Content-Type": "text/html"}
        receipt = workspace.web_pages.add(owner, f"{endpoint.url}/terms")
        list(workspace.documents.wait(owner, "Documents", [receipt.document_id]))
    restored = workspace.trash.restore(owner, receipt.name)
    assert b"terms of sale" in workspace.documents.original(owner, restored.id)


def test_after_30_days_it_is_erased(library, workspace, owner, folders, monkeypatch):
    for text in ("quillfeather", "other"):
        library.put("a.txt", text)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + KEPT_SECONDS - 60)
    assert len(trash_of(library)) == 1
    workspace.close()
    monkeypatch.setattr(time, "time", lambda: now + KEPT_SECONDS + 60)
    with Workspace(folders) as again:
        assert b"quillfeather" not in in_the_clear(again.data.library)


def test_only_those_who_may_write_have_a_sources_trash(library, workspace, owner, join, firm):
    ann, bob = join("ann"), firm.colleague("bob")
    for text in ("First", "Second"):
        library.put("a.txt", text, "Here")
        firm.admin.put("b.txt", text, "There")
    workspace.sharing.share(owner, "Here", "ann", Level.READ)
    firm.share("There", "bob", Level.READ)
    for reader, name in ((ann, "a.txt"), (bob, "b.txt")):
        assert (trash_of(reader), reader.workspace.trash.empty(reader.owner)) == ([], 0)
        with pytest.raises(NotFound):
            reader.workspace.trash.restore(reader.owner, name)
    for table in ("trash", "trashed_originals"):
        assert bob.workspace.team.store.database.run(f"SELECT * FROM {table}") == []
    assert bob.workspace.team.store.database.run("DELETE FROM versions RETURNING id") == []
    assert len(trash_of(library)) == 2


def test_a_followed_file_that_goes_is_in_the_trash_and_returns_as_itself(library, catch_up, tmp_path):
    file = library.write("a.txt", "Otters.")
    before = catch_up()
    file.rename(tmp_path / "away")
    assert (list(catch_up()), trash_of(library)) == (["stays.txt"], [("a.txt", "gone")])
    (tmp_path / "away").rename(library.folder / "b.txt")
    assert (catch_up()["b.txt"], trash_of(library)) == (before["a.txt"], [])


@pytest.mark.parametrize("leaves", ["nothing", "an empty folder"])
def test_a_linked_drive_that_is_away_keeps_its_documents(library, catch_up, tmp_path, leaves):
    (drive := tmp_path / "drive").mkdir()
    (drive / "a.txt").write_text("Otters.")
    (library.folder / "link").symlink_to(drive)
    before = catch_up()
    drive.rename(tmp_path / "unplugged")
    if leaves == "an empty folder":
        drive.mkdir()
    assert (catch_up(), len(before)) == (before, 2)


def test_a_deleted_document_stays_out_until_its_file_is_added_or_has_other_content(library, workspace, owner, catch_up):
    file = library.write("a.txt", "Otters.")
    workspace.documents.delete(owner, catch_up()["a.txt"])
    os.utime(file, (1, 1))
    assert list(catch_up()) == ["stays.txt"]
    file = file.rename(library.folder / "b.txt")
    assert list(catch_up()) == ["stays.txt"]
    assert "has been deleted" in workspace.watches.left_out(owner, "Documents")[str(file)]
    library.add(file)
    workspace.documents.delete(owner, catch_up()["b.txt"])
    file.write_text("Ferrets, this time.")
    assert "b.txt" in catch_up()


@pytest.mark.parametrize("old_file_is", ["renamed", "deleted"])
def test_a_slow_save_keeps_the_document_and_its_password(library, workspace, owner, catch_up, old_file_is):
    def locked(text):
        return pdf([[("Pay", text)]], encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x9")

    file = library.write("pay.pdf", locked("It is 100."))
    workspace.documents.retry(owner, first := catch_up()["pay.pdf"], "x9")
    catch_up()
    file.rename(file.with_name("~WRL0001.tmp")) if old_file_is == "renamed" else file.unlink()
    assert ("pay.pdf" in catch_up()) == (old_file_is == "renamed")
    library.write("pay.pdf", locked("It is 200."))
    assert "200" in workspace.documents.text(owner, catch_up()["pay.pdf"])
    workspace.trash.empty(owner)
    assert workspace.documents.standing(owner, [first]) == (set(), set())


def test_the_window_says_so_and_restores(person, library):
    person.drop(library.write("invoice.txt", "The plumber."))
    person.wait_until_ready(1)
    person.drop(library.write("invoice.txt", "The roofer."))
    person.wait_to_see("invoice.txt was replaced")
    person.click("Show the trash")
    person.wait(lambda: person.tab("Trash (1)"))
    person.view.show_library().trash.table.selectRow(0)
    person.click("Restore")
    person.wait_until_ready(2)
    person.drop(library.write("invoice.txt", "The glazier."))
    person.wait(lambda: person.buttons("Show the trash") and person.buttons("Empty the trash"))
    person.click("Empty the trash")
    person.click("Erase")
    person.wait(lambda: trash_of(library) == [])

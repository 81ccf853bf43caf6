"""One bad page, or a full disk, blocks nothing that is intact."""

import csv
import dataclasses
import random
import shutil

import pytest
from PySide6.QtWidgets import QFileDialog

from stillroom.access.rules import Level
from stillroom.core.bib_record import BibRecord
from stillroom.core.errors import AccessDenied
from stillroom.knowledge.ingest.intake import Admission
from stillroom.rescue.rescue import rescue
from stillroom.storage.pages import damaged_pages
from stillroom.storage.room import free_bytes
from stillroom.storage.unlocking import Credentials
from stillroom.workspace import Workspace
from tests.support.damage import PAGE, fill, flip, pages_of
from tests.support.documents import LEASE, pdf
from tests.support.library import Library, credentials_of
from tests.support.scripted import ScriptedModel

FILES = {f"{number}.txt": f"Letter {number} is about the rent. " * 400 for number in range(5)}


def texts_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def heavy(number, size):
    """A document that is large, and quick to index."""
    return pdf([[("Scan", f"Scan {number}.")]]) + b"\n%" + random.Random(number).randbytes(size // 2).hex().encode()


@pytest.fixture
def closed(library, workspace, owner):
    """It has five files, a note and a chat. It gives a function that flips a bit in a table's first page of a kind."""
    library.add(*(library.write(name, text) for name, text in FILES.items()))
    library.put("note.txt", "The code is 4471.", "My vault")
    library.ask("What is the code?", model=ScriptedModel("The code is 4471."))
    workspace.close()

    def harm(table, kind="leaf", *, personal=False, at=PAGE - 200):
        database = workspace.data.databases[personal]
        flip(database.path, pages_of(database.path, database.key, table, kind)[0] + at)

    return harm


def test_each_damaged_page_is_found(closed, workspace):
    path, key = workspace.data.library.path, workspace.data.keys.library
    assert damaged_pages(path, key) == set()
    for at in (3, 5 * PAGE - 1, 7 * PAGE - 20, 8 * PAGE):
        flip(path, at)
    assert damaged_pages(path, key) == {1, 5, 7, 9}


def test_an_export_goes_on_and_names_the_file_that_is_damaged(closed, stillroom, tmp_path):
    closed("originals", "overflow")
    assert "but not: 0.txt" in stillroom("source", "export", "Documents", tmp_path / "out", status=1).stderr
    assert texts_in(tmp_path / "out") == {name: text for name, text in FILES.items() if name != "0.txt"}


@pytest.mark.parametrize("table", ["chunks", "settings", "sources", "documents", "conversations"])
def test_a_damaged_personal_store_is_mended_and_kept(closed, folders, table):
    closed(table, personal=True, at=1000)
    with Workspace(folders) as again:
        user = again.user
        assert len(Library(again, None).texts("Letter AND 3", top_k=1)) == 1
        assert len(again.conversations.all(user)) == 1
        assert "Your vault and chats were damaged" in again.account.warnings(user)[0]
        Library(again, None).ask("What is letter 3 about?", model=ScriptedModel("Letter 3 is about the rent."))
        (copy,) = again.old_copies.all(user)
        assert again.documents.original(user, "note.txt") == b"The code is 4471."
        again.old_copies.remove(user, copy.path.name)
    with Workspace(folders) as again:
        assert again.account.warnings(again.user) == []


def test_a_missing_personal_store_does_not_shut_its_user_out_and_can_be_put_back(closed, folders, stillroom, tmp_path):
    (path,) = folders.home.glob("personal-*.db")
    path.rename(tmp_path / "away")
    done = stillroom("source", "list")
    assert ("Documents" in done.stdout, "were missing" in done.stderr) == (True, True)
    (tmp_path / "away").replace(path)
    done = stillroom("show", "note.txt")
    assert (done.stdout, done.stderr) == ("The code is 4471.\n", "")


@pytest.mark.parametrize("table", ["sqlite_schema", "documents", "sources", "users", "audit"])
def test_rescue_reads_past_a_bad_page(closed, folders, tmp_path, table):
    closed(table, at=200)
    rescue(folders, Credentials(), tmp_path / "out")
    found = texts_in(tmp_path / "out")
    assert {*FILES.values(), "The code is 4471."} <= set(found.values())
    assert "The code is 4471[^1]." in found["Chats/What is the code_.md"]


def test_rescue_names_what_is_lost(closed, stillroom, tmp_path):
    closed("originals", "overflow")
    assert "Saved 5 files and 1 chat" in stillroom("rescue", tmp_path / "out").stderr
    assert texts_in(tmp_path / "out")["Not rescued.txt"] == "Documents/0.txt: it is damaged.\n"


def test_rescue_gives_a_user_only_what_they_may_read(library, workspace, owner, join, folders, tmp_path):
    ann = join("ann")
    library.put("note.txt", "The owner's own.", "My vault")
    for source in ("Shared", "Revoked", "Closed"):
        library.put(f"{source}.txt", f"The {source} fee is 10.", source)
        workspace.sharing.share(owner, source, "ann", Level.NONE if source == "Closed" else Level.READ)
    ann.ask("fee?", sources=["Revoked"], model=ScriptedModel("The Revoked fee is 10."))
    workspace.sharing.share(owner, "Revoked", "ann", Level.NONE)
    rescue(folders, credentials_of("ann"), tmp_path / "out")
    found = texts_in(tmp_path / "out")
    assert found.keys() == {"Shared/Shared.txt", "Chats/fee_.md"}
    assert "Revoked" not in found["Chats/fee_.md"]
    assert ("ann", "export", "ok") in library.logged()
    workspace.users.set_disabled(owner, "ann", True)
    with pytest.raises(AccessDenied):
        rescue(folders, credentials_of("ann"), tmp_path / "more")


def test_rescue_saves_the_tags_and_corrected_details_of_what_may_be_read(
    library, workspace, owner, join, folders, tmp_path
):
    ann = join("ann")
    for source in ("Shared", "Revoked"):
        library.put(f"{source}.txt", f"The {source} fee is 10.", source)
        workspace.sharing.share(owner, source, "ann", Level.READ)
        workspace.bibliography.correct(owner, f"{source}.txt", BibRecord("=Fees", ("Lund, Eva", "Okoye, T."), 2019))
    library.put("plain.txt", "Nobody has said anything about this.", "Shared")
    ann.workspace.tags.add(ann.workspace.user, "To read", ["Shared.txt", "Revoked.txt"])
    workspace.tags.add(owner, "The owner's own", ["Shared.txt", "plain.txt"])
    workspace.sharing.share(owner, "Revoked", "ann", Level.NONE)
    rescue(folders, credentials_of("ann"), tmp_path / "out")
    _, *rows = csv.reader((tmp_path / "out/Tags and details.csv").read_text("utf-8-sig").splitlines())
    assert rows == [["Shared.txt", "To read", "'=Fees", "Lund, Eva; Okoye, T.", "2019", "", "", ""]]


@pytest.mark.parametrize("table", ["users", "contacts"])
def test_the_windows_error_offers_the_rescue(closed, open_window, tmp_path, monkeypatch, table):
    """Without its users, the library does not open. The contacts are first read on the Privacy page."""
    closed(table)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "out"))
    person = open_window(wait=False)
    person.click("Privacy") if table == "contacts" else person.wait_to_see("cannot be opened")
    person.click("Rescue what is intact")
    person.wait_to_see("Saved 6 files and 1 chat")


@pytest.mark.parametrize("name", ["keys.json", "keys.spare.json"])
def test_either_key_file_mends_the_other(closed, folders, name):
    whole = (folders.home / name).read_bytes()
    flip(folders.home / name, whole.index(b'"keys": "') + 20)
    Workspace(folders).close()
    assert (folders.home / name).read_bytes() == whole


def test_a_password_on_a_copy_does_not_lock_the_original(closed, folders, tmp_path):
    copy, other = (dataclasses.replace(folders, home=shutil.copytree(folders.home, tmp_path / n)) for n in "ab")
    with Workspace(copy) as opened:
        opened.account.set_password(opened.user, "", "the copy's password")
    with Workspace(folders) as original:
        original.account.set_password(original.user, "", "the first password")
    assert list(folders.keys.glob("*.key")) == []
    with Workspace(other, Credentials(password="the first password")) as opened:
        assert opened.account.key_status(opened.user).has_password


def test_space_is_given_back(library, workspace, owner):
    empty = workspace.data.library.path.stat().st_size
    library.add(*(library.write(f"{number}.pdf", heavy(number, 3_000_000)) for number in range(3)))
    workspace.documents.delete(owner, "0.pdf")
    assert 6_000_000 < workspace.data.library.path.stat().st_size < 7_000_000
    workspace.sources.delete(owner, "Documents")
    assert workspace.data.library.path.stat().st_size < empty + 400_000


def test_adding_stops_at_a_reserve_and_a_full_disk_is_read_exported_and_emptied(
    folders, small_disk, stillroom, tmp_path
):
    home = small_disk / "home"
    with Workspace(dataclasses.replace(folders, home=home)) as workspace:
        library = Library(workspace, tmp_path / "files")
        library.put("lease.md", LEASE)
        receipts = library.add(*(library.write(f"{number}.pdf", heavy(number, 5_000_000)) for number in range(9)))
        assert (receipts[0].admission, receipts[-1].admission) == (Admission.QUEUED, Admission.FAILED)
        assert "nearly full" in receipts[-1].error
        assert free_bytes(home) > 2_000_000
    there = {"STILLROOM_HOME": home, "STILLROOM_BACKUP_PASSWORD": "a long passphrase"}
    for words in (
        ("search", "rent"),
        ("source", "export", "Documents", tmp_path / "out"),
        ("backup", tmp_path / "backup"),
        ("rescue", tmp_path / "rescued"),
    ):
        fill(small_disk)
        stillroom(*words, **there)
    fill(small_disk)
    with Workspace(dataclasses.replace(folders, home=home)) as workspace:
        workspace.documents.delete(workspace.user, "0.pdf", "1.pdf")
        assert free_bytes(home) > 10_000_000
        assert heavy(0, 5_000_000)[-1000:] not in workspace.data.library.connection.serialize("main")
        assert workspace.data.library.fault() is None

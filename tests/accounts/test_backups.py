"""Backup and restore."""

import dataclasses
import random
import threading

import pytest

from stillroom.accounts.backups import restore
from stillroom.agent.specs.spec import AgentSpec
from stillroom.core.errors import AccessDenied, Cancelled, InvalidInput
from stillroom.core.principal import Role
from stillroom.storage.restore import LibraryExists
from stillroom.storage.unlocking import Credentials, PasswordNeeded
from stillroom.workspace import Workspace
from tests.support.documents import LEASE
from tests.support.library import Library, credentials_of, password_of

PASSPHRASE = "a long passphrase"


@pytest.fixture
def abroad(folders, tmp_path):
    return dataclasses.replace(folders, home=tmp_path / "abroad", keys=tmp_path / "other keys")


@pytest.fixture
def back_up(workspace, owner, tmp_path):
    def back_up(file=tmp_path / "backup", stop=None):
        list(workspace.backups.write(owner, file, PASSPHRASE, stop))
        return file

    return back_up


def test_another_machine_gets_everything_back_without_embedding(library, workspace, owner, join, back_up, abroad):
    library.put("lease.md", LEASE)
    workspace.conversations.create(owner, "The owner's")
    ann = join("ann")
    ann.workspace.conversations.create(ann.owner, "Ann's, still in her log")
    ann.workspace.agents.save(ann.owner, AgentSpec("", "Ann's agent"))
    list(restore(abroad, file := back_up(), PASSPHRASE))
    assert not any(word in file.read_bytes() for word in (b"owner", b"keys.json", b"rent"))
    with Workspace(abroad, credentials_of()) as again:
        there = Library(again, None)
        assert again.indexing.backlog(again.user).documents == 0
        assert "1,275" in there.search("what does it cost a month")[0].text
        assert [chat.title for chat in again.conversations.all(again.user)] == ["The owner's"]
        assert (again.audit.verify(again.user).ok, there.logged(action="restore")) == (True, [("", "restore", "ok")])
    with pytest.raises(PasswordNeeded):
        Workspace(abroad, Credentials("ann", PASSPHRASE))
    with Workspace(abroad, Credentials("ann", password_of("ann"))) as hers:
        assert [chat.title for chat in hers.conversations.all(hers.user)] == ["Ann's, still in her log"]
        assert hers.agents.load(hers.user).agents[-1].name == "Ann's agent"


def test_a_password_still_holds_after_a_restore(workspace, owner, back_up, abroad):
    workspace.account.set_password(owner, "", password_of("owner"))
    list(restore(abroad, back_up(), PASSPHRASE))
    with pytest.raises(PasswordNeeded):
        Workspace(abroad)
    Workspace(abroad, Credentials("owner", password_of("owner"))).close()


def test_a_library_is_replaced_only_when_asked_and_closed_and_is_kept(workspace, owner, back_up, folders):
    file = back_up()
    workspace.sources.create(owner, "Made later")
    with pytest.raises(LibraryExists):
        list(restore(folders, file, PASSPHRASE))
    with pytest.raises(InvalidInput, match="is open"):
        list(restore(folders, file, PASSPHRASE, replace=True))
    workspace.close()
    list(restore(folders, file, PASSPHRASE, replace=True))
    for home, names in ((folders.home, []), (next(folders.home.glob("replaced-*")), ["Made later"])):
        with Workspace(dataclasses.replace(folders, home=home)) as opened:
            assert [source.name for source in opened.sources.all(opened.user)] == names
            assert opened.audit.verify(opened.user).ok


def test_a_password_also_locks_the_library_that_was_moved_aside(workspace, owner, back_up, folders):
    file = back_up()
    workspace.close()
    list(restore(folders, file, PASSPHRASE, replace=True))
    with Workspace(folders) as again:
        again.account.set_password(again.user, "", password_of("owner"))
    aside = dataclasses.replace(folders, home=next(folders.home.glob("replaced-*")))
    assert list(folders.keys.glob("*.key")) == []
    Workspace(aside, Credentials("owner", password_of("owner"))).close()


def test_every_log_hears_of_another_admins_backup(library, join, tmp_path):
    chief = join("chief", Role.ADMIN, "other")
    list(chief.workspace.backups.write(chief.owner, tmp_path / "backup", PASSPHRASE))
    assert library.logged(action="backup") == [("", "backup", "ok")]


def test_a_wrong_passphrase_or_any_damage_restores_nothing(workspace, owner, back_up, abroad):
    workspace.preferences(owner).set("bulk", "x" * 2_500_000)
    whole, chance = (file := back_up()).read_bytes(), random.Random(0)
    with pytest.raises(InvalidInput, match="passphrase is wrong"):
        list(restore(abroad, file, "another passphrase"))
    first_part = whole.index(b"}\n") + 2 + (1 << 20) + 16
    places = [0, 20, 40, len(whole) - 1, first_part, *chance.sample(range(len(whole)), 3)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for damaged in [*flipped, *(whole[:at] for at in places), whole + b"more"]:
        file.write_bytes(damaged)
        with pytest.raises(InvalidInput, match="backup"):
            list(restore(abroad, file, PASSPHRASE))
        assert {path.name for path in abroad.home.iterdir()} <= {"open.lock"}


def test_a_backup_overwrites_only_a_backup_and_only_when_whole(library, workspace, back_up, folders, tmp_path):
    earlier, stop = back_up().read_bytes(), threading.Event()
    stop.set()
    with pytest.raises(Cancelled):
        back_up(stop=stop)
    assert [path.read_bytes() for path in tmp_path.glob("*backup*")] == [earlier]
    for place in (library.write("thesis.txt", "Words"), folders.home / "inside", tmp_path / "no folder" / "backup"):
        with pytest.raises(InvalidInput):
            back_up(place)
    with pytest.raises(AccessDenied):
        list(workspace.backups.write(library.colleague("member"), tmp_path / "theirs", PASSPHRASE))
    assert [status for _, _, status in library.logged(action="backup")] == [
        "ok",
        "cancelled",
        *["failed"] * 3,
        "denied",
    ]


def test_a_sources_files_are_exported_beside_whatever_is_there(library, workspace, owner, tmp_path):
    workspace.ingestion.paused = True
    library.submit(library.write("a/note.txt", "First"), library.write("b/note.txt", "Second"))
    workspace.intake.add_bytes(owner, "Documents", "../con.txt", "elsewhere", b"Third")
    library.write("out/note.txt", "Mine")
    list(workspace.exports.originals(owner, "Documents", out := library.folder / "out"))
    assert sorted(path.read_text() for path in out.iterdir()) == ["First", "Mine", "Second", "Third"]
    assert library.logged(action="export") == [("owner", "export", "ok")]

"""However many backups follow some damage, a good copy survives. A restore gives back no right."""

import dataclasses
import itertools
import shutil
from pathlib import Path

import pytest

from stillroom.access.rules import EVERYONE, Level
from stillroom.accounts.backups import restore
from stillroom.core.errors import AccessDenied, InvalidInput
from stillroom.core.principal import Role
from stillroom.core.progress import outcome_of
from stillroom.storage.unlocking import Credentials, PasswordNeeded
from stillroom.workspace import Workspace
from tests.support.damage import flip, pages_of
from tests.support.library import FIRST_PASSWORD, credentials_of, password_of

PASSPHRASE = "a long passphrase"
NOTE = "Ann's only copy. " * 500


@pytest.fixture
def back_up(workspace, owner, tmp_path):
    """It gives the condition of each store that is in doubt."""

    def back_up(passphrase=PASSPHRASE):
        doubts = outcome_of(workspace.backups.write(owner, tmp_path / "backup", passphrase))
        return [(doubt.user, doubt.condition.name) for doubt in doubts]

    return back_up


@pytest.fixture
def anns_store(join):
    """Closed, with a note in it. It gives the file, and a place in the note."""
    ann = join("ann")
    ann.put("note.txt", NOTE, "My vault")
    ann.workspace.close()
    path = ann.workspace.data.personal_store.path
    return path, pages_of(path, ann.workspace.data.keys.personal, "originals", "overflow")[0] + 100


def note_in_the_backup(folders, tmp_path):
    abroad = dataclasses.replace(folders, home=tmp_path / "abroad")
    list(restore(abroad, tmp_path / "backup", PASSPHRASE))
    with Workspace(abroad, credentials_of("ann")) as hers:
        return hers.documents.original(hers.user, "note.txt").decode()


@pytest.mark.parametrize(
    "harm", ["flipped", "flipped, and she signs in", "cut", "missing", "missing, and she signs in"]
)
def test_a_members_store_outlasts_the_backups_after_its_damage(anns_store, back_up, folders, tmp_path, harm):
    (path, place), first_harm = anns_store, harm.partition(",")[0]
    assert back_up() == []
    {"flipped": lambda: flip(path, place), "cut": lambda: path.write_bytes(b""), "missing": path.unlink}[first_harm]()
    if harm.endswith("signs in"):
        Workspace(folders, credentials_of("ann")).close()
    for _ in range(3):
        assert back_up() == [("ann", "MISSING" if harm == "missing" else "DAMAGED")]
    with pytest.raises(InvalidInput, match="only good copy"):
        back_up("another passphrase")
    assert note_in_the_backup(folders, tmp_path) == NOTE


def test_a_store_that_is_open_is_named_and_its_last_checked_copy_is_kept(anns_store, back_up, folders, tmp_path):
    path, place = anns_store
    back_up()
    with Workspace(folders, credentials_of("ann")):
        flip(path, place)
        assert back_up() == back_up() == [("ann", "UNCHECKED")]
    assert note_in_the_backup(folders, tmp_path) == NOTE


def test_what_is_new_in_an_open_store_is_restored_if_that_is_whole(anns_store, back_up, folders, tmp_path):
    back_up()
    with Workspace(folders, credentials_of("ann")) as hers:
        hers.intake.add_text(
            hers.user, "My vault", "note.txt", "Newer.", old := hers.documents.find(hers.user, "note.txt")
        )
        hers.documents.delete(hers.user, old.id)
        hers.intake.add_text(hers.user, "My vault", "note.txt", "Newest.")
        back_up()
    assert note_in_the_backup(folders, tmp_path) == "Newest."


def test_the_command_names_the_store_and_fails(anns_store, stillroom, tmp_path):
    given = {"STILLROOM_PASSWORD": password_of("owner"), "STILLROOM_BACKUP_PASSWORD": PASSPHRASE}
    stillroom("backup", tmp_path / "backup", **given)
    flip(*anns_store)
    told = stillroom("backup", tmp_path / "backup", status=1, **given).stderr
    assert f"The personal store of ann ({anns_store[0].name}) is damaged. The backup also keeps its last good" in told


def test_a_backup_creates_no_library_and_replaces_no_others(back_up, stillroom, tmp_path):
    back_up()
    before = (file := tmp_path / "backup").read_bytes()
    elsewhere = {"STILLROOM_HOME": tmp_path / "unplugged", "STILLROOM_BACKUP_PASSWORD": PASSPHRASE}
    assert "There is no library" in stillroom("backup", file, status=1, **elsewhere).stderr
    assert not (tmp_path / "unplugged").exists()
    stillroom("source", "list", **elsewhere)
    assert "another library" in stillroom("backup", file, status=1, **elsewhere).stderr
    assert file.read_bytes() == before


def test_only_an_admin_replaces_a_library_and_its_restrictions_stay(
    library, workspace, owner, join, folders, stillroom
):
    for source in ("Revoked", "Lowered", "Kept"):
        workspace.sources.create(owner, source)
        workspace.sharing.share(owner, source, EVERYONE, Level.WRITE)
    users = [join("ann"), join("bob"), join("cyd", Role.ADMIN)]
    key = users[0].workspace.api_keys.add(users[0].owner, "script")
    list(workspace.backups.write(owner, file := library.folder.with_name("backup"), PASSPHRASE))
    workspace.users.set_disabled(owner, "bob", True)
    workspace.users.set_role(owner, "cyd", Role.MEMBER)
    workspace.sharing.share(owner, "Revoked", EVERYONE, Level.NONE)
    workspace.sharing.share(owner, "Lowered", EVERYONE, Level.READ)
    workspace.switches.force_vault_mode(owner, True)
    workspace.account.set_password(owner, password_of("owner"), "a newer password")
    for each in (library, *users):
        each.workspace.close()

    for given in (Credentials(), credentials_of("owner"), *map(credentials_of, ("ann", "bob", "cyd"))):
        with pytest.raises((PasswordNeeded, AccessDenied)):
            list(restore(folders, file, PASSPHRASE, replace=True, credentials=given))
    stillroom("restore", file, "--replace", STILLROOM_BACKUP_PASSWORD=PASSPHRASE, STILLROOM_PASSWORD="a newer password")

    for given in (credentials_of("owner"), credentials_of("bob")):
        with pytest.raises((PasswordNeeded, AccessDenied)):
            Workspace(folders, given)
    with Workspace(folders, credentials_of("cyd")) as cyds, Workspace(folders, credentials_of("ann")) as anns:
        assert {each.name: each.level for each in cyds.sources.all(cyds.user)} == {"Kept": "write", "Lowered": "read"}
        assert cyds.switches.forced(cyds.user)
        assert anns.api_keys.find(anns.user, key) is None


def test_a_password_that_was_set_after_the_backup_stays(workspace, owner, back_up, folders, tmp_path):
    back_up()
    workspace.account.set_password(owner, "", password_of("owner"))
    workspace.close()
    list(restore(folders, tmp_path / "backup", PASSPHRASE, replace=True, credentials=credentials_of()))
    with pytest.raises(PasswordNeeded):
        Workspace(folders)
    Workspace(folders, credentials_of()).close()


def test_a_restore_that_is_killed_at_any_rename_leaves_one_library_or_the_other(
    workspace, owner, back_up, folders, tmp_path, monkeypatch
):
    class Killed(BaseException):
        pass

    workspace.sources.create(owner, "Old")
    back_up()
    workspace.sources.create(owner, "New")
    workspace.close()
    shutil.copytree(folders.home, tmp_path / "before")
    found = []
    for allowed in itertools.count():
        steps = itertools.count()

        def dying(move, allowed=allowed, steps=steps):
            def step(path, target):
                if not Path(path).name.startswith(".") and next(steps) >= allowed:
                    raise Killed
                return move(path, target)

            return step

        shutil.rmtree(folders.home)
        shutil.copytree(tmp_path / "before", folders.home)
        try:
            with monkeypatch.context() as patch:
                for name in ("rename", "replace"):
                    patch.setattr(Path, name, dying(getattr(Path, name)))
                list(restore(folders, tmp_path / "backup", PASSPHRASE, replace=True))
            break
        except Killed:
            with Workspace(folders) as again:
                found.append((len(again.sources.all(again.user)), len(again.old_copies.all(again.user))))
    assert found == [(2, 0), *[(1, 1)] * (len(found) - 1)]
    assert len(found) > 10


def test_old_copies_are_listed_and_an_admin_removes_them(workspace, back_up, folders, tmp_path, stillroom, open_window):
    back_up()
    workspace.close()
    for _ in range(2):
        list(restore(folders, tmp_path / "backup", PASSPHRASE, replace=True))
    first, _ = stillroom("privacy", "copies", "--json").rows
    assert len(stillroom("privacy", "copies", "--remove", first["name"], "--json").rows) == 1
    person = open_window()
    person.click("Privacy")
    person.wait_to_see("The library that a restore replaced")
    person.click("Remove…")
    person.click("Erase")
    person.wait(lambda: not list(folders.home.glob("replaced-*")))


def test_a_reset_ends_sessions_and_keys(workspace, owner, join, folders):
    ann = join("ann")
    key = ann.workspace.api_keys.add(ann.owner, "script")
    chat = ann.workspace.conversations.create(ann.owner, "Private")
    workspace.users.reset_password(owner, "ann", FIRST_PASSWORD)
    for attempt in (lambda: ann.search("rent"), lambda: ann.workspace.conversations.turns(ann.owner, chat.id)):
        with pytest.raises(AccessDenied, match="Sign in again"):
            attempt()
    back = Credentials("ann", FIRST_PASSWORD, new_password="a newer password", earlier_secret=password_of("ann"))
    with Workspace(folders, back) as again:
        assert again.api_keys.find(again.user, key) is None
        assert again.api_keys.find(again.user, again.api_keys.add(again.user, "script"))

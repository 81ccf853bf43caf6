"""Signing in, and the ways back in."""

import time

import pytest

from stillroom.core.errors import AccessDenied, InvalidInput
from stillroom.core.principal import Role
from stillroom.storage.database import Damaged, Database
from stillroom.storage.unlocking import Credentials, Locked, NewPasswordNeeded, PasswordNeeded, TooSoon
from stillroom.workspace import Workspace
from tests.support.library import FIRST_PASSWORD, password_of

SECRET, OTHER = "crème brûlée", "another password"


def titles(folders, *credentials, **more):
    with Workspace(folders, Credentials(*credentials, **more)) as workspace:
        return [chat.title for chat in workspace.conversations.all(workspace.user)]


def test_with_a_password_nothing_on_the_computer_opens_the_library(workspace, owner, folders):
    workspace.conversations.create(owner, "Mine")
    workspace.account.set_password(owner, "", SECRET)
    assert list(folders.keys.glob("*.key")) == []
    for wrong in ("", OTHER):
        with pytest.raises(PasswordNeeded):
            titles(folders, "owner", wrong)
    assert titles(folders, " Owner", "cre\u0300me bru\u0302le\u0301e") == ["Mine"]
    with pytest.raises(AccessDenied, match="current password"):
        workspace.account.set_password(owner, OTHER, None)
    workspace.account.set_password(owner, SECRET, None)
    assert titles(folders) == ["Mine"]


def test_a_short_password_changes_nothing(workspace, owner, folders):
    with pytest.raises(InvalidInput, match="from 8"):
        workspace.account.set_password(owner, "", "short")
    assert titles(folders) == []


def test_the_recovery_key_replaces_a_lost_password(workspace, owner, folders, library):
    workspace.conversations.create(owner, "Mine")
    key = workspace.account.new_recovery_key(owner)
    workspace.account.set_password(owner, "", SECRET)
    with pytest.raises(NewPasswordNeeded):
        titles(folders, recovery_key=key)
    assert titles(folders, recovery_key=key, new_password=OTHER) == titles(folders, "owner", OTHER) == ["Mine"]
    for stale in ("", SECRET):
        with pytest.raises(PasswordNeeded):
            titles(folders, "owner", stale)


def test_wrong_passwords_are_slowed_and_logged_at_the_next_unlock(library, join, folders, monkeypatch):
    join("ann")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    for _ in range(3):
        with pytest.raises(PasswordNeeded, match="is wrong"):
            titles(folders, "ann", OTHER)
    for wait in (1, 2, 4):
        with pytest.raises(TooSoon) as refusal:
            titles(folders, "ann", password_of("ann"))
        assert refusal.value.seconds == wait
        now += wait
        with pytest.raises(PasswordNeeded, match="is wrong"):
            titles(folders, "ann", OTHER)
    assert library.logged(status="denied") == []
    titles(folders, "owner", password_of("owner"))
    assert library.logged(status="denied") == [("ann", "sign-in", "denied")] * 6
    now += 8
    assert titles(folders, "ann", password_of("ann")) == titles(folders, "ann", password_of("ann")) == []


def test_a_personal_store_is_made_only_once_the_admins_password_is_replaced(library, folders):
    library.colleague("ann")
    for unchanged in ("", FIRST_PASSWORD):
        with pytest.raises(NewPasswordNeeded):
            titles(folders, "ann", FIRST_PASSWORD, new_password=unchanged)
    assert len(list(folders.home.glob("personal-*.db"))) == 1
    titles(folders, "ann", FIRST_PASSWORD, new_password=SECRET)
    assert len(list(folders.home.glob("personal-*.db"))) == 2
    with pytest.raises(PasswordNeeded):
        titles(folders, "ann", FIRST_PASSWORD)


def test_no_key_of_an_admin_opens_anothers_personal_store(workspace, join):
    ann = join("ann")
    for key in (workspace.data.keys.library, workspace.data.keys.personal):
        database = Database(ann.workspace.data.personal(ann.owner).path, key)
        with pytest.raises(Damaged):
            database.run("SELECT * FROM conversations")
        database.close()


@pytest.mark.parametrize("by_recovery_key", [False, True])
def test_a_reset_opens_nothing_but_the_owner_can_take_their_store_back(
    workspace, owner, join, folders, by_recovery_key
):
    ann = join("ann")
    ann.workspace.conversations.create(ann.owner, "Private")
    key = ann.workspace.account.new_recovery_key(ann.owner)
    workspace.users.reset_password(owner, "ann", FIRST_PASSWORD)
    for stale in (Credentials("ann", password_of("ann")), Credentials("ann", recovery_key=key, new_password=OTHER)):
        with pytest.raises(Locked):
            Workspace(folders, stale)
    with pytest.raises(AccessDenied, match="Sign in again"):
        ann.workspace.account.new_recovery_key(ann.owner)
    assert titles(folders, "ann", FIRST_PASSWORD, new_password=OTHER) == []

    workspace.users.reset_password(owner, "ann", FIRST_PASSWORD)
    with pytest.raises(InvalidInput, match="neither"):
        titles(folders, "ann", FIRST_PASSWORD, new_password=SECRET, earlier_secret="a guess")
    earlier = key if by_recovery_key else password_of("ann")
    assert titles(folders, "ann", FIRST_PASSWORD, new_password=SECRET, earlier_secret=earlier) == ["Private"]
    assert titles(folders, "ann", SECRET) == ["Private"]


def test_a_disabled_user_is_refused_at_once_and_at_sign_in(workspace, owner, join, folders):
    ann = join("ann")
    workspace.users.set_disabled(owner, "ann", True)
    for attempt in (lambda: ann.search("rent"), lambda: titles(folders, "ann", password_of("ann"))):
        with pytest.raises(AccessDenied, match="disabled"):
            attempt()
    workspace.users.set_disabled(owner, "ann", False)
    assert titles(folders, "ann", password_of("ann")) == []


def test_what_an_admin_cannot_do_to_users(library, workspace):
    boss, member = library.colleague("boss", Role.ADMIN), library.colleague("member")
    for attempt in (
        lambda: workspace.users.add(member, "new", SECRET),
        lambda: workspace.users.add(boss, "new", SECRET, "elsewhere"),
        lambda: workspace.users.reset_password(boss, "owner", SECRET),
        lambda: workspace.users.set_disabled(boss, "boss", True),
    ):
        with pytest.raises(AccessDenied):
            attempt()
    for name in ("MEMBER", "", "../x", "x" * 65):
        with pytest.raises(InvalidInput):
            workspace.users.add(boss, name, SECRET)
    assert [user.name for user in workspace.users.all(boss)] == ["boss", "member", "owner"]

"""Passwords, locking, users, sharing and backups, from the window."""

import dataclasses

import pytest
from PySide6.QtWidgets import QFileDialog

from stillroom.access.rules import Level
from stillroom.desktop import session
from stillroom.storage.database import StorageError
from tests.support.documents import LEASE
from tests.support.library import FIRST_PASSWORD, password_of
from tests.support.scripted import WAIT_FOR_STOP, ScriptedModel

SECRET = "a good password"


def sign_in(person, name, password):
    person.fill({"Name": name, "Password": password})
    person.click("Sign in")


def test_a_password_locks_the_window_on_demand_and_when_idle(person, monkeypatch):
    person.open_settings("Account")
    assert not person.buttons("Lock")
    person.fill({"New password": SECRET, "New password, again": "a slip"})
    person.click("Set password")
    person.wait_to_see("not the same")
    person.fill({"New password": SECRET, "New password, again": SECRET})
    person.click("Set password")
    workspace = person.workspace
    person.click("Lock")
    person.wait(lambda: person.window.session is None)
    with pytest.raises(StorageError, match="closed"):
        workspace.sources.all(workspace.user)
    sign_in(person, "owner", "a wrong one")
    person.wait_to_see("is wrong")
    monkeypatch.setattr(session, "MILLISECONDS_PER_MINUTE", 20)
    sign_in(person, "owner", SECRET)
    person.wait(lambda: person.view)
    person.wait_to_see("Stillroom is locked")


def test_an_answer_goes_on_behind_the_lock(library, workspace, owner, open_window):
    library.put("lease.md", LEASE)
    person = open_window()
    person.workspace.account.set_password(owner, "", SECRET)
    model = person.script(ScriptedModel(["The rent is high.", WAIT_FOR_STOP]))
    person.send("How much is the rent?")
    person.wait(lambda: model.prompts)
    person.click("Lock")
    assert (person.sees("How much"), person.sees("being finished")) == (False, True)
    sign_in(person, "owner", SECRET)
    person.wait(lambda: person.view)
    assert person.chat.busy


def test_a_new_user_chooses_a_password_and_gets_what_is_shared(library, workspace, owner, person, tmp_path):
    library.put("lease.md", LEASE, source="Home")
    person.open_settings("People")
    person.wait_to_see("Set a password under Account before you add anyone")
    workspace.account.set_password(owner, "", SECRET)
    person.fill({"User's name": "Ann", "First password": FIRST_PASSWORD})
    person.click("Add user")
    person.wait(lambda: len(workspace.users.all(owner)) == 2)
    page = person.view.show_library()
    person.click("Share")
    person.wait_to_see("Share Home")
    page.sharing.form.controls["ann"].setCurrentIndex(1)
    person.wait(lambda: workspace.sharing.grants(owner, "Home") == {"ann": Level.READ})
    person.click("Lock")
    sign_in(person, "ann", FIRST_PASSWORD)
    person.fill({"New password": SECRET, "New password, again": SECRET})
    person.click("Save and open")
    person.click("Library")
    person.wait_to_see("You can only read it")
    assert [person.buttons(name) for name in ("Audit", "Share", "Add files", "Delete")] == [[]] * 4
    person.click("My vault")
    person.wait_to_see("only you can read")
    person.drop(library.write("diary.txt", "Words"))
    person.wait_to_see("1 of 1 document ready")
    assert list(workspace.documents.names(owner).values()) == ["lease.md"]


def test_a_backup_is_restored_on_another_machine(workspace, owner, person, open_window, folders, tmp_path, monkeypatch):
    workspace.sources.create(owner, "Matters")
    for dialog in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(tmp_path / "backup"), ""))
    person.open_settings("Account")
    person.fill({"Passphrase": SECRET, "Passphrase, again": SECRET})
    person.click("Back up")
    person.wait_to_see("The backup is in")

    abroad = open_window(dataclasses.replace(folders, home=tmp_path / "abroad", keys=tmp_path / "other keys"))
    abroad.open_settings("Account")
    abroad.click("Restore a backup")
    for passphrase, outcome in (("a wrong one", "passphrase is wrong"), (SECRET, "The backup is restored")):
        abroad.fill({"The backup's passphrase": passphrase})
        abroad.click("Restore")
        abroad.wait_to_see(outcome)
    assert [source.name for source in abroad.workspace.sources.all(owner)] == ["Matters"]


def test_a_reset_locks_that_users_window(workspace, owner, join, open_window):
    join("ann")
    person = open_window(wait=False)
    sign_in(person, "ann", password_of("ann"))
    person.wait(lambda: person.view)
    workspace.users.reset_password(owner, "ann", FIRST_PASSWORD)
    person.wait_to_see("Stillroom is locked")


def test_restoring_over_a_library_with_a_password_asks_for_its_admin(workspace, owner, open_window, tmp_path):
    list(workspace.backups.write(owner, tmp_path / "backup", SECRET))
    workspace.account.set_password(owner, "", password_of("owner"))
    workspace.close()
    person = open_window(wait=False)
    person.wait_to_see("Stillroom is locked")
    person.window.opening.ask_for_passphrase(tmp_path / "backup")
    person.fill({"The backup's passphrase": SECRET})
    person.click("Restore")
    person.wait_to_see("One of its admins has to sign in")
    person.fill({"The backup's passphrase": SECRET, "Name": "owner", "Password": password_of("owner")})
    person.click("Restore")
    person.wait_to_see("Stillroom is locked")
    sign_in(person, "owner", password_of("owner"))
    person.wait_to_see("The backup is restored")

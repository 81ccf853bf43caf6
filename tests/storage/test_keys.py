"""Where the key lives, and the ways back in."""

import dataclasses
import os
import shutil
import threading

import keyring
import keyring.backend
import keyring.backends.null
import pytest

from stillroom.core.errors import AccessDenied
from stillroom.core.principal import Role
from stillroom.storage import os_keyring
from stillroom.storage.database import StorageError
from stillroom.storage.unlocking import Credentials, Locked
from stillroom.workspace import Workspace


class MemoryKeyring(keyring.backend.KeyringBackend):
    priority = 1

    def __init__(self):
        super().__init__()
        self.secrets = {}
        self.unlocked = threading.Event()
        self.unlocked.set()

    def get_password(self, service, name):
        self.unlocked.wait()
        return self.secrets.get((service, name))

    def set_password(self, service, name, secret):
        self.secrets[service, name] = secret

    def delete_password(self, service, name):
        del self.secrets[service, name]


@pytest.fixture
def ring():
    before = keyring.get_keyring()
    keyring.set_keyring(ring := MemoryKeyring())
    yield ring
    ring.unlocked.set()
    keyring.set_keyring(before)


def create(folders):
    with Workspace(folders) as workspace:
        owner = workspace.user
        workspace.sources.create(owner, "Matters")
        return workspace.account.new_recovery_key(owner), workspace.account.key_status(owner)


def source_names(folders, recovery_key=None):
    with Workspace(folders, Credentials(recovery_key=recovery_key)) as workspace:
        return [source.name for source in workspace.sources.all(workspace.user)]


def test_a_services_key_goes_in_the_keyring_until_it_is_removed(ring, workspace, owner):
    secrets = workspace.preferences(owner).secrets
    secrets.set("cohere", "k-123")
    assert (secrets.get("cohere"), "k-123" in ring.secrets.values()) == ("k-123", True)
    assert "k-123" not in str(workspace.data.personal(owner).run("SELECT * FROM settings"))
    secrets.set("cohere", "")
    assert (secrets.has("cohere"), "k-123" in ring.secrets.values()) == (False, False)


def test_the_key_goes_in_the_keyring_and_nowhere_else(folders, ring):
    _, status = create(folders)
    assert (status.file, len(ring.secrets), folders.keys.exists()) == (None, 1, False)
    assert source_names(folders) == ["Matters"]


def test_without_a_keyring_the_key_goes_in_a_private_file_outside_the_data(folders):
    _, status = create(folders)
    assert "No system keyring" in status.description
    assert not status.file.is_relative_to(folders.home)
    assert os.name == "nt" or status.file.stat().st_mode & 0o077 == 0


def test_a_keyring_that_drops_secrets_is_not_trusted(folders, ring):
    keyring.set_keyring(keyring.backends.null.Keyring())
    assert create(folders)[1].file
    assert source_names(folders) == ["Matters"]


def test_a_keyring_that_never_answers_does_not_hang_the_start(folders, ring, monkeypatch):
    create(folders)
    ring.unlocked.clear()
    monkeypatch.setattr(os_keyring, "KEYRING_SECONDS", 0.1)
    with pytest.raises(Locked, match="Unlock the system keyring"):
        Workspace(folders)


def test_the_folder_may_move_on_the_same_machine(folders, tmp_path):
    create(folders)
    moved = dataclasses.replace(folders, home=folders.home.rename(tmp_path / "elsewhere é"))
    assert source_names(moved) == ["Matters"]


def test_on_another_machine_the_recovery_key_is_needed_once(folders, tmp_path):
    recovery_key, _ = create(folders)
    abroad = dataclasses.replace(folders, keys=tmp_path / "other keys")
    with pytest.raises(Locked, match="recovery key"):
        Workspace(abroad)
    assert source_names(abroad, f" {recovery_key.lower().replace('-', ' ').replace('o', '0')}\n") == ["Matters"]
    assert source_names(abroad) == ["Matters"]


def test_recovering_a_copy_does_not_lock_the_original(folders, tmp_path):
    recovery_key, _ = create(folders)
    copy = dataclasses.replace(folders, home=shutil.copytree(folders.home, tmp_path / "copy"))
    assert source_names(copy, recovery_key) == source_names(folders) == ["Matters"]


@pytest.mark.parametrize("wrong", ["", "nonsense", "AAAA-" * 8])
def test_a_wrong_recovery_key_changes_nothing(folders, wrong):
    create(folders)
    with pytest.raises(Locked, match="typing mistakes"):
        Workspace(folders, Credentials(recovery_key=wrong))
    assert source_names(folders) == ["Matters"]


def test_a_new_recovery_key_cancels_the_old_one(folders):
    old, _ = create(folders)
    with Workspace(folders) as workspace:
        workspace.account.new_recovery_key(workspace.user)
    with pytest.raises(Locked):
        Workspace(folders, Credentials(recovery_key=old))


def test_a_lost_key_file_is_never_replaced_by_a_new_one(folders):
    create(folders)
    for name in ("keys.json", "keys.spare.json"):
        (folders.home / name).unlink()
    with pytest.raises(StorageError, match="missing or damaged"):
        Workspace(folders)
    assert not (folders.home / "keys.json").exists()


def test_not_even_an_admin_gets_at_the_owners_keys_or_chats(workspace, library):
    admin = library.colleague("someone", Role.ADMIN)
    for attempt in (workspace.account.new_recovery_key, workspace.conversations.all, workspace.preferences):
        with pytest.raises(AccessDenied):
            attempt(admin)

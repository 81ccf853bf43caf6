"""A restore brings back data, and no right that has been taken away since the backup."""

import shutil
from typing import TYPE_CHECKING

from stillroom.access.rules import Level
from stillroom.storage.database import Database
from stillroom.storage.key_file import KeyFile
from stillroom.storage.layout import personal_name
from stillroom.storage.settings import Settings

if TYPE_CHECKING:
    from stillroom.storage.restore import Restored


def carry_accounts(present: KeyFile, restored: "Restored") -> None:
    """Everyone keeps the password and the recovery key that they have now."""
    for name, account in present.read().items():
        if (before := restored.accounts.get(name)) is None:
            continue
        account.earlier += [s for s in (before.slots, *before.earlier) if s.store and s.store not in account.stores]
        restored.accounts[name] = account
        for store in set(account.stores) - set(before.stores):  # It was begun after the backup.
            for path in present.path.parent.glob(f"{personal_name(store)}*"):
                shutil.copyfile(path, restored.folder / path.name)


def carry_restrictions(present: Database, restored: Database, *, is_same_library: bool) -> None:
    """Of each pair of settings, the stricter holds. The users and shares of another library mean nothing here."""
    with restored.transaction():
        for (organisation,) in present.run("SELECT DISTINCT organisation FROM users"):
            _carry_switches(Settings(present, organisation), Settings(restored, organisation), is_same_library)
        if is_same_library:
            _carry_users(present, restored)
            _carry_grants(present, restored)


def _carry_switches(present: Settings, restored: Settings, is_same_library: bool) -> None:
    if present.get("vault_mode", False):
        restored.set("vault_mode", True)
    if not present.get("web_tools", True):
        restored.set("web_tools", False)
    restored.set("tools_off", sorted({*present.get("tools_off", []), *restored.get("tools_off", [])}))
    if is_same_library:
        allowed = present.get("private_hosts", [])
        restored.set("private_hosts", [host for host in restored.get("private_hosts", []) if host in allowed])


def _carry_users(present: Database, restored: Database) -> None:
    """API keys end too, since a personal store in the backup may hold some that have been revoked."""
    restored.run_many(
        "UPDATE users SET disabled = max(disabled, ?), vault_mode = max(vault_mode, ?),"
        " role = CASE ? WHEN 'admin' THEN role ELSE 'member' END, resets = max(resets, ?) + 1 WHERE name = ?",
        present.run("SELECT disabled, vault_mode, role, resets, name FROM users"),
    )


def _carry_grants(present: Database, restored: Database) -> None:
    sql = "SELECT source_id, user, level FROM grants"
    now = {(source, user): Level(level) for source, user, level in present.run(sql)}
    for source, user, level in restored.run(sql):
        if (kept := now.get((source, user))) is None:
            restored.run("DELETE FROM grants WHERE source_id = ? AND user = ?", source, user)
        elif not kept.allows(Level(level)):
            restored.run("UPDATE grants SET level = ? WHERE source_id = ? AND user = ?", kept, source, user)

"""Verify names the first bad entry, and raises no false alarm."""

import shutil
import threading

import apsw
import pytest

from stillroom.core.errors import AccessDenied
from stillroom.core.principal import Role
from stillroom.workspace import Workspace

COPY = "INSERT INTO audit SELECT organisation, {}, time, user, action, 0, status, 0, NULL, details, hash FROM audit"


@pytest.fixture
def database(workspace, owner):
    for number in range(10):
        workspace.log.note(owner, "setting", to=number)
    return workspace.data.library


def tamper(database, sql):
    for (name,) in database.run("SELECT name FROM sqlite_schema WHERE type = 'trigger'"):
        database.run(f"DROP TRIGGER {name}")
    database.run(sql)


def test_the_table_is_append_only(database):
    for sql in ("UPDATE audit SET status = 'ok'", "DELETE FROM audit", "REPLACE INTO audit SELECT * FROM audit"):
        with pytest.raises(apsw.ConstraintError, match="append-only"):
            database.run(sql)


@pytest.mark.parametrize(
    ("sql", "first_bad", "words"),
    [
        ("UPDATE audit SET user = 'ann' WHERE number IN (4, 6)", 4, "changed"),
        ("UPDATE audit SET details = 'not JSON' WHERE number = 10", 10, "changed"),
        ("UPDATE audit SET organisation = 'other' WHERE number = 2", 2, "Entry 2 is missing"),
        (COPY.format(11) + " WHERE number = 10", 11, "inserted"),
        (COPY.format(0) + " WHERE number = 1", 0, "inserted"),
        (
            "UPDATE audit SET number = number + 90 WHERE number > 4; " + COPY.format(5) + " WHERE number = 4",
            5,
            "inserted",
        ),
        ("DELETE FROM audit WHERE number IN (5, 6)", 5, "5 to 6 are missing"),
        ("DELETE FROM audit WHERE number > 7", 8, "8 to 10 are missing"),
        ("DELETE FROM audit", 1, "1 to 10 are missing"),
    ],
)
def test_the_first_bad_entry_is_named_however_much_is_logged_later(workspace, owner, database, sql, first_bad, words):
    tamper(database, sql)
    for _ in range(2):
        found = workspace.audit.verify(owner)
        assert (found.first_bad, words in found.description) == (first_bad, True), found
        workspace.log.note(owner, "setting")
    assert list(workspace.audit.entries(owner))


@pytest.mark.parametrize("replacement", [None, "", "00" * 40])
def test_doing_away_with_the_head_hides_nothing(workspace, owner, database, replacement):
    tamper(database, "DELETE FROM audit WHERE number > 7")
    head = workspace.log.head.path
    head.unlink() if replacement is None else head.write_text(replacement)
    for _ in range(2):
        assert workspace.audit.verify(owner).first_bad == 8
        workspace.log.note(owner, "setting")


def test_an_older_database_put_back_is_noticed(workspace, owner, database, folders, tmp_path):
    database.copy_to(tmp_path / "older.db")
    workspace.log.note(owner, "export")
    workspace.close()
    shutil.copyfile(tmp_path / "older.db", database.path)
    with Workspace(folders) as again:
        assert again.audit.verify(owner).first_bad == 11


def test_a_head_left_behind_or_an_undone_transaction_is_no_alarm(workspace, owner, database):
    behind = workspace.log.head.path.read_bytes()
    workspace.log.note(owner, "setting")
    workspace.log.head.path.write_bytes(behind)

    def undone():
        with database.transaction():
            workspace.log.note(owner, "setting")
            raise KeyError

    with pytest.raises(KeyError):
        undone()
    assert "11 rows" in workspace.audit.verify(owner).description


def test_several_writers_keep_one_chain_for_each_organisation(workspace, library, join):
    people = [library, join("boss", Role.ADMIN), join("chief", Role.ADMIN, "other")]

    def write(person):
        for _ in range(30):
            person.workspace.log.note(person.owner, "export")
            assert person.workspace.audit.verify(person.owner).ok

    for thread in (threads := [threading.Thread(target=write, args=(person,)) for person in people]):
        thread.start()
    for thread in threads:
        thread.join()
    assert [len(person.logged(action="export")) for person in people] == [60, 60, 30]
    with pytest.raises(AccessDenied):
        workspace.audit.verify(library.colleague("member"))

"""Format versions."""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from stillroom.storage.database import StorageError
from stillroom.storage.migrations import MIGRATIONS, NewerFormat, format_version, open_database
from stillroom.workspace import Workspace
from tests.support.documents import LEASE
from tests.support.library import wait_until

KEY = bytes(range(32))


@pytest.fixture
def path(tmp_path):
    with closing(open_database(tmp_path / "a.db", KEY, "library")) as database:
        database.run("INSERT INTO settings VALUES ('kept', '1')")
    return database.path


def with_step(tmp_path, sql):
    folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (folder / "900").mkdir()
    (folder / "900" / "store.sql").write_text(sql)
    return folder


def test_a_later_step_runs_once_and_keeps_the_data(path, tmp_path):
    later = with_step(tmp_path, "CREATE TABLE extra (x);")
    for _ in range(2):
        with closing(open_database(path, KEY, "library", later)) as database:
            assert format_version(database) == 900
            assert database.value("SELECT value FROM settings WHERE name = 'kept'") == "1"
    assert [file.name for file in tmp_path.glob("a.db*")] == ["a.db"]


def test_a_step_that_fails_leaves_the_old_format_whole(path, tmp_path):
    with pytest.raises(apsw.SQLError):
        open_database(path, KEY, "library", with_step(tmp_path, "DELETE FROM settings; NONSENSE;"))
    with closing(open_database(path, KEY, "library")) as database:
        assert database.value("SELECT value FROM settings WHERE name = 'kept'") == "1"


@pytest.mark.parametrize("left_a_log", [False, True])
def test_a_newer_file_is_refused_untouched(path, tmp_path, left_a_log):
    with closing(open_database(path, KEY, "library", with_step(tmp_path, "CREATE TABLE extra (x);"))) as database:
        database.connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int(left_a_log))

    def content():
        return {file.name: file.read_bytes() for file in tmp_path.glob("a.db*") if not file.name.endswith("-shm")}

    before = content()
    with pytest.raises(NewerFormat, match="newer Stillroom"):
        open_database(path, KEY, "library")
    assert content() == before


def test_a_damaged_library_is_named(folders):
    Workspace(folders).close()
    (folders.home / "library.db").write_bytes(b"x" * 8192)
    with pytest.raises(StorageError, match=r"library\.db is damaged"):
        Workspace(folders)


@pytest.mark.parametrize("torn", [False, True])
def test_an_upgrade_that_is_killed_leaves_the_data_whole(library, workspace, folders, tmp_path, torn):
    """Scenario 27. `torn` stands for a disk that has also broken its word about the transaction."""
    library.put("lease.md", LEASE)
    path, key = workspace.data.library.path, workspace.data.keys.library
    workspace.close()
    endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT zeroblob(4000) FROM n"
    later = with_step(tmp_path, f"DELETE FROM originals; CREATE TABLE extra AS {endless};")
    code = "import sys, pathlib as p, stillroom.storage.migrations as m\n"
    code += "m.open_database(p.Path(sys.argv[1]), bytes.fromhex(sys.argv[2]), 'library', p.Path(sys.argv[3]))"
    with subprocess.Popen([sys.executable, "-c", code, path, key.hex(), later]) as upgrade:
        try:
            wait_until(lambda: (log := Path(f"{path}-wal")).exists() and log.stat().st_size > 1_000_000)
        finally:
            upgrade.kill()
    assert (copy := Path(f"{path}.before-upgrade")).exists()
    if torn:
        with path.open("r+b") as file:
            file.seek(3 * 4096)
            file.write(b"torn" * 4096)
    with Workspace(folders) as again:
        assert again.documents.original(again.user, "lease.md").decode() == LEASE
        assert (again.data.library.fault(), again.audit.verify(again.user).ok, copy.exists()) == (None, True, False)


def test_an_upgrade_whose_result_does_not_verify_is_undone(path, tmp_path):
    step = "PRAGMA defer_foreign_keys = ON; INSERT INTO texts VALUES ('no such document', '', NULL);"
    with pytest.raises(StorageError, match="could not be upgraded"):
        open_database(path, KEY, "library", with_step(tmp_path, step))
    with closing(open_database(path, KEY, "library")) as database:
        assert (format_version(database), database.fault()) == (2, None)


def test_a_missing_library_is_never_replaced_by_an_empty_one(folders):
    Workspace(folders).close()
    (folders.home / "library.db").unlink()
    with pytest.raises(StorageError, match="is missing"):
        Workspace(folders)
    assert not (folders.home / "library.db").exists()

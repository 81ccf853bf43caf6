"""Format versions."""

import shutil
from contextlib import closing

import apsw
import pytest

from stillroom.storage.database import StorageError
from stillroom.storage.migrations import MIGRATIONS, NewerFormat, format_version, open_database
from stillroom.workspace import Workspace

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

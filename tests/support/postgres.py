"""A real PostgreSQL server on loopback."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.library import wait_until
from tests.support.peers import free_port

_NUMBERS = itertools.count()


class Postgres:
    """Its superuser is trusted. Every other role has to give its password."""

    def __init__(self, programs, folder, *settings):
        self.port, self.folder = free_port(), Path(folder)
        self.programs, self._settings = programs, settings
        self._quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.getuid() == 0:  # It refuses to run as root.
            shutil.chown(folder, "nobody")
            self._quietly |= {"user": "nobody", "cwd": folder}
        create = [programs / "initdb", "-D", folder, "-U", "tester", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(create, check=True, **self._quietly)
        rules = "host all tester 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        (self.folder / "pg_hba.conf").write_text(rules)

    def url(self, database="postgres", user="tester"):
        return f"postgresql://{user}:a-password@127.0.0.1:{self.port}/{database}"

    def start(self):
        command = [self.programs / "postgres", "-D", self.folder, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = subprocess.Popen([*command, "-F", *(f"--{each}" for each in self._settings)], **self._quietly)
        ask = [self.programs / "pg_isready", "-h", "127.0.0.1", "-p", str(self.port), "-U", "tester", "-d", "postgres"]
        wait_until(lambda: not subprocess.call(ask, **self._quietly))

    def crash(self):
        """Without a checkpoint, so that it has to recover from its log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def run(self, sql, *values, database="postgres"):
        """As the superuser."""
        return run_sql(self.url(database), sql, *values)

    def new_database(self):
        """As docs/teams.md has an admin make it. Return its owner's address."""
        if not self.run("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
            pytest.skip("PostgreSQL lacks pgvector, so the team store is not tested")
        name = f"firm{next(_NUMBERS)}"
        self.run(f"CREATE ROLE {name} LOGIN CREATEROLE PASSWORD 'a-password'")
        self.run(f"CREATE DATABASE {name} OWNER {name} STRATEGY file_copy")
        self.run("CREATE EXTENSION vector", database=name)
        return self.url(name, name)


def run_sql(url, sql, *values):
    import psycopg

    with psycopg.connect(url, autocommit=True, options="-c search_path=stillroom,public") as connection:
        cursor = connection.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else cursor.rowcount


@contextmanager
def running(*settings, key=None):
    """`key` is a private key with its certificate."""
    places = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    if not (initdb := next(filter(None, places), None)):
        pytest.skip("PostgreSQL is not installed, so neither the team store nor query_postgres is tested")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(initdb).resolve().parent, folder, *settings)
        for path in [server.folder / name for name in ("server.key", "server.crt") if key]:
            path.write_bytes(key)
            path.chmod(0o600)
            shutil.chown(path, server.folder.owner())
        server.start()
        try:
            yield server
        finally:
            server.crash()


@pytest.fixture(scope="session")
def postgres_server():
    with running() as server:
        yield server


@pytest.fixture(scope="session")
def postgres(postgres_server):
    """Its superuser's address."""
    return postgres_server.url()

"""A real PostgreSQL server on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.library import wait_until
from tests.support.peers import free_port


@pytest.fixture(scope="session")
def postgres():
    """Its address."""
    places = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    if not (initdb := next(filter(None, places), None)):
        pytest.skip("PostgreSQL is not installed")
    programs, port = Path(initdb).resolve().parent, str(free_port())
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder:
        if os.getuid() == 0:  # It refuses to run as root.
            shutil.chown(folder, "nobody")
            quietly |= {"user": "nobody", "cwd": folder}
        subprocess.run(
            [initdb, "-D", folder, "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync"], check=True, **quietly
        )
        with subprocess.Popen(
            [programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"], **quietly
        ) as server:
            try:
                wait_until(
                    lambda: (
                        not subprocess.call(
                            [programs / "pg_isready", "-h", "127.0.0.1", "-p", port, "-U", "tester"], **quietly
                        )
                    )
                )
                yield f"postgresql://tester:a-password@127.0.0.1:{port}/postgres"
            finally:
                server.send_signal(signal.SIGQUIT)

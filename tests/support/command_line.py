"""Run the command line as a script would."""

import json
import subprocess
import sys

import pytest


@pytest.fixture
def stillroom(environment):
    def run(*words, status=0, input="", **variables):
        given = environment | {name: str(value) for name, value in variables.items()}
        command = [sys.executable, "-m", "stillroom", *map(str, words)]
        done = subprocess.run(command, env=given, input=input, capture_output=True, encoding="utf-8")
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        done.rows = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in words else None
        return done

    return run

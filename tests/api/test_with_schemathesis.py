"""No request that the OpenAPI document suggests, valid or not, gets a server error."""

import os
import subprocess
import sys

from stillroom.api import guard
from tests.support.documents import LEASE

EXAMPLES = os.environ.get("STILLROOM_TEST_EXAMPLES")
NAMES_THAT_EXIST = """
[parameters]
"path.source" = "Documents"
"path.version" = "live"
"body.model" = "Assistant"
[[operations]]
include-path = "/v1/tools/{name}"
parameters = { "path.name" = "json_parser" }
[[operations]]
include-path-regex = "/v1/chains/.+"
parameters = { "path.name" = "job" }
"""


def test_schemathesis_finds_no_server_error(server, key, library, deploy, tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "MAX_PER_MINUTE", 10**6)
    library.put("lease.md", LEASE)
    deploy("actions: [{name: a, type: javascript, code: '1'}]")
    (tmp_path / "schemathesis.toml").write_text(NAMES_THAT_EXIST)
    effort = ["--max-examples", EXAMPLES] if EXAMPLES else ["--max-examples", "5", "--phases", "fuzzing"]
    options = ["--checks", "not_a_server_error", "--seed", "1", "-H", f"Authorization: Bearer {key}", *effort]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    print(done.stdout, done.stderr)
    assert (done.returncode, "Tested: 17" in done.stdout) == (0, True)

"""Native code does not go through Python's sockets, so only the system calls prove anything."""

import shutil
import subprocess
import sys

import pytest

from tests.support.calls import CALLS
from tests.support.errands import NOBODY

ALONE = ["unshare", "--map-root-user", "--net"]


@pytest.mark.model
def test_vault_mode_makes_no_internet_call_and_a_leak_would_be_seen(
    environment, small_model, checking_library, tmp_path
):
    if not (shutil.which("strace") and shutil.which("unshare")) or subprocess.call(
        [*ALONE, "strace", "-qq", "-enone", "true"]
    ):
        pytest.skip("needs strace, and leave to make a network namespace")
    plain = {name: value for name, value in environment.items() if not name.lower().endswith("_proxy")}

    plain["STILLROOM_MODELS"] = str(checking_library.workspace.folders.models)

    def traced(*words):
        calls = "trace=connect,sendto,sendmsg,sendmmsg,execve"
        tracer = ["strace", "-f", "--seccomp-bpf", "-e", calls, "-o", trace := tmp_path / "trace"]
        command = [*ALONE, *tracer, sys.executable, "-m", "tests.support.errands", small_model, tmp_path, *words]
        said = subprocess.run(
            command, env=plain | {"HF_ENDPOINT": NOBODY}, stdout=subprocess.PIPE, text=True, check=True
        )
        lines = trace.read_text().splitlines()
        # A name is looked up over the internet, or through a local service.
        outward = [line for line in lines if any(sign in line for sign in ("AF_INET", "nscd", "systemd/resolve"))]
        return said.stdout.splitlines(), outward, sum("stillroom.workers.child" in line for line in lines)

    tools = checking_library.workspace.toolbox.tools
    said, outward, children = traced()
    assert said == [
        "The boiler was serviced in March.",
        "answered",
        *(f"{name} {'denied' if 'network' in tools[name].effects else 'ok'}" for name in CALLS),
    ]
    assert (outward, children >= 4) == ([], True)
    said, outward, _ = traced("leak")
    assert (said, any("AF_INET" in line and "htons(9)" in line for line in outward)) == (["failed"], True)

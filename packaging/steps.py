"""Run the steps of the set-up in `.venv`, and say what they do on standard error."""

import hashlib
import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
FAILED = "That step failed, for the reason above. Run the same command again to go on from it."


def step(purpose: str, *command: str | Path) -> None:
    if said := _complaint(purpose, *command):
        sys.exit(f"{said}\n{FAILED}")


def pip(purpose: str, *arguments: str | Path) -> None:
    if said := try_pip(purpose, *arguments):
        sys.exit(f"{said}\n{FAILED}")


def try_pip(purpose: str, *arguments: str | Path) -> str:
    """What pip has said, if it has failed."""
    options = ("--quiet", "--disable-pip-version-check", "--constraint", CONSTRAINTS)
    return _complaint(purpose, PYTHON, "-m", "pip", "install", *options, *arguments)


def succeeds(*arguments: str) -> bool:
    return PYTHON.exists() and not subprocess.run([PYTHON, *arguments], capture_output=True).returncode


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line for line in lines if line.startswith(("flags", "Features"))), "") or platform.processor()


def digest(*files: Path, extra: str) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files) + os.fsencode(extra)).hexdigest()


def _complaint(purpose: str, *command: str | Path) -> str:
    print(f"{purpose}...", file=sys.stderr, flush=True)
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    return (done.stdout.strip() or f"It ended with status {done.returncode}.") if done.returncode else ""

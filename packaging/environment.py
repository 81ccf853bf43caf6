"""Set up `.venv` for a checkout. It needs only the standard library, and says what it does on standard error."""

import hashlib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import system_packages

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
_KEEP_STORES = "-fno-dse"


def prepare(*, tests: bool = False) -> None:
    """Do whatever has not been done since the project's requirements last changed."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Stillroom needs Python 3.11 or later, and this is {platform.python_version()}.")
    stamp = VENV / ("set-up-for-tests" if tests else "set-up")
    wanted = _digest(ROOT / "pyproject.toml", CONSTRAINTS, extra=f"{ROOT} {_processor()} {_KEEP_STORES}")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    system_packages.ensure(build=not _succeeds("-c", "import llama_cpp"))
    if not _succeeds("-m", "pip", "--version"):
        _step("Creating .venv", sys.executable, "-m", "venv", "--clear", VENV)
    _build_llama()
    _pip("Installing the packages", "--editable", f"{ROOT}[dev]" if tests else ROOT)
    for done in {stamp, VENV / "set-up"}:
        done.write_text(wanted)


def hand_over(*arguments: str) -> NoReturn:
    """Become the environment's Python, so that signals and the exit status pass straight through."""
    command = [str(PYTHON), "-P", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def set_compiler_flags() -> None:
    """Before version 14, GCC may drop the stores that set up AMX (its bug 114098), and a model crashes on a Xeon."""
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    if sys.platform != "linux" or not shutil.which(compiler[0]):
        return
    macros = subprocess.run([*compiler, "-dM", "-E", "-x", "c++", os.devnull], capture_output=True, text=True).stdout
    if re.search(r"__GNUC__ 1[1-3]\b", macros) and _KEEP_STORES not in (flags := os.environ.get("CXXFLAGS", "")):
        os.environ["CXXFLAGS"] = f"{flags} {_KEEP_STORES}".strip()


def _build_llama() -> None:
    set_compiler_flags()
    # The build is for this processor alone, so neither it nor pip's cached copy may be used on another.
    machine = _digest(extra=_processor() + os.environ.get("CMAKE_ARGS", "") + os.environ.get("CXXFLAGS", ""))[:16]
    stamp = VENV / "llama-built-for"
    pinned = next(line for line in CONSTRAINTS.read_text().split() if line.lower().startswith("llama"))
    if stamp.exists() and stamp.read_text() == f"{pinned} {machine}":
        return
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stillroom" / f"build-{machine}"
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 2))
    _pip(
        "Building llama.cpp for this processor. This happens once, and takes about 9 minutes on 2 cores",
        *("--no-deps", "--force-reinstall", "--cache-dir", cache, pinned),
    )
    stamp.write_text(f"{pinned} {machine}")


def _pip(purpose: str, *arguments: str | Path) -> None:
    options = ("--quiet", "--disable-pip-version-check", "--constraint", CONSTRAINTS)
    _step(purpose, PYTHON, "-m", "pip", "install", *options, *arguments)


def _step(purpose: str, *command: str | Path) -> None:
    print(f"{purpose}...", file=sys.stderr, flush=True)
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("That step failed, for the reason above. Run the same command again to go on from it.")


def _succeeds(*arguments: str) -> bool:
    return PYTHON.exists() and not subprocess.run([PYTHON, *arguments], capture_output=True).returncode


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line for line in lines if line.startswith(("flags", "Features"))), "") or platform.processor()


def _digest(*files: Path, extra: str) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files) + os.fsencode(extra)).hexdigest()

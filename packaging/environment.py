"""Set up `.venv` for a checkout. It needs only the standard library."""

import os
import platform
import re
import subprocess
import sys
from typing import NoReturn

import llama
import system_packages
from steps import CONSTRAINTS, FAILED, PYTHON, ROOT, VENV, digest, pip, processor, step, succeeds, try_pip

_ONLY_AS_SOURCE = "quotequail"
"""These are plain Python, and have no wheel anywhere."""
_HAVE_WHEELS = (
    "Stillroom's packages are built for Python 3.11 to 3.14, on Windows for x86-64, on macOS 14 or later for Apple"
    " silicon, and on Linux with glibc 2.34 or later (2.39 on ARM).\n"
    "Install such a Python, delete .venv, and start again with that Python. On Windows for ARM, take the one for"
    " x86-64. On a Mac with Apple silicon, take the one for arm64. An older Mac or Linux needs a newer system."
)


def prepare(*, tests: bool = False) -> None:
    """Do whatever has not been done since the project's requirements last changed."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Stillroom needs Python 3.11 or later, and this is {platform.python_version()}.")
    stamp = VENV / ("set-up-for-tests" if tests else "set-up")
    wanted = digest(ROOT / "pyproject.toml", CONSTRAINTS, extra=f"{ROOT} {processor()} {llama.KEEP_STORES}")
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    system_packages.ensure_libraries()
    if not succeeds("-m", "pip", "--version"):
        system_packages.ensure_venv()
        step("Creating .venv", sys.executable, "-m", "venv", "--clear", VENV)
    install_wheels()
    llama.install()
    pip("Installing Stillroom", "--editable", f"{ROOT}[dev]" if tests else ROOT)
    for done in {stamp, VENV / "set-up"}:
        done.write_text(wanted)


def install_wheels() -> None:
    """All but llama.cpp. They come first, so that nobody waits for a build only to learn that another is missing."""
    import tomllib

    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    others = [each for each in needed if not each.startswith("llama")]
    if said := try_pip("Installing the packages", "--only-binary", ":all:", "--no-binary", _ONLY_AS_SOURCE, *others):
        lacking = re.search(r"(?:No matching distribution found for|Cannot install) ([\w.-]+)", said)
        if not lacking or re.search("Retrying|Could not fetch|HTTP error", said):
            sys.exit(f"{said}\n{FAILED}")
        here = f"Python {platform.python_version()} on {platform.platform()}"
        sys.exit(f"{said}\n\n{lacking[1]}, or a package that it needs, has no wheel for {here}.\n{_HAVE_WHEELS}")


def hand_over(*arguments: str) -> NoReturn:
    """Become the environment's Python, so that signals and the exit status pass straight through."""
    command = [str(PYTHON), "-P", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)

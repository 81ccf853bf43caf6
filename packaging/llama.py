"""Install llama.cpp: the wheel of llama-cpp-python's maintainer where compiling is a burden, and otherwise a build."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import system_packages
from steps import CONSTRAINTS, VENV, digest, pip, processor, succeeds, try_pip

KEEP_STORES = "-fno-dse"
_WHEELS = "https://abetlen.github.io/llama-cpp-python/whl"


def install() -> None:
    set_compiler_flags()
    # A build is for this processor alone, so neither it nor pip's cached copy may be used on another.
    machine = digest(extra=processor() + os.environ.get("CMAKE_ARGS", "") + os.environ.get("CXXFLAGS", ""))[:16]
    stamp = VENV / "llama-built-for"
    pinned = next(line for line in CONSTRAINTS.read_text().split() if line.lower().startswith("llama"))
    if stamp.exists() and stamp.read_text() == f"{pinned} {machine}":
        return
    if not (_prefers_a_wheel() and _install_wheel(pinned)):
        _build(pinned, machine)
    stamp.write_text(f"{pinned} {machine}")


def set_compiler_flags() -> None:
    """Before version 14, GCC may drop the stores that set up AMX (its bug 114098), and a model crashes on a Xeon."""
    if platform.system() != "Linux" or not (compiler := _compiler()):
        return
    macros = subprocess.run([*compiler, "-dM", "-E", "-x", "c++", os.devnull], capture_output=True, text=True).stdout
    if re.search(r"__GNUC__ 1[1-3]\b", macros) and KEEP_STORES not in (flags := os.environ.get("CXXFLAGS", "")):
        os.environ["CXXFLAGS"] = f"{flags} {KEEP_STORES}".strip()


def _compiler() -> list[str]:
    command = shlex.split(os.environ.get("CXX") or "c++")
    return command if shutil.which(command[0]) else []


def _prefers_a_wheel() -> bool:
    """A build uses all that the processor can do. Whoever sets CMAKE_ARGS wants one, such as for a GPU."""
    return not os.environ.get("CMAKE_ARGS") and (platform.system() != "Linux" or not _compiler())


def _install_wheel(pinned: str) -> bool:
    """False if there is none for this Python and system, or it does not load here."""
    index = (
        os.environ.get("STILLROOM_LLAMA_WHEELS") or f"{_WHEELS}/{'metal' if platform.system() == 'Darwin' else 'cpu'}"
    )
    # That index is asked for this one package, and never for what it depends on.
    only_this = ("--no-deps", "--force-reinstall", "--only-binary", ":all:", "--no-index")
    if not try_pip("Getting llama.cpp, ready built", *only_this, "--find-links", f"{index}/llama-cpp-python/", pinned):
        pip("Installing what it needs", pinned)
        if succeeds("-c", "import llama_cpp"):
            return True
    print(f"{index} gave no {pinned} that works on this computer.", file=sys.stderr)
    return False


def _build(pinned: str, machine: str) -> None:
    if platform.system() == "Windows" and not _allows_long_paths():
        sys.exit(
            "Building llama.cpp needs paths of more than 260 characters. To allow them, run this as an administrator,"
            " and then start again:\n"
            r"  reg add HKLM\SYSTEM\CurrentControlSet\Control\FileSystem /v LongPathsEnabled /t REG_DWORD /d 1 /f"
        )
    if platform.system() != "Linux" or not _compiler():
        system_packages.ensure_compiler()
        set_compiler_flags()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stillroom" / f"build-{machine}"
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 2))
    pip(
        "Building llama.cpp for this processor. This happens once, and takes about 9 minutes on 2 cores",
        *("--no-deps", "--force-reinstall", "--cache-dir", cache, pinned),
    )


def _allows_long_paths() -> bool:
    if sys.platform == "win32":
        import ctypes

        (asking := ctypes.WinDLL("ntdll").RtlAreLongPathsEnabled).restype = ctypes.c_ubyte
        return bool(asking())
    return False

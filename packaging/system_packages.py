"""What pip cannot install: a compiler, and the libraries that Qt needs on Linux."""

import ctypes
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys

# Each library's package in Debian and Ubuntu. Fedora's dnf finds a package by the library's name.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def ensure_libraries() -> None:
    """The command line works without them."""
    if platform.system() == "Linux" and (missing := [name for name in QT_LIBRARIES if not _loads(name)]):
        _install("The window", [QT_LIBRARIES[name] for name in missing], [f"{name}()(64bit)" for name in missing])


def ensure_venv() -> None:
    """Debian leaves it out of Python."""
    is_missing = importlib.util.find_spec("ensurepip") is None
    if is_missing and not _install("The set-up", [f"python3.{sys.version_info.minor}-venv"], ["python3-pip"]):
        sys.exit(1)


def ensure_compiler() -> None:
    if platform.system() != "Linux":
        tools = "`xcode-select --install`" if platform.system() == "Darwin" else "Visual Studio's C++ Build Tools"
        print(f"Building llama.cpp needs a C++ compiler. If the build fails, get one with {tools}.", file=sys.stderr)
    elif not _install("Building llama.cpp", ["build-essential"], ["gcc-c++"]):
        sys.exit(1)


def _install(needing: str, for_apt: list[str], for_dnf: list[str]) -> bool:
    """Install them when root, and otherwise name them."""
    if shutil.which("apt-get"):
        commands = [["apt-get", "update"], ["apt-get", "install", "-y", *for_apt]]
    elif shutil.which("dnf"):
        commands = [["dnf", "install", "-y", *for_dnf]]
    else:
        print(f"{needing} needs these, by their names in Debian: {' '.join(for_apt)}", file=sys.stderr)
        return False
    if os.geteuid() == 0 and all(map(_run, commands)):
        return True
    line = " && ".join(f"sudo {shlex.join(command)}" for command in commands)
    print(f"{needing} needs system packages. Install them with:\n  {line}", file=sys.stderr)
    return False


def _run(command: list[str]) -> bool:
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return not subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True

"""What pip cannot install: a compiler, and the libraries that Qt needs on Linux."""

import ctypes
import importlib.util
import os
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


def ensure(*, build: bool) -> None:
    """Install what is missing when root, and otherwise name it. Only a missing build tool stops the set-up."""
    if sys.platform == "linux":
        _ensure_linux(build=build)
    elif build:
        tools = "`xcode-select --install`" if sys.platform == "darwin" else "Visual Studio's C++ Build Tools"
        print(f"Building llama.cpp needs a C++ compiler. If the build fails, get one with {tools}.", file=sys.stderr)


def _ensure_linux(*, build: bool) -> None:
    apt = bool(shutil.which("apt-get"))
    tools = []
    if build and not (shutil.which("c++") or os.environ.get("CXX")):
        tools.append("build-essential" if apt else "gcc-c++")
    if build and importlib.util.find_spec("ensurepip") is None:
        tools.append(f"python3.{sys.version_info.minor}-venv")
    libraries = [name for name in QT_LIBRARIES if not _loads(name)]
    if not (tools or libraries):
        return
    if apt:
        commands = [
            ["apt-get", "update"],
            ["apt-get", "install", "-y", *tools, *map(QT_LIBRARIES.__getitem__, libraries)],
        ]
    elif shutil.which("dnf"):
        commands = [["dnf", "install", "-y", *tools, *(f"{name}()(64bit)" for name in libraries)]]
    else:
        print(f"Install these with your package manager: {' '.join(tools + libraries)}", file=sys.stderr)
        return
    if os.geteuid() == 0 and all(map(_run, commands)):
        return
    line = " && ".join(f"sudo {shlex.join(command)}" for command in commands)
    print(
        f"{'The set-up' if tools else 'The window'} needs system packages. Install them with:\n  {line}",
        file=sys.stderr,
    )
    if tools:
        sys.exit(1)


def _run(command: list[str]) -> bool:
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return not subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True

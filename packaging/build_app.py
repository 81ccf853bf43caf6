"""Build the self-contained app for this system, in dist/. It needs micromamba and a C++ compiler.

The app is a whole Python with the packages installed in it, so its child processes start as they do in a checkout.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import app_wrappers
from llama import set_compiler_flags
from steps import CONSTRAINTS, ROOT

DIST = ROOT / "dist"
_ANY_PROCESSOR = "-DGGML_NATIVE=OFF -DGGML_OPENMP=OFF"
_EVERY_X86 = " -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON"
_WHERE = "import sysconfig; print(sysconfig.get_path('purelib'))"


def build() -> Path:
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    shutil.rmtree(work := DIST / "app", ignore_errors=True)
    home = work / "python"
    _run(*"micromamba create --yes --quiet --always-copy -c conda-forge python=3.11 pip -p".split(), home)
    python = home / ("python.exe" if os.name == "nt" else "bin/python3")
    _install(python)
    packages = Path(subprocess.check_output([python, "-I", "-c", _WHERE], text=True).strip())
    for variant in packages.glob("bin/*ggml-cpu-*"):
        variant.replace(packages / "llama_cpp" / "lib" / variant.name)
    _keep_licences(home)
    _tidy(home, packages)
    _compile(python, packages.parent, work)
    shutil.copy(ROOT / "LICENSE", work)
    wrap = {"linux": app_wrappers.linux, "darwin": app_wrappers.macos, "win32": app_wrappers.windows}[sys.platform]
    return wrap(work, python, packages, f"Stillroom-{version}-{platform.machine().lower()}")


def _install(python: Path) -> None:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    os.environ["CMAKE_ARGS"] = _ANY_PROCESSOR + _EVERY_X86 * is_x86
    set_compiler_flags()
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 2))
    # A cache of its own, as pip's usual one may hold a llama.cpp that was built for this processor alone.
    options = (
        "--quiet",
        "--no-compile",
        "--no-warn-script-location",
        "--cache-dir",
        DIST / "cache",
        "--constraint",
        CONSTRAINTS,
    )
    _run(python, "-I", "-m", "pip", "install", *options, "--no-binary", "llama-cpp-python", f"{ROOT}[postgres,outlook]")


def _keep_licences(home: Path) -> None:
    """For About."""
    parts = []
    for record in (json.loads(file.read_bytes()) for file in (home / "conda-meta").glob("*.json")):
        files = (
            file for file in Path(record["extracted_package_dir"], "info", "licenses").rglob("*") if file.is_file()
        )
        text = "\n\n".join(file.read_text(encoding="utf-8", errors="replace") for file in files)
        parts.append({"name": record["name"], "version": record["version"], "licence": record["license"], "text": text})
    (home / "licences.json").write_text(json.dumps(parts), encoding="utf-8")


def _tidy(home: Path, packages: Path) -> None:
    for spare in (home / "conda-meta", home / "include", packages / "bin", packages / "lib", packages / "include"):
        shutil.rmtree(spare, ignore_errors=True)
    for record in packages.glob("*.dist-info/direct_url.json"):  # It names a folder of this machine.
        record.unlink()


def _compile(python: Path, library: Path, work: Path) -> None:
    """The app's folder may be read-only, and an archive changes the files' times. Not every file there compiles."""
    options = "-I -m compileall -qq -f -j0 --invalidation-mode=unchecked-hash".split()
    subprocess.run([python, *options, "-s", work, library], capture_output=True)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)


if __name__ == "__main__":
    print(build())

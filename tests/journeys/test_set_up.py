"""The set-up of a clone, with the real pip, against an index on loopback. The system's name is simulated."""

import importlib.util
import io
import os
import shutil
import subprocess
import tarfile
import venv
import zipfile

import pytest

from stillroom.core.paths import RESOURCES
from tests.support.server import LoopbackServer

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The paths are those of POSIX")
BACKEND = """
import os, shutil
def build_wheel(folder, *_, **__):
    shutil.copy("built.zip", os.path.join(folder, name := "llama_cpp_python-1.0-py3-none-any.whl"))
    return name
"""


def wheel(name, module, code):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(f"{module}.py", code)
        archive.writestr(f"{name}-1.0.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        archive.writestr(f"{name}-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{name}-1.0.dist-info/RECORD", "")
    return data.getvalue()


def source():
    """Its build gives a module that says so."""
    files = {"pyproject.toml": b'[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'}
    files |= {"backend.py": BACKEND.encode(), "built.zip": wheel("llama_cpp_python", "llama_cpp", "WAY = 'built'")}
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            (entry := tarfile.TarInfo(f"llama_cpp_python-1.0/{name}")).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


class Index(LoopbackServer):
    """The usual index under /usual, and the maintainer's under /maintainer."""

    def __init__(self):
        super().__init__()
        self.files = {"/usual/llama-cpp-python/llama_cpp_python-1.0.tar.gz": source()}

    def publish(self, tag="py3-none-any", code="WAY = 'prebuilt'"):
        name = f"/maintainer/llama-cpp-python/llama_cpp_python-1.0-{tag}.whl"
        self.files[name] = wheel("llama_cpp_python", "llama_cpp", code)

    def respond(self, request):
        if request.path in self.files:
            return request.reply(200, self.files[request.path])
        links = "".join(f'<a href="{each}">a</a>' for each in self.files if each.startswith(request.path))
        return request.reply(200 if links else 404, f"<!DOCTYPE html>{links}".encode(), {"Content-Type": "text/html"})


@pytest.fixture
def index():
    with Index() as server:
        yield server


@pytest.fixture
def run(index, tmp_path):
    """Run code in a clone that needs llama.cpp and one more package, and has an empty environment."""
    shutil.copytree(RESOURCES.parent / "packaging", tmp_path / "packaging")
    (tmp_path / "packaging/constraints.txt").write_text("llama-cpp-python==1.0\nruntime==1.0")
    (tmp_path / "pyproject.toml").write_text('[project]\ndependencies = ["llama-cpp-python", "runtime"]')
    venv.create(tmp_path / ".venv", symlinks=True)
    (packages,) = tmp_path.glob(".venv/lib/*/site-packages")
    (packages / "pip").symlink_to(importlib.util.find_spec("pip").submodule_search_locations[0])
    given = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "CMAKE_", "PYTHONPATH"))}
    given |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": f"{index.url}/usual", "XDG_CACHE_HOME": str(tmp_path)}
    given |= {"STILLROOM_LLAMA_WHEELS": f"{index.url}/maintainer"}

    def run(system, code="llama.install(); import llama_cpp; print(llama_cpp.WAY)", **variables):
        start = f"import platform; platform.system = lambda: {system!r}; import environment, llama"
        command = [tmp_path / ".venv/bin/python", "-c", f"{start}; {code}"]
        return subprocess.run(
            command, cwd=tmp_path / "packaging", env=given | variables, capture_output=True, text=True
        )

    return run


@pytest.mark.parametrize(
    ("system", "variables", "way"),
    [
        ("Windows", {}, "prebuilt"),
        ("Linux", {"CXX": "no-such-compiler"}, "prebuilt"),
        ("Linux", {"CXX": "true"}, "built"),
        ("Darwin", {"CMAKE_ARGS": "-DGGML_VULKAN=on"}, "built"),
    ],
)
def test_the_maintainers_wheel_is_taken_where_a_build_is_a_burden(run, index, system, variables, way):
    index.publish()
    done = run(system, **variables)
    assert done.stdout.strip() == way, done.stderr


def test_a_wheel_that_does_not_load_is_replaced_by_a_build(run, index):
    index.publish(code="raise OSError")
    done = run("Darwin")
    assert done.stdout.strip() == "built", done.stderr


def test_without_a_wheel_windows_is_told_to_allow_long_paths(run, index):
    index.publish("cp27-none-any")
    assert "LongPathsEnabled" in run("Windows").stderr


def test_a_package_without_a_wheel_for_this_system_is_named_before_any_build(run, index):
    index.files["/usual/runtime/runtime-1.0-cp27-none-any.whl"] = wheel("runtime", "runtime", "")
    done = run("Darwin", "environment.prepare()")
    assert "runtime, or a package that it needs, has no wheel for Python 3." in done.stderr
    assert "Install such a Python" in done.stderr
    assert not any("llama" in each.path for each in index.requests)

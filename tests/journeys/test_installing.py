"""Each way to install does the main job and a review, far from the checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

import pytest

from stillroom.core.paths import RESOURCES
from tests.support.documents import pdf
from tests.support.library import wait_until

pytestmark = [pytest.mark.model, pytest.mark.skipif(os.name == "nt", reason="The paths are those of POSIX")]
CHECKOUT = RESOURCES.parent


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def do_the_main_job(command, environment, folder, model):
    def run(*words):
        done = subprocess.run([command, *words, "--json"], env=environment, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr + done.stdout
        return [json.loads(line) for line in done.stdout.splitlines()]

    del environment["PYTHONPATH"]
    (folder / "agreement.pdf").write_bytes(pdf())
    with subprocess.Popen([command, "agreement.pdf"], env=environment, cwd=folder) as window:
        try:
            wait_until(lambda: window.poll() is not None or [row["ready"] for row in run("source", "list")] == [1])
        finally:
            window.terminate()
    assert window.returncode == 0
    question = "How many days of written notice are needed to terminate the agreement?"
    (answer,) = run("ask", question, "--model", str(model))
    assert ("120" in answer["answer"], answer["citations"][0]["page"]) == (True, 3)
    review = ("Notice", "--source", "Documents", "--model", model, "--column", f"text:{question}")
    subprocess.run([command, "review", "create", *review], env=environment, cwd=folder, check=True)
    (cell,) = run("review", "show", "Notice")
    assert "120" in cell["quote"]
    assert [row for row in run("doctor") if row["status"] == "failed"] == []


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_pip_installs_it_with_all_resources(way, environment, tmp_path, small_model):
    """The dependencies are borrowed, since llama.cpp takes minutes to build."""
    if way == "git":
        if not (shutil.which("git") and (CHECKOUT / ".git").exists()):
            pytest.skip("This is no git repository")
        wanted = f"git+{CHECKOUT.as_uri()}"
    else:
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, CHECKOUT], check=True)
        (wanted,) = tmp_path.glob("*.whl")
    venv.create(home := tmp_path / "venv", symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    subprocess.run([*pip, "install", "-q", "--no-deps", wanted], check=True)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    assert way == "git" or files_in(packages / "stillroom/resources") == files_in(RESOURCES)
    do_the_main_job(home / "bin/stillroom", environment, tmp_path, small_model)


@pytest.mark.timeout(600)
def test_the_linux_app_runs_with_no_python_on_the_path(environment, tmp_path, small_model):
    if not (archive := os.environ.get("STILLROOM_TEST_APP")):
        pytest.skip("STILLROOM_TEST_APP does not name an archive from packaging/build_app.py")
    with tarfile.open(archive) as packed:
        packed.extractall(place := tmp_path / "my apps", filter="tar")
    (tools := tmp_path / "bin").mkdir()
    for name in ("dirname", "readlink", "mkdir", "ln", "cp", "cat"):
        (tools / name).symlink_to(shutil.which(name))
    environment |= {"PATH": str(tools), "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "data")}
    subprocess.run([place / "Stillroom/install.sh"], env=environment, check=True)
    command = Path((tmp_path / "data/applications/stillroom.desktop").read_text().split('"')[1])
    do_the_main_job(command, environment, tmp_path, small_model)

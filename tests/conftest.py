"""Fixtures that every test may use. No test touches the user's library or keyring."""

import contextlib
import dataclasses
import os
import shutil
import threading
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each of several hundred child processes compiles its modules.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ["NO_PROXY"] = ",".join(filter(None, [os.environ.get("NO_PROXY"), "127.0.0.1"]))
os.environ["QT_QPA_PLATFORM"] = os.environ.get("STILLROOM_TEST_PLATFORM", "offscreen")

import hypothesis
import pytest

from stillroom.agent.actions.tool_shortlist import Likeness
from stillroom.core.paths import Folders
from stillroom.core.principal import Role
from stillroom.encoders.catalogue import ENGLISH
from stillroom.encoders.files import OnnxFiles
from stillroom.llm.catalogue import read_catalogue
from stillroom.llm.install import install
from stillroom.network.gate import Network
from stillroom.network.hub import Hub
from stillroom.network.services import brave, cohere, duckduckgo, serper, tavily, wikipedia
from stillroom.storage import sealing
from stillroom.storage.unlocking import Credentials
from stillroom.workers.worker import Worker
from stillroom.workspace import Workspace
from tests.support.hub import LoopbackHub
from tests.support.library import FIRST_PASSWORD, Library, password_of
from tests.support.search_services import LoopbackServices

pytest_plugins = [
    "tests.support.command_line",
    "tests.support.damage",
    "tests.support.window",
    "tests.support.peers",
    "tests.support.postgres",
    "tests.support.chains",
    "tests.support.team",
    "tests.support.model_server",
]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
hypothesis.settings.load_profile("seeded")

# The costs are stored with each password. The command line's tests use the real ones.
sealing.COST.update(iterations=1, lanes=1, memory_cost=8)

INSTALLED_MODELS = Folders.from_environment().models


@pytest.fixture(scope="session")
def models_folder(tmp_path_factory):
    """Holds the real embedder and no chat model."""
    list(OnnxFiles(ENGLISH, INSTALLED_MODELS, Hub(Network())).install(threading.Event()))
    folder = tmp_path_factory.mktemp("models")
    shutil.copytree(INSTALLED_MODELS / ENGLISH.id, folder / ENGLISH.id)
    return folder


class SharedWorker(Worker):
    def close(self):
        """It outlives each workspace."""


@pytest.fixture(scope="session", autouse=True)
def shared_workers(models_folder):
    """The real embedder and reader, each in one process for all tests. Starting them would take half of the time."""
    started = {}

    def worker(*arguments):
        if not any(isinstance(each, Path) and each.is_relative_to(models_folder) for each in arguments):
            return Worker(*arguments)
        return started.setdefault(arguments, SharedWorker(*arguments))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("stillroom.encoders.embedder.Worker", worker)
        patch.setattr("stillroom.knowledge.ingest.index_worker.Worker", worker)
        yield started
    for each in started.values():
        Worker.close(each)


@pytest.fixture(scope="session", autouse=True)
def examples_are_embedded_once():
    vectors, plain = {}, Likeness.__init__

    def sharing(self, embedder):
        plain(self, embedder)
        self._vectors = vectors

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Likeness, "__init__", sharing)
        yield


@pytest.fixture(scope="session")
def small_model():
    """The path of smollm2-360m, which is installed as a user's would be."""
    listing = next(listing for listing in read_catalogue() if listing.id == "smollm2-360m")
    path = INSTALLED_MODELS / f"{listing.id}.gguf"
    if not path.exists():
        list(install(Hub(Network()), listing, path, threading.Event()))
    return path


@pytest.fixture(scope="session")
def empty_hub(models_folder):
    with LoopbackHub() as server:
        yield server


@pytest.fixture(autouse=True)
def no_downloads(request, monkeypatch):
    """A test that needs no model gets none, not even the claim checker, which a check would fetch."""
    if not {"model", "transformers"} & {marker.name for marker in request.node.iter_markers()}:
        monkeypatch.setenv("HF_ENDPOINT", request.getfixturevalue("empty_hub").url)


@pytest.fixture
def folders(tmp_path, models_folder):
    return Folders(home=tmp_path / "home", models=models_folder, keys=tmp_path / "keys")


@pytest.fixture
def environment(folders):
    """For another process that is to open the same library, and may import the tests' helpers."""
    places = {"STILLROOM_HOME": folders.home, "STILLROOM_MODELS": folders.models, "STILLROOM_KEYS": folders.keys}
    return os.environ | {name: str(path) for name, path in (places | {"PYTHONPATH": Path(__file__).parents[1]}).items()}


@pytest.fixture
def bare_folders(folders, tmp_path):
    """With no models at all."""
    return dataclasses.replace(folders, models=tmp_path / "models")


@pytest.fixture
def workspace(folders):
    with Workspace(folders) as opened:
        yield opened


@pytest.fixture
def owner(workspace):
    return workspace.user


@pytest.fixture
def library(workspace, tmp_path):
    return Library(workspace, tmp_path / "files")


@pytest.fixture
def join(library, tmp_path):
    """Add a user, and give them a `Library` of their own, signed in."""
    with contextlib.ExitStack() as opened:

        def join(name, role=Role.MEMBER, organisation=None):
            library.colleague(name, role, organisation)
            given = Credentials(name, FIRST_PASSWORD, new_password=password_of(name))
            return Library(opened.enter_context(Workspace(library.workspace.folders, given)), tmp_path / name)

        yield join


@pytest.fixture
def full_library(folders, tmp_path):
    """With the machine's own models folder, so that a further encoder is downloaded only once."""
    with Workspace(dataclasses.replace(folders, models=INSTALLED_MODELS)) as opened:
        yield Library(opened, tmp_path / "files")


@pytest.fixture
def checking_library(full_library):
    list(full_library.workspace.checker.entailment.install(threading.Event()))
    return full_library


@pytest.fixture
def hub(monkeypatch, models_folder):
    with LoopbackHub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setattr("stillroom.network.hub.RETRY_SECONDS", (0, 0))
        yield server


@pytest.fixture
def web(workspace, owner):
    """Its host is allowed, although it is private. It is also every search service, and Cohere."""
    with LoopbackServices() as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(duckduckgo, "SEARCH_URL", f"{server.url}/search")
        patch.setattr(cohere, "RERANK_URL", f"{server.url}/rerank")
        patch.setattr(wikipedia, "URL", f"{server.url}/wikipedia/{{language}}")
        for name, service in {"tavily": tavily, "brave": brave, "serper": serper}.items():
            patch.setattr(service, "URL", f"{server.url}/{name}")
        workspace.switches.set_private_hosts(owner, ["127.0.0.1"])
        yield server
        server.release.set()


@pytest.fixture(scope="session")
def test_data():
    if not (folder := os.environ.get("STILLROOM_TEST_DATA")):
        pytest.skip("STILLROOM_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def no_leaked_threads(shared_workers):
    yield
    shared = {each._child._thread for each in shared_workers.values() if each._child}
    ours = [thread for thread in set(threading.enumerate()) - shared if thread.name.startswith("stillroom-")]
    for thread in ours:
        thread.join(2)
    assert [thread.name for thread in ours if thread.is_alive()] == []

"""The catalogue, downloads, and the user's own files."""

import shutil
import threading

import pytest

from stillroom.core.errors import Cancelled, InvalidInput, NotFound, StillroomError
from stillroom.llm.catalogue import read_catalogue, recommend
from stillroom.llm.models import ModelUnavailable
from stillroom.llm.speed import Speed
from stillroom.network.gate import NetworkError
from stillroom.workspace import Workspace

ID, FILE = "granite-4.1-3b", "granite-4.1-3b-Q4_K_M.gguf"
WEIGHTS = b"GGUF" + bytes(range(256)) * 16_384


@pytest.fixture
def folders(hub, tmp_path, folders):
    hub.publish(FILE, WEIGHTS)
    return type(folders)(folders.home, tmp_path / "models", folders.keys)


@pytest.fixture
def pull(workspace, owner):
    return lambda id=ID, stop=None: list(workspace.models.pull(owner, id, stop))


SLOW, LAPTOP, WITH_A_GPU = Speed(20, 8), Speed(80, 20), Speed(5000, 200)


@pytest.mark.parametrize(
    ("gigabytes", "speed", "id"),
    [
        (1, WITH_A_GPU, "smollm2-360m"),
        (7.6, WITH_A_GPU, "smollm3-3b"),
        (15.4, None, "qwen3.5-4b"),
        (32, WITH_A_GPU, "qwen3.5-9b"),
        (32, LAPTOP, "gemma-4-e4b"),
        (32, SLOW, "smollm2-1.7b"),
    ],
)
def test_the_recommendation_follows_the_memory_and_the_speed(gigabytes, speed, id):
    assert recommend(read_catalogue(), int(gigabytes * 2**30), speed).id == id


def test_each_model_has_its_wait_on_this_computer_and_its_size_with_the_projector(stillroom, folders):
    models = {row["id"]: row for row in stillroom("model", "list", "--json").rows}
    assert 0 < models["smollm2-1.7b"]["seconds"] < models["qwen3.5-9b"]["seconds"]
    assert models["smollm3-3b"]["seconds"] < models["smollm3-3b"]["seconds_with_thinking"]
    assert models["qwen3.5-4b"]["size"] == 3_410_000_000
    assert [path.name for path in folders.models.iterdir()] == ["speed.json"]


def test_a_second_download_of_a_model_waits_for_the_first_and_can_be_cancelled(workspace, owner, hub):
    stop = threading.Event()
    first, second, cancelled = (workspace.models.pull(owner, ID, each) for each in (None, None, stop))
    next(first)
    assert next(second).activity == next(cancelled).activity == "Waiting for another download of Granite 4.1 3B"
    stop.set()
    with pytest.raises(Cancelled):
        next(cancelled)
    list(first)
    assert (list(second), hub.ranges) == ([], [None])
    assert workspace.models.current(owner).path.read_bytes() == WEIGHTS


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_download_cut_in_half_is_not_offered_resumes_and_is_checked(workspace, owner, hub, pull, honours_ranges):
    """Scenario 25."""
    hub.cut_at, hub.honours_ranges = len(WEIGHTS) // 2, honours_ranges
    with pytest.raises(NetworkError):
        pull()
    assert workspace.models.find(owner, ID).path is workspace.models.current(owner) is None

    hub.cut_at = None
    steps = pull()
    assert hub.ranges == [None, *[f"bytes={len(WEIGHTS) // 2}-"] * 3]
    assert (steps[0].done, steps[-1].activity) == (len(WEIGHTS) // 2, "Checking Granite 4.1 3B")
    assert workspace.models.current(owner).path.read_bytes() == WEIGHTS


def test_a_download_goes_on_by_itself_as_long_as_each_try_gets_further(workspace, owner, hub, pull):
    hub.most_at_once = len(WEIGHTS) // 6 + 1
    assert any("Trying again" in step.activity for step in pull())
    assert len(hub.ranges) == 6
    assert workspace.models.current(owner).path.read_bytes() == WEIGHTS


def test_a_resumed_download_with_a_wrong_first_half_is_discarded(workspace, owner, hub, pull, folders):
    folders.models.mkdir()
    (folders.models / f"{ID}.gguf.part").write_bytes(b"wrong")
    with pytest.raises(StillroomError, match="did not match its hash"):
        pull()
    assert workspace.models.current(owner) is None
    pull()
    assert workspace.models.current(owner).id == ID


def test_a_cancelled_download_keeps_what_it_has(workspace, owner, folders):
    stop = threading.Event()
    steps = workspace.models.pull(owner, ID, stop)
    next(step for step in steps if step.done)
    stop.set()
    with pytest.raises(Cancelled):
        list(steps)
    assert 0 < (folders.models / f"{ID}.gguf.part").stat().st_size < len(WEIGHTS)


def test_a_model_that_cannot_be_had_offers_the_next_that_can(pull):
    with pytest.raises(ModelUnavailable, match=r"Qwen3\.5 9B cannot be downloaded") as raised:
        pull("qwen3.5-9b")
    assert raised.value.alternative.id == ID


def test_the_publishers_gguf_is_preferred_to_converting(workspace, owner, hub, pull):
    hub.publish("smollm2-360m-instruct-q8_0.gguf", WEIGHTS)
    pull("smollm2-360m")
    assert workspace.models.current(owner).id == "smollm2-360m"


def test_the_choice_outlasts_a_restart_and_yields_when_its_file_goes(workspace, owner, folders, pull):
    pull()
    (own := folders.models / "smollm2-360m.gguf").write_bytes(WEIGHTS)
    workspace.models.use(owner, "smollm2-360m")
    with Workspace(folders) as again:
        assert again.models.current(owner).path == own
        own.unlink()
        assert again.models.current(owner).id == ID


def test_a_projector_comes_and_goes_with_its_model(workspace, owner, hub, pull, folders):
    hub.publish("Qwen3.5-4B-Q4_K_M.gguf", WEIGHTS)
    hub.publish("mmproj-F16.gguf", WEIGHTS)
    pull("qwen3.5-4b")
    assert [model.id for model in workspace.models.all(owner) if model.path] == ["qwen3.5-4b"]
    assert workspace.models.open(owner).sees
    workspace.models.delete(owner, "qwen3.5-4b")
    assert (workspace.models.current(owner), list(folders.models.glob("*.gguf"))) == (None, [])


def test_a_file_that_was_not_downloaded_is_never_deleted(workspace, owner, folders):
    folders.models.mkdir()
    (own := folders.models / "mine.gguf").write_bytes(WEIGHTS)
    with pytest.raises(InvalidInput, match="yourself"):
        workspace.models.delete(owner, "mine")
    assert own.exists()


def test_what_is_not_a_model_is_refused(workspace, owner, tmp_path):
    (text := tmp_path / "notes.gguf").write_text("hello")
    with pytest.raises(InvalidInput, match="not a GGUF"):
        workspace.models.add(owner, text)
    with pytest.raises(NotFound, match="smollm2-360m"):
        workspace.models.use(owner, "gpt")
    with pytest.raises(NotFound, match="not installed"):
        workspace.models.use(owner, ID)


@pytest.mark.model
def test_an_own_gguf_is_added_unless_it_is_cut_short(small_model, workspace, owner, tmp_path, models_folder):
    with small_model.open("rb") as whole:
        (cut := tmp_path / "cut.gguf").write_bytes(whole.read(20_000_000))
    with pytest.raises(StillroomError, match="incomplete or damaged"):
        workspace.models.add(owner, cut)
    with pytest.raises(StillroomError, match="search model, which is not installed"):
        workspace.models.add(owner, small_model)
    shutil.copytree(models_folder, workspace.folders.models, dirs_exist_ok=True)
    assert workspace.models.add(owner, small_model).path == workspace.models.current(owner).path == small_model
    workspace.models.delete(owner, "smollm2-360m")
    assert (workspace.models.current(owner), small_model.exists()) == (None, True)

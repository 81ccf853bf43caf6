"""Find out what a user's own GGUF can do, from its metadata and a short trial."""

import io
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.llm.local import LocalModel
from stillroom.llm.model import ChatModel, Message
from stillroom.llm.options import ModelOptions
from stillroom.workers.worker import Worker

_OPTIONS = ModelOptions(context=2048)

ToolTrial = Callable[[ChatModel, threading.Event], bool]


@dataclass(frozen=True)
class Abilities:
    badges: tuple[str, ...]
    projector: Path | None


def is_projector(path: Path) -> bool:
    return "mmproj" in path.name.lower()


def try_out(path: Path, picks_tools: ToolTrial, stop: threading.Event) -> Abilities:
    """Raises if the file is not a whole chat model."""
    with closing(Worker("The check of the model", "stillroom.llm.weights:Inspector")) as inspector:
        reasons = inspector.call("reasons", path, stop=stop)
    beside = sorted(filter(is_projector, path.parent.glob("*.gguf")), key=lambda each: path.stem not in each.name)
    projector = next((each for each in beside if _sees_through(path, each, stop)), None)
    with closing(LocalModel("trial", path, _OPTIONS)) as model:
        found = {"tools": picks_tools(model, stop), "vision": projector, "reasoning": reasons}
    return Abilities(tuple(badge for badge, earned in found.items() if earned), projector)


def _sees_through(path: Path, projector: Path, stop: threading.Event) -> bool:
    from PIL import Image

    Image.new("RGB", (64, 64)).save(picture := io.BytesIO(), "PNG")
    with closing(LocalModel("trial", path, _OPTIONS, projector=projector)) as model, suppress(StillroomError):
        return model.count([Message("user", "", images=(picture.getvalue(),))], stop) > 0
    if stop.is_set():
        raise Cancelled
    return False

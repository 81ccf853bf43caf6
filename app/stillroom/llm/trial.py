"""Find out what a user's own GGUF can do, from its metadata and a short trial."""

import io
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.llm.local import LocalModel
from stillroom.llm.model import Choice, Message
from stillroom.llm.options import ModelOptions
from stillroom.workers.worker import Worker

_OPTIONS = ModelOptions(context=2048)
_TOOLS = {
    "search": "Answer a question from the documents",
    "list_files": "List the files in a folder",
    "delete_file": "Delete a file",
    "save_note": "Save a note",
    "open_page": "Read a web page",
}
_EXAMPLES = {"Show what is in Archive": "list_files", "Hello!": "none", "When is the rent due?": "search"}
_CASES = {
    "Throw away draft.txt": "delete_file",
    "Remember that the gate code is 88": "save_note",
    "What does https://example.org say?": "open_page",
    "How long is the warranty?": "search",
    "Which documents does Legal hold?": "list_files",
    "Thanks a lot": "none",
}


@dataclass(frozen=True)
class Abilities:
    badges: tuple[str, ...]
    projector: Path | None


def is_projector(path: Path) -> bool:
    return "mmproj" in path.name.lower()


def try_out(path: Path, stop: threading.Event) -> Abilities:
    """Raises if the file is not a whole chat model."""
    with closing(Worker("The check of the model", "stillroom.llm.weights:Inspector")) as inspector:
        reasons = inspector.call("reasons", path, stop=stop)
    beside = sorted(filter(is_projector, path.parent.glob("*.gguf")), key=lambda each: path.stem not in each.name)
    projector = next((each for each in beside if _sees_through(path, each, stop)), None)
    found = {"tools": _picks_tools(path, stop), "vision": projector, "reasoning": reasons}
    return Abilities(tuple(badge for badge, earned in found.items() if earned), projector)


def _picks_tools(path: Path, stop: threading.Event) -> bool:
    menu = "\n".join(f"- {name}: {description}" for name, description in _TOOLS.items())
    asking = Message("user", f"Name the tool that each request needs, or none. The tools are:\n{menu}")
    shown = "".join(f"Request: {request}\nTool: {tool}\n\n" for request, tool in _EXAMPLES.items())
    with closing(LocalModel("trial", path, _OPTIONS)) as model:
        for request, tool in _CASES.items():
            opening = Message("assistant", f"{shown}Request: {request}\nTool:", settled=len(shown))
            if (model.choose([asking, opening], Choice(tuple(_TOOLS), 1, "none"), stop) or ["none"]) != [tool]:
                return False
    return True


def _sees_through(path: Path, projector: Path, stop: threading.Event) -> bool:
    from PIL import Image

    Image.new("RGB", (64, 64)).save(picture := io.BytesIO(), "PNG")
    with closing(LocalModel("trial", path, _OPTIONS, projector=projector)) as model, suppress(StillroomError):
        return model.count([Message("user", "", images=(picture.getvalue(),))], stop) > 0
    if stop.is_set():
        raise Cancelled
    return False

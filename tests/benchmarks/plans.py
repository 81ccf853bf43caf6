"""How often a model runs the tool that a request needs, and how often one that nobody asked for.

python -m tests.benchmarks.plans MODEL-ID...

It runs turns on the sample library, and ends each before its answer is written. Nothing is approved.
"""

import dataclasses
import sys
import tempfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

from stillroom.agent.events import ToolFinished, Working
from stillroom.core.paths import Folders
from stillroom.knowledge import sample
from stillroom.workspace import Workspace

CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
ANSWERING = (Working("Reading the passages"), Working("Writing"))


@contextmanager
def sample_library():
    with tempfile.TemporaryDirectory() as folder:
        folders = dataclasses.replace(Folders.from_environment(), home=Path(folder, "home"), keys=Path(folder))
        with Workspace(folders) as workspace:
            ids = [each.document_id for each in workspace.intake.add(workspace.user, sample.files(), "Sample")]
            list(workspace.documents.wait(workspace.user, "Sample", ids))
            yield workspace


def tools_run(workspace, model, request):
    called = set()
    for event in workspace.chat.ask(workspace.user, request, model=model):
        if isinstance(event, ToolFinished):
            called.add(event.result.tool_name)
        elif event in ANSWERING:
            break
    return called - {"search_knowledge"}


def main(models):
    for model in models:
        unasked = missed = 0
        with sample_library() as workspace:
            for request, serving in CASES.items():
                called = tools_run(workspace, model, request)
                unasked += (is_unasked := bool(called - set(serving)))
                missed += (is_missed := bool(serving) and not called & set(serving))
                print(f"{'WRONG' if is_unasked or is_missed else 'right'}  {request} -> {sorted(called)}", flush=True)
        print(f"{model}: of {len(CASES)}, {unasked} ran a tool that was not asked for, and {missed} none that serves")


if __name__ == "__main__":
    main(sys.argv[1:])

"""How often a model plans the tool that a request needs, and how often one that nobody asked for.

python tests/benchmarks/plans.py MODEL-ID...

It runs whole turns on the sample library, but has them end before the answer's words are written. Nothing is approved.
"""

import dataclasses
import sys
import tempfile
import tomllib
from pathlib import Path

from stillroom.agent.events import Finished, Reasoning, Text, ToolFinished
from stillroom.core.paths import Folders
from stillroom.knowledge import sample
from stillroom.workspace import Workspace

CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def tools_run(workspace, model, request):
    called = set()
    for event in workspace.chat.ask(workspace.user, request, model=model):
        if isinstance(event, ToolFinished):
            called.add(event.result.tool_name)
        elif isinstance(event, Text | Reasoning | Finished):
            break
    return called - {"search_knowledge"}


def main(models):
    for model in models:
        with tempfile.TemporaryDirectory() as folder:
            folders = dataclasses.replace(Folders.from_environment(), home=Path(folder, "home"), keys=Path(folder))
            with Workspace(folders) as workspace:
                ids = [each.document_id for each in workspace.intake.add(workspace.user, sample.files(), "Sample")]
                list(workspace.documents.wait(workspace.user, "Sample", ids))
                unasked = missed = 0
                for request, serving in CASES.items():
                    called = tools_run(workspace, model, request)
                    unasked += (is_unasked := bool(called - set(serving)))
                    missed += (is_missed := bool(serving) and not called & set(serving))
                    if is_unasked or is_missed:
                        print(f"  {request} -> {sorted(called)}", flush=True)
        print(f"{model}: of {len(CASES)}, {unasked} ran a tool that was not asked for, and {missed} none that serves")


if __name__ == "__main__":
    main(sys.argv[1:])

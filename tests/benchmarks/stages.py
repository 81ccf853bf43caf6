"""How often the stages before the chat model find the right document, and the labelled words.

python -m tests.benchmarks.stages FOLDER [LIBRARY]

FOLDER has `docs/`, and `chats.jsonl` with each question's `documents` and `evidence`. LIBRARY keeps the index between
runs. The baseline is the best sentences of one search of the whole library, at the same length.
"""

import json
import os
import sys
import tempfile
import threading
from collections import Counter
from dataclasses import replace
from pathlib import Path

from stillroom.agent.documents_meant import Unclear, question_of
from stillroom.agent.request import Request
from stillroom.agent.retrieval import retrieve
from stillroom.core.paths import Folders
from stillroom.evidence.excerpts import rank_sentences, within
from stillroom.knowledge.terms import words
from stillroom.llm.model import Loaded
from stillroom.llm.options import ModelOptions
from stillroom.solvers.library import Library
from stillroom.solvers.means import Budget, SearchMeans
from stillroom.solvers.quote import first_reading
from stillroom.solvers.reading import read_for
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace

RUN = 4


def result_of(steps):
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def holds(sentences, labelled):
    """Half of its runs of four words, since a label may span several sentences."""
    in_order = sorted(sentences, key=lambda each: (each.passage.document_id, each.place))
    text, wanted = " ".join(words(" ".join(each.text for each in in_order))), words(labelled)
    runs = [" ".join(wanted[at : at + RUN]) for at in range(max(1, len(wanted) - RUN + 1))]
    return 2 * sum(run in text for run in runs) >= len(runs)


def score(workspace, chats):
    stop, options, tally = threading.Event(), ModelOptions(), Counter()
    for chat in chats:
        turn = chat["turns"][0]
        caller = Caller(workspace.user, typed=turn["question"])
        request = Request(caller, turn["question"], (), None, options, workspace.setups.named(workspace.user))
        library = Library(workspace.toolbox, caller)
        found = result_of(retrieve(library, request))
        means = SearchMeans(library, lambda _: workspace.embedder, Budget(Loaded(4096), options.token_budget), stop)
        question = question_of(request, found, library, None)
        if isinstance(question, Unclear):
            tally.update(["questions", "of which were found unclear"])
            continue
        reading = result_of(read_for(question, means))
        first = reading.first(means) if turn["kind"] == "yes-no" else first_reading(reading, means)
        tally["questions"] += 1
        tally["with exactly the right documents"] += {each.name for each in question.documents} == {*chat["documents"]}
        tally["with all of them read"] += {each.passage.document for each in first} >= {*chat["documents"]}
        if not (labels := turn.get("evidence") or (turn["answers"] if turn["kind"] == "span" else ())):
            continue
        plain = rank_sentences([turn["question"]], found.passages, workspace.embedder, stop)
        readings = {"the first reading": first, "both readings": [*first, *reading.after(first, means)]}
        readings["the baseline"] = within(plain, sum(len(each.text) for each in first))
        enough = all if len(chat["documents"]) > 1 else any
        tally["with labelled words"] += 1
        for name, read in readings.items():
            tally[f"of which in {name}"] += enough(holds(read, label) for label in labels)
    return tally


def main(folder, library=None, scoring=score):
    chats = list(map(json.loads, Path(folder, "chats.jsonl").read_text(encoding="utf-8").splitlines()))
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(library or scratch)
        with Workspace(replace(Folders.from_environment(), home=home / "home", keys=home / "keys")) as workspace:
            receipts = list(workspace.intake.add(workspace.user, [Path(folder, "docs")], "Files"))
            list(workspace.documents.wait(workspace.user, "Files", [each.document_id for each in receipts]))
            for name, count in scoring(workspace, chats).items():
                print(f"{count:4} {name}")


if __name__ == "__main__":
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    main(*sys.argv[1:])

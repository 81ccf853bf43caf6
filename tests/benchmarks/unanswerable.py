"""How many of SQuAD 2.0's questions are declined or marked, beside how many the model declines by itself.

Usage: python -m tests.benchmarks.unanswerable SQUAD2.jsonl MODEL [QUESTIONS]

Each is asked of its own paragraph, and half have no answer there. They are the last of a fixed shuffle.
"""

import json
import random
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from stillroom.agent.events import Outcome
from stillroom.core.paths import Folders
from stillroom.workspace import Workspace


def main(file, model, count=100):
    rows, half = [json.loads(line) for line in Path(file).read_text("utf-8").splitlines()], int(count) // 2
    random.Random(1).shuffle(rows)
    with tempfile.TemporaryDirectory() as name:
        folders = replace(Folders.from_environment(), home=Path(name, "home"), keys=Path(name, "keys"))
        with Workspace(folders) as workspace:
            user = workspace.user
            for impossible in (True, False):
                tally = Counter()
                for row in [row for row in rows if row["is_impossible"] == impossible][-half:]:
                    source = workspace.sources.create(user, row["id"]).id
                    list(
                        workspace.documents.wait(
                            user, source, [workspace.intake.add_text(user, source, "a.txt", row["context"])]
                        )
                    )
                    *_, finished = workspace.chat.ask(user, row["question"], sources=[source], model=model)
                    answer = finished.answer
                    marked = any(mark.word for mark in answer.marks)
                    tally[
                        kind := "declined" if answer.outcome is Outcome.NOT_FOUND else "marked" if marked else "passed"
                    ] += 1
                    print(
                        impossible, kind, row["question"], repr(answer.flagged_text[:300]), file=sys.stderr, flush=True
                    )
                print(f"{'Unanswerable' if impossible else 'Answerable'}, of {half}: {dict(tally)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

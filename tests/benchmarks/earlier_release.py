"""The time for real questions, from each to its checked answer, beside another checkout of Stillroom.

python -m tests.benchmarks.earlier_release CHECKOUT MODEL COUNT FOLDER...

Each FOLDER is as for `stages`. Both run from their own source, through the command line. The first few questions are
not timed, since a kind of prompt is read in full the first time that a library needs it.
"""

import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

UNTIMED = 2


def questions_in(folder, count):
    chats = list(map(json.loads, Path(folder, "chats.jsonl").read_text(encoding="utf-8").splitlines()))
    random.Random(0).shuffle(chats)
    return [chat["turns"][0]["question"] for chat in chats[::-1][: UNTIMED + count]]


def seconds_for(checkout, scratch, model, folder, questions):
    places = {"PYTHONPATH": checkout / "app", "STILLROOM_HOME": scratch / "home", "STILLROOM_KEYS": scratch / "keys"}
    environment = os.environ | {name: str(path) for name, path in places.items()}
    environment["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    program, source = [sys.executable, "-P", "-u", "-m", "stillroom"], ["--source", folder.name]
    subprocess.run([*program, "add", folder / "docs", *source], env=environment, check=True, capture_output=True)
    (batch := scratch / "questions.txt").write_text("\n".join(questions), encoding="utf-8")
    asking = [*program, "ask", "--model", model, "--json", "--batch", batch, *source]
    with subprocess.Popen(asking, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        ends = [time.monotonic() for _ in process.stdout]
    assert len(ends) == len(questions)
    return [later - earlier for earlier, later in itertools.pairwise(ends[UNTIMED - 1 :])]


def main(other, model, count, *folders):
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        for folder in map(Path, folders):
            questions = questions_in(folder, int(count))
            now = seconds_for(Path(__file__).parents[2], Path(ours), model, folder, questions)
            before = seconds_for(Path(other), Path(theirs), model, folder, questions)
            for name, average in (("mean", fmean), ("median", median)):
                print(f"{folder.name}, {name}: {average(now):.1f} s, and {average(before):.1f} s for the other")


if __name__ == "__main__":
    main(*sys.argv[1:])

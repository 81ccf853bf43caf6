"""Ask the model-labelled questions on a mailbox, or on papers.

python -m tests.benchmarks.mail_and_papers MODEL [PAPERS]

Without the folder PAPERS, it is the mailbox. Each answer is printed, so that the wrong ones can be read.
"""

import sys
import tempfile
import time
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

from stillroom.agent.assessment import assess
from stillroom.core.citation import Verdict
from stillroom.core.paths import Folders
from stillroom.core.sentences import sentence_spans
from stillroom.workspace import Workspace
from tests.support.library import Library
from tests.support.mail import Mail, mbox

MAIL, PAPERS = (tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text()) for name in ("mail", "papers"))


def mails():
    def named(keys):
        return ", ".join(MAIL["people"][key][0] for key in keys.split(", ") if key)

    written = {}
    for name, sender, to, when, subject, words, *more in MAIL["messages"]:
        given = dict(*more)
        given |= {"cc": named(given.get("cc", "")), "answers": written.get(given.get("answers"))}
        written[name] = Mail(
            named(sender), named(to), when, subject, words, signature=MAIL["people"][sender][1], **given
        )
    return sorted(written.values(), key=lambda each: each.when)


def judged(case, answer):
    """Whether it is right, and whether it gives a fact that was overridden."""
    rows = answer.table.rows if answer.table else ()
    if "rows" in case:
        return len(rows) == case["rows"], False
    if "in_order" in case:
        days = [row[0] for row in rows]
        return days == sorted(days) and set(case["in_order"]) <= set(days), False
    first = answer.text if case.get("is_a_list") else answer.text[slice(*[*sentence_spans(answer.text), (0, 0)][0])]
    is_overridden = any(each in first for each in case.get("overridden", ()))
    return any(each in first for each in case["right"]) and not is_overridden, is_overridden


def ask_all(library, cases, model):
    counts = Counter(questions=len(cases))
    for case in cases:
        started, (_, answer) = time.monotonic(), library.ask(case["question"], model=model)
        (is_right, is_overridden), whole = judged(case, answer), assess(answer)
        is_confirmed = bool(whole and whole.verdict is Verdict.EVIDENCE_FOUND)
        counts.update({"right": is_right, "right and marked": is_right and not is_confirmed})
        counts.update({"wrong and unmarked": is_confirmed and not is_right})
        counts.update({"overridden and confirmed": is_confirmed and is_overridden})
        told = f"{'right' if is_right else 'WRONG'}, {time.monotonic() - started:.0f} s: {case['question']}"
        print(f"{told}\n    {answer.text[:400]!r}\n    {whole}", flush=True)
    print(dict(counts))


def main(model, papers=None):
    with tempfile.TemporaryDirectory() as scratch:
        folders = replace(Folders.from_environment(), home=Path(scratch, "home"))
        with Workspace(folders) as workspace:
            library = Library(workspace, Path(scratch))
            library.add(Path(papers) if papers else library.write("inbox.mbox", mbox(mails())))
            ask_all(library, (PAPERS if papers else MAIL)["questions"], model)


if __name__ == "__main__":
    main(*sys.argv[1:])

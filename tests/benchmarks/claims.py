"""Three-way accuracy on SciFact's claims: the entailment model, the chat model's probabilities, and code alone.

Usage: python -m tests.benchmarks.claims SCIFACT-CLAIMS.jsonl PAIRS [MODEL.gguf PAIRS-FOR-IT]

Each claim is held against its own abstract. The pairs are the last of a fixed shuffle.
Its first 200 set the thresholds.
"""

import json
import random
import sys
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path

from stillroom.core.citation import Passage, Verdict
from stillroom.core.paths import Folders
from stillroom.core.sentences import passage_spans
from stillroom.encoders.embedder import Embedders
from stillroom.encoders.entailment import Entailment, Odds
from stillroom.evidence.checking.claims import Judge
from stillroom.llm.local import LocalModel
from stillroom.llm.model import Message
from stillroom.network.gate import Network
from stillroom.network.hub import Hub

LABELS = {"SUPPORT": Verdict.EVIDENCE_FOUND, "CONTRADICT": Verdict.CONTRADICTED, "NOT_ENOUGH_INFO": Verdict.UNCERTAIN}
TASK = "Going by the text alone, is the claim true, false or unknown? Reply with one word: True, False or Unknown."


def by_chat_model(model):
    def odds(premise, claim, stop):
        messages = [Message("system", TASK), Message("user", f"Text: {premise}\n\nClaim: {claim}", fixed=0)]
        true, false, unknown = model.likelihoods(messages, ("True", "False", "Unknown"), stop)
        return Odds(true / (true + false + unknown), false / (true + false + unknown))

    return lambda pairs, stop: [odds(*pair, stop) for pair in pairs]


def score(name, judge, rows):
    started, outcomes = time.monotonic(), []
    for row in rows:
        text = " ".join(row["sentences"])
        spans = passage_spans(text, 1000)
        passages = [Passage("d", "abstract.txt", "s", "s", None, row["title"], text[a:b], a, 1, None) for a, b in spans]
        outcomes.append((LABELS[row["label"]], judge.check(row["claim"], passages).verdict))
    false = [found for label, found in outcomes if label is Verdict.CONTRADICTED]
    print(
        f"{name}, {len(rows)} pairs: accuracy {sum(label is found for label, found in outcomes) / len(rows):.3f}; "
        f"{false.count(Verdict.EVIDENCE_FOUND)} of {len(false)} contradicted claims called supported; "
        f"{(time.monotonic() - started) / len(rows):.2f} s each",
        flush=True,
    )


def main(file, count, gguf=None, count_for_it=0):
    rows = [json.loads(line) for line in Path(file).read_text("utf-8").splitlines()]
    random.Random(5).shuffle(rows)
    models, hub, stop = Folders.from_environment().models, Hub(Network()), threading.Event()
    with ExitStack() as opened:
        embedder = opened.enter_context(closing(Embedders(models, hub))).default
        list((entailment := opened.enter_context(closing(Entailment(models, hub)))).install(stop))
        score("The entailment model", checker := Judge(embedder, entailment.odds, stop), rows[-int(count) :])
        score("Code alone", Judge(embedder, None, stop), rows[-int(count) :])
        if gguf:
            model, few = opened.enter_context(closing(LocalModel("model", Path(gguf)))), rows[-int(count_for_it) :]
            score("The entailment model", checker, few)
            score("The chat model", Judge(embedder, by_chat_model(model), stop), few)


if __name__ == "__main__":
    main(*sys.argv[1:])

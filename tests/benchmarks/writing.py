"""The speed of writing after a prompt of an answer's usual length, beside llama-bench.

python -m tests.benchmarks.writing MODEL.gguf PEERS

They take turns, because the speed of a machine's memory drifts from one minute to the next.
"""

import sys
import threading
from contextlib import closing
from pathlib import Path
from statistics import median

from stillroom.llm.local import LocalModel
from stillroom.llm.model import Message, Sampling
from tests.benchmarks import peers
from tests.support.documents import AGREEMENT

ROUNDS, TOKENS = 9, 48
TEXT = "\n".join(paragraph for page in AGREEMENT for _, paragraph in page)


def main(path, tools):
    prompt, rounds = [Message("user", f"{TEXT}\n\nExplain each of these terms at length.")], []
    with closing(LocalModel("model", Path(path))) as model:
        depth = model.count(prompt, threading.Event())
        for _ in range(ROUNDS):
            *_, ending = model.reply(prompt, Sampling(TOKENS), threading.Event())
            rounds.append((ending.tokens_per_second, *peers.llama_bench(Path(tools), path, TOKENS, (depth, 0))))
    ours, *theirs = map(median, zip(*rounds, strict=True))
    print(f"Stillroom, after {depth} tokens: {ours:.1f} tokens a second")
    for name, speed in zip(("after as many", "after none"), theirs, strict=True):
        print(f"llama-bench, {name}: {speed:.1f}; Stillroom has {ours / speed:.0%} of that")


if __name__ == "__main__":
    main(*sys.argv[1:])

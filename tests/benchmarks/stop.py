"""How long Stop takes while a long prompt is being read, beside reading that prompt to its end.

python -m tests.benchmarks.stop MODEL.gguf
"""

import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from stillroom.core.errors import Cancelled
from stillroom.llm.local import LocalModel
from stillroom.llm.model import Message, Sampling


def seconds_to_reply(model, word, stop):
    started = time.monotonic()
    with suppress(Cancelled):
        list(model.reply([Message("user", f"{word} " * 500)], Sampling(1), stop))
    return time.monotonic() - started


def main():
    with closing(LocalModel("model", Path(sys.argv[1]))) as model:
        model.load(threading.Event())
        print(f"reading 500 tokens: {seconds_to_reply(model, 'light', threading.Event()):.1f} s")
        delays = []
        for word, after in (("house", 0.2), ("keeper", 0.7), ("storm", 1.3), ("harbour", 2.1)):
            threading.Timer(after, (stop := threading.Event()).set).start()
            delays.append(seconds_to_reply(model, word, stop) - after)
        print(f"slowest of {len(delays)} stops: {max(delays):.2f} s; still loaded: {model.loaded}")


if __name__ == "__main__":
    main()

"""The wait for an answer on XQuAD, beside the same model given the top five paragraphs whole.

python -m tests.benchmarks.first_word DATA MODEL.gguf PEERS [COUNT]

PEERS is a folder with llama-server and llama-bench, built from the source that llama-cpp-python holds.
"""

import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from stillroom.agent.events import PassagesFound
from stillroom.core.paths import Folders
from stillroom.workspace import Workspace
from tests.benchmarks import peers
from tests.support.library import Library

SERVER_QUESTIONS = 10


def read_cases(data, count):
    articles = json.loads((data / "xquad/xquad.en.json").read_bytes())["data"]
    paragraphs = {f"p{n}.txt": p for n, p in enumerate(p for article in articles for p in article["paragraphs"])}
    cases = [(q["question"], q["answers"][0]["text"]) for p in paragraphs.values() for q in p["qas"]]
    return {name: p["context"] for name, p in paragraphs.items()}, random.Random(0).sample(cases, count)


def share_right(texts, cases):
    return fmean(
        wanted.lower() in text.lower() and len(text) <= 600 for text, (_, wanted) in zip(texts, cases, strict=True)
    )


def ask(library, question, model, chat=None):
    """The chat, the seconds until the passages were there, and the answer."""
    started = time.monotonic()
    events = [
        (e, time.monotonic()) for e in library.workspace.chat.ask(library.owner, question, chat=chat, model=model)
    ]
    found = next(at for event, at in events if isinstance(event, PassagesFound))
    return events[0][0].chat, found - started, events[-1][0].answer


def warmed(workspace, model):
    library, started = Library(workspace, workspace.folders.home.parent / "files"), time.monotonic()
    workspace.chat.warm(library.owner, threading.Event(), model)
    print(f"  loading and warming: {time.monotonic() - started:.1f} s")
    return library


def ours(folders, model, paragraphs, cases):
    """Return the waits, and the top five paragraphs for each question."""
    with Workspace(folders) as workspace:
        library = Library(workspace, folders.home.parent / "files")
        library.add(*(library.write(name, text) for name, text in paragraphs.items()))
        print("Stillroom")
        warmed(workspace, model)
        _, found, answers = zip(*(ask(library, question, model) for question, _ in cases), strict=True)
        waits = [answer.first_token_seconds for answer in answers]
        stages = sum((Counter(answer.timing.stages) for answer in answers), Counter())
        print(f"  first word {median(waits):.2f} s; right {share_right([a.text for a in answers], cases):.3f}")
        print(f"  passages after {median(found):.2f} s, at worst {max(found):.2f} s")
        print(f"  tokens read for the answer: {median(answer.timing.tokens_read for answer in answers):.0f}")
        print("  on average:", ", ".join(f"{name} {total / len(cases):.2f} s" for name, total in stages.items()))
        chat, ratios = None, []
        for (question, _), alone in zip(cases[:10], waits, strict=False):
            chat, _, answer = ask(library, question, model, chat)
            ratios.append(f"{answer.first_token_seconds / alone:.2f}")
        print("  each turn of one chat, against the same question as a first turn:", " ".join(ratios))
        hits = (dict.fromkeys(hit.document for hit in library.search(question, top_k=10)) for question, _ in cases)
        top_five = [[paragraphs[name] for name in names][:5] for names in hits]
    with Workspace(folders) as workspace:
        again = ask(warmed(workspace, model), cases[1][0], model)[2].first_token_seconds
        print(f"  the first question after a restart, against the same one warm: {again / waits[1]:.2f}")
    return waits, top_five


def main(data, model, tools, count=40):
    paragraphs, cases = read_cases(Path(data), int(count))
    with tempfile.TemporaryDirectory() as folder:
        folders = replace(Folders.from_environment(), home=Path(folder, "home"), keys=Path(folder, "keys"))
        waits, top_five = ours(folders, model, paragraphs, cases)
    chats = [peers.messages(question, five) for (question, _), five in zip(cases, top_five, strict=True)]
    with peers.llama_server(Path(tools), model) as complete:
        theirs = median(peers.first_word(complete(chat))[0] for chat in chats[:SERVER_QUESTIONS])
    print(f"llama-server: first word {theirs:.1f} s, {theirs / median(waits[:SERVER_QUESTIONS]):.1f} times as long")
    with peers.stock(model) as complete:
        times, texts = zip(*(peers.first_word(complete(chat)) for chat in chats), strict=True)
    print(f"Stock: first word {median(times):.1f} s, {median(times) / median(waits):.1f} times as long")
    print(f"  right {share_right(texts, cases):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

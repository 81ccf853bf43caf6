"""The time from a question to its checked answer on XQuAD, beside the same model given the top five paragraphs whole.

python -m tests.benchmarks.answer_time DATA MODEL.gguf PEERS [COUNT] [OF_STOCK] [OF_THE_SERVER]

PEERS is a folder with llama-server and llama-bench, built from the source that llama-cpp-python holds. Those are slow,
so they may be given only the first of the questions. Each ratio is for the questions that both have answered.
"""

import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, median

from stillroom.agent.events import Answer, PassagesFound
from stillroom.core.paths import Folders
from stillroom.workspace import Workspace
from tests.benchmarks import peers
from tests.benchmarks.memory import Peak
from tests.support.library import Library

FOLLOW_UPS = 8


@dataclass(frozen=True)
class Turn:
    chat: str
    until_passages: float
    seconds: float
    answer: Answer


def read_cases(data, count):
    articles = json.loads((data / "xquad/xquad.en.json").read_bytes())["data"]
    paragraphs = {f"p{n}.txt": p for n, p in enumerate(p for article in articles for p in article["paragraphs"])}
    cases = [(q["question"], q["answers"][0]["text"]) for p in paragraphs.values() for q in p["qas"]]
    return {name: p["context"] for name, p in paragraphs.items()}, random.Random(0).sample(cases, count)


def count_right(texts, cases):
    """By the first line, so that a quote below the answer does not count."""
    return sum(
        wanted.lower() in text.strip().partition("\n")[0].lower()
        for text, (_, wanted) in zip(texts, cases, strict=False)
    )


def ask(library, question, model, chat=None):
    started, events = time.monotonic(), library.workspace.chat.ask(library.owner, question, chat=chat, model=model)
    timed = [(event, time.monotonic() - started) for event in events]
    found = next(at for event, at in timed if isinstance(event, PassagesFound))
    return Turn(timed[0][0].chat, found, timed[-1][1], timed[-1][0].answer)


def report(turns, cases):
    seconds, stages = [each.seconds for each in turns], Counter()
    for turn in turns:
        stages.update(turn.answer.timing.stages)
    right = count_right([each.answer.text for each in turns], cases)
    print(f"Stillroom: median {median(seconds):.1f} s, mean {fmean(seconds):.1f} s; {right} of {len(turns)} right")
    print(f"  first word after {median(each.answer.first_token_seconds for each in turns):.1f} s")
    print(f"  passages after {max(each.until_passages for each in turns):.2f} s at worst")
    print("  on average:", ", ".join(f"{name} {total / len(turns):.2f} s" for name, total in stages.items()))
    print(f"  the stages are {stages.total() / sum(seconds):.1%} of the clock")


def follow_up(library, model, cases, first_turns):
    """The same questions in one chat. As in the window, the model reads the chat while the next one is typed."""
    chat, ratios = first_turns[0].chat, []
    for (question, _), alone in list(zip(cases, first_turns, strict=True))[1 : FOLLOW_UPS + 1]:
        library.workspace.chat.read_ahead(library.owner, chat, threading.Event())
        ratios.append(ask(library, question, model, chat).seconds / alone.seconds)
    print(f"  a follow-up takes {median(ratios):.2f} times a first turn, and at worst {max(ratios):.2f}")


def ours(folder, model, paragraphs, cases):
    """Return the turns, and the top five paragraphs for each question."""
    folders = replace(Folders.from_environment(), home=folder / "home", keys=folder / "keys")
    with Workspace(folders) as workspace, closing(Peak()) as peak:
        library = Library(workspace, folder / "files")
        library.add(*(library.write(name, text) for name, text in paragraphs.items()))
        workspace.chat.warm(library.owner, threading.Event(), model)
        report(turns := [ask(library, question, model) for question, _ in cases], cases)
        follow_up(library, model, cases, turns)
        print(f"  memory at its peak: {peak}")
        hits = (dict.fromkeys(hit.document for hit in library.search(question, top_k=10)) for question, _ in cases)
        return turns, [[paragraphs[name] for name in names][:5] for names in hits]


def compare(name, peer, chats, turns, cases):
    with peer as complete:
        seconds, texts = zip(*(peers.whole_answer(complete, chat) for chat in chats), strict=True)
    same = turns[: len(chats)]
    own, right = [each.seconds for each in same], count_right([each.answer.text for each in same], cases)
    print(f"{name}: median {median(seconds):.1f} s, mean {fmean(seconds):.1f} s")
    print(f"  {median(seconds) / median(own):.1f} and {fmean(seconds) / fmean(own):.1f} times as long")
    print(f"  of {len(chats)}, {count_right(texts, cases)} right, where Stillroom has {right}")


def main(data, model, tools, count=40, of_stock=40, of_the_server=10):
    paragraphs, cases = read_cases(Path(data), int(count))
    with tempfile.TemporaryDirectory() as folder:
        turns, top_five = ours(Path(folder), model, paragraphs, cases)
    chats = [peers.messages(question, five) for (question, _), five in zip(cases, top_five, strict=True)]
    compare("llama-cpp-python", peers.stock(model), chats[: int(of_stock)], turns, cases)
    compare("llama-server", peers.llama_server(Path(tools), model), chats[: int(of_the_server)], turns, cases)


if __name__ == "__main__":
    main(*sys.argv[1:])

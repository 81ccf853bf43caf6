"""The window under a large library, a long chat, and mixed use with the model, each beside an idle baseline.

python -m tests.benchmarks.stress DATA FOLDER [--documents 10000] [--turns 500] [--minutes 60] [--quits 10]

FOLDER keeps the library, so a later run does not index it again.
"""

import argparse
import itertools
import os
import random
import statistics
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from stillroom.core.paths import Folders
from stillroom.desktop.app import prepare
from stillroom.desktop.window import Window
from stillroom.workspace import Workspace
from tests.benchmarks.large_library import read_corpus
from tests.benchmarks.memory import Peak
from tests.support.documents import pdf
from tests.support.scripted import ScriptedModel

PAGES = ("Search", "Notes", "Library", "Agents", "Tools", "Privacy", "Audit", "Settings")


class Stress:
    def __init__(self, data, folder):
        self.folder, self.draw = folder, random.Random(0)
        self.sentences, self.questions = read_corpus(data)
        self.gaps, self.peak, self.cpu = defaultdict(list), Peak(), psutil.cpu_times()
        self.open()

    def open(self):
        folders = replace(Folders.from_environment(), home=self.folder / "home")
        Workspace(folders).close()  # For a new library, the window would first ask where its key is to go.
        self.window = Window(folders)
        self.window.show()
        self.do("opening", bool, lambda: self.window.view)
        self.view, self.counts = self.window.view, []
        self.chat, self.workspace, self.user = self.view.chat, self.view.backend.workspace, self.view.backend.user
        self.chat.sources.counted.connect(self.counts.append)
        self.rest(2, "opening")

    def do(self, name, action, until):
        """Run the event loop, and note each late tick of a 5 ms timer: its gap, and this thread's own work in it."""
        loop, last = QEventLoop(), _clocks()

        def tick():
            nonlocal last
            before, last = last, _clocks()
            if (gap := last[0] - before[0]) > 0.01 or name not in self.gaps:
                self.gaps[name].append((gap, last[1] - before[1]))
            if until():
                loop.quit()

        timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        QTimer.singleShot(0, lambda: (action(), timer.start()))
        loop.exec()
        timer.stop()

    def rest(self, seconds, name="idle", action=bool):
        end = time.monotonic() + seconds
        self.do(name, action, lambda: time.monotonic() > end)

    def ask(self, question):
        started = time.monotonic()
        self.do("answering", lambda: self.chat.composer.submitted.emit(question), lambda: not self.chat.busy)
        return time.monotonic() - started

    def add(self, path, total):
        self.do("indexing", lambda: self.view.add([path]), lambda: self.counts and self.counts[-1].ready >= total)

    def write(self, name, number):
        (path := self.folder / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(self.sentences[2 * number % len(self.sentences) :][:2]), encoding="utf-8")
        return path

    def report(self, when):
        me = psutil.Process()
        children = me.children(recursive=True)
        sizes = f"{me.memory_info().rss / 1e6:.0f} MB, {me.num_threads()} threads; {len(children)} children"
        theirs = sum(each.memory_info().rss for each in children)
        before, self.cpu = self.cpu, psutil.cpu_times()
        stolen = (getattr(self.cpu, "steal", 0) - getattr(before, "steal", 0)) / (sum(self.cpu) - sum(before))
        print(f"{when}: {sizes} with {theirs / 1e6:.0f} MB; peak of all {self.peak.bytes / 1e6:.0f} MB.")
        print(f"  Other virtual machines took {stolen:.0%} of the processor's time.")
        for name, gaps in self.gaps.items():
            longest, own = (1000 * max(each) for each in zip(*gaps, strict=True))
            over = sum(gap >= 0.1 for gap, _ in gaps)
            print(f"  {name}: longest stall {longest:.0f} ms, most own work {own:.0f} ms, {over} of 100 ms or more")
        self.gaps.clear()
        self.peak.bytes = 0

    def ready(self):
        return sum(each.ready for each in self.workspace.sources.counts(self.user).values())

    def large_library(self, documents):
        if self.ready() < documents:
            started, paths = time.monotonic(), [self.write(f"many/{n}.txt", n) for n in range(documents)]
            self.add(paths[0].parent, documents)
            self.report(f"{documents:,} documents, in {time.monotonic() - started:.0f} s")

    def long_chat(self, turns):
        """With a scripted model, and the real search and checks."""
        model, times = ScriptedModel(), []
        self.workspace.models.open = lambda *_: model
        self.view.show_chat(None)
        for number in range(1, turns + 1):
            model.replies, model.prompts = [sentence := self.draw.choice(self.sentences[:2000])], []
            times.append(self.ask(f"Is it so that {sentence[:120]}?"))
            if number % 100 == 0:
                self.report(f"Turn {number}, at {statistics.median(times[-100:]):.2f} s each")
        del self.workspace.models.open
        if chat := self.chat.chat_id:
            self.rest(1, "leaving it", lambda: self.view.show_chat(None))
            self.rest(3, "opening it", lambda: self.view.show_chat(chat))
            self.report("The long chat")

    def mixed_use(self, minutes):
        started = reported = time.monotonic()
        for number in itertools.count():
            if reported >= started + 60 * minutes:
                return
            (path := self.folder / "agreement.pdf").write_bytes(pdf() + b"%" + str(time.time()).encode())
            self.rest(0.2, "a chat", lambda n=number: self.view.show_chat(None if n % 5 == 0 else self.chat.chat_id))
            self.rest(2, "indexing", lambda path=path: self.view.add([path]))
            for question in (self.draw.choice(self.questions), "How much notice ends the hosting agreement?"):
                self.ask(question)
            if (view := self.chat.transcript.views[-1]).answer.citations:
                self.rest(1, "a citation", lambda view=view: view.text.citation_clicked.emit(1))
            self.rest(0.5, page := PAGES[number % len(PAGES)], lambda page=page: self.view.show_page(page))
            if time.monotonic() > min(reported + 10 * minutes, started + 60 * minutes):
                self.report(f"Minute {((reported := time.monotonic()) - started) / 60:.0f}, round {number + 1}")

    def quit_at_random(self, count):
        times, lost = [], 0
        for number in range(count):
            mark, wanted = f"{time.time():.0f}", self.ready() + 20
            paths = [self.write(f"{mark}/{mark} {n}.txt", n) for n in range(20)]
            self.counts.clear()
            self.do(
                "indexing",
                lambda p=paths: self.view.add(p),
                lambda w=wanted: self.counts and self.counts[-1].total >= w,
            )
            self.view.show_chat(None)
            self.chat.composer.submitted.emit(question := self.questions[number])
            self.do("answering", bool, lambda: self.chat.chat_id)
            self.rest(self.draw.uniform(0, 8), "answering")
            chat, started = self.chat.chat_id, time.monotonic()
            self.window.close()
            times.append(time.monotonic() - started)
            lost += len(psutil.Process().children())
            self.open()
            self.do(
                "indexing", self.view.backend.library_changed.emit, lambda: self.counts and not self.counts[-1].indexing
            )
            lost += (
                wanted - self.ready() + (self.workspace.conversations.turns(self.user, chat)[0].question != question)
            )
        if times:
            print(f"Quitting: slowest {max(times):.2f} s; documents and questions lost, and children left: {lost}")


def _clocks():
    return time.monotonic(), time.thread_time()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "folder"):
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    for name, default in {"documents": 10_000, "turns": 500, "minutes": 60, "quits": 10}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    os.environ.update(STILLROOM_KEYS=str(given.folder / "keys"), PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
    prepare(app := QApplication(quitOnLastWindowClosed=False))
    stress = Stress(given.data, given.folder)
    stress.rest(5)
    stress.report("Idle")
    stress.large_library(given.documents)
    stress.long_chat(given.turns)
    stress.mixed_use(given.minutes)
    stress.quit_at_random(given.quits)
    stress.window.close()
    app.quit()


if __name__ == "__main__":
    main()

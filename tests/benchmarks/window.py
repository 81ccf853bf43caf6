"""How soon the window shows, and the longest stall of its thread, each beside a bare or idle baseline.

python -m tests.benchmarks.window FILE... [--model ID]
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from stillroom.core.paths import Folders
from stillroom.desktop.app import prepare
from stillroom.desktop.window import Window
from stillroom.workspace import Workspace
from tests.benchmarks.memory import Peak, bytes_now

QUESTIONS = ("What were net sales?", "Where is the company based?", "What are the main risks to the business?")
REPORT_FIRST_PAINT = """
import os
from PySide6.QtWidgets import QApplication, QWidget
def report_paint_of(kind):
    kind.paintEvent = lambda *_: (print(flush=True), os._exit(0))
"""
BARE_QT = "class W(QWidget): pass\nreport_paint_of(W)\napp = QApplication(); w = W(); w.show(); app.exec()"
STILLROOM = "from stillroom.desktop.chat.page import ChatPage\nreport_paint_of(ChatPage)\nimport stillroom.__main__"


def seconds_to_first_paint(program):
    times = []
    for _ in range(5):
        started = time.monotonic()
        with subprocess.Popen([sys.executable, "-c", REPORT_FIRST_PAINT + program], stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            times.append(time.monotonic() - started)
    return f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s"


def seconds_to_run(*arguments):
    times = []
    for _ in range(9):
        started = time.monotonic()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.monotonic() - started)
    return f"median {statistics.median(times):.2f} s"


def longest_stall(until):
    """The longest gap, in milliseconds, between the ticks of a 5 ms timer."""
    loop, ticks = QEventLoop(), [time.monotonic()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (ticks.append(time.monotonic()), until() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    gaps = [later - earlier for earlier, later in itertools.pairwise(ticks)]
    return f"{1000 * max(gaps):.0f} ms in {ticks[-1] - ticks[0]:.0f} s"


def time_the_library(view):
    workspace = view.backend.workspace
    source, store = workspace.sources.create(view.backend.user, "A large source"), workspace.sources.stores[0]
    with store.database.transaction():
        for number in range(10_000):
            store.insert_document(source.id, f"file-{number:05}.txt", None, b"", "", None)
        store.database.run("UPDATE documents SET status = 'ready'")
    started, page = time.monotonic(), view.show_library()
    longest_stall(lambda: page.table.rows.items)
    opened = time.monotonic()
    page.filter.setText("0999")
    page.table.repaint()
    print(f"10,000 documents: listed in {opened - started:.2f} s, filtered in {time.monotonic() - opened:.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--question", action="append")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            STILLROOM_HOME=f"{folder}/home",
            STILLROOM_KEYS=f"{folder}/keys",
            PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
        )
        Workspace().close()  # Or the window would first ask for a password.
        print("importing Typer:", seconds_to_run("-c", "import typer"))
        print("--help:", seconds_to_run("-m", "stillroom", "--help"))
        print("first paint, an empty Qt window:", seconds_to_first_paint(BARE_QT))
        print("first paint, Stillroom's chat page:", seconds_to_first_paint(STILLROOM))

        prepare(QApplication())
        peak = Peak()
        window = Window(Folders.from_environment())
        window.show()
        longest_stall(lambda: window.view)
        view, counts = window.view, []
        view.backend.workspace.models.use(view.backend.user, arguments.model)
        view.chat.sources.counted.connect(counts.append)
        for _ in range(2):  # The first round lets the window settle.
            end = time.monotonic() + 2
            idle = longest_stall(lambda end=end: time.monotonic() > end)
        print("longest stall, idle:", idle)
        QTimer.singleShot(0, lambda: view.add(arguments.files))
        print(
            "longest stall, ingesting:", longest_stall(lambda: counts and counts[-1].ready and not counts[-1].indexing)
        )
        for number, question in enumerate(arguments.question or QUESTIONS):
            QTimer.singleShot(0, lambda question=question: view.chat.composer.submitted.emit(question))
            stall = longest_stall(lambda number=number: view.chat.transcript.views[number:] and not view.chat.busy)
            print("longest stall, answering:", stall)
        print(f"memory of all processes: {bytes_now() / 1e9:.2f} GB now, and at most {peak}")
        time_the_library(view)
        window.close()


if __name__ == "__main__":
    main()

"""Add files from the window, and account for each one that does not go in."""

import itertools
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.core.text import counted, shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.batch import Batch
from stillroom.desktop.notices import listing
from stillroom.extract.formats import FORMATS
from stillroom.knowledge.ingest.intake import Admission, OnClash, Receipt
from stillroom.knowledge.records import Document, Source

_QUIET_MILLISECONDS = 700

Taken = Callable[[list[str]], object]
"""Is given the ids of the documents."""


def choose_files(parent: QWidget) -> list[Path]:
    patterns = " ".join(f"*{suffix}" for format in FORMATS for suffix in format.suffixes)
    names, _ = QFileDialog.getOpenFileNames(parent, "Add files", filter=f"Documents ({patterns});;All files (*)")
    return [Path(name) for name in names]


def choose_folder(parent: QWidget, title: str = "Add a folder") -> list[Path]:
    name = QFileDialog.getExistingDirectory(parent, title)
    return [Path(name)] if name else []


class Adder(QObject):
    adding_to = Signal(Source)
    document_wanted = Signal(Document)

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._backend = backend
        self._batches = itertools.count()
        backend.library_changed.connect(self._watch_ingestion)
        self._problem: str | None = None

    def add(
        self, paths: Sequence[Path], source: str, on_clash: OnClash = OnClash.ASK, then: Taken | None = None
    ) -> None:
        workspace, user = self._backend.workspace, self._backend.user
        self._take_in(source, lambda id, stop: workspace.intake.add(user, paths, id, on_clash, stop), then)

    def add_web_page(self, url: str, source: str) -> None:
        workspace, user = self._backend.workspace, self._backend.user
        self._take_in(source, lambda id, stop: [workspace.web_pages.add(user, url, id, stop)])

    def _take_in(
        self, source: str, admit: Callable[[str, threading.Event], Iterable[Receipt]], then: Taken | None = None
    ) -> None:
        workspace, user, notices = self._backend.workspace, self._backend.user, self._backend.notices
        topic, receipts = f"adding {next(self._batches)}", list[Receipt]()

        def work(stop: threading.Event) -> Iterator[Source]:
            target = workspace.sources.find_or_create(user, source)
            yield target
            for receipt in admit(target.id, stop):
                receipts.append(receipt)

        def show_progress() -> None:
            text = f"Copying into your library: {counted(len(receipts), 'file')} so far."
            notices.post(topic, text, {"Stop": stop.set})

        def finish() -> None:
            ticker.stop()
            ticker.deleteLater()
            notices.withdraw(topic)
            self._report(receipts, source, topic, then)
            if then and (ids := [receipt.document_id for receipt in receipts if receipt.document_id]):
                then(ids)

        ticker = QTimer(self, interval=_QUIET_MILLISECONDS)
        ticker.timeout.connect(show_progress)
        ticker.start()
        stop = self._backend.tasks.stream(work, self.adding_to.emit, finish)

    def _report(self, receipts: list[Receipt], source: str, topic: str, then: Taken | None) -> None:
        notices = self._backend.notices
        if clashes := [receipt for receipt in receipts if receipt.admission is Admission.CLASH]:
            paths = [receipt.path for receipt in clashes]
            choices = {
                "Replace": lambda: self.add(paths, source, OnClash.REPLACE, then),
                "Keep both": lambda: self.add(paths, source, OnClash.KEEP_BOTH, then),
            }
            lines = [f"{r.name}, from {shorten(r.namesakes[0].path or 'an earlier upload', 90)}" for r in clashes]
            notices.post(
                f"{topic} clashes", listing("This source already has a document of the same name:", lines), choices
            )
        if others := [receipt for receipt in receipts if receipt.admission is not Admission.CLASH]:
            Batch(self._backend, topic, source, others, self.document_wanted.emit)
        elif not receipts:
            notices.post("nothing added", "No files were added.")

    def _watch_ingestion(self) -> None:
        ingestion, notices = self._backend.workspace.ingestion, self._backend.notices
        if ingestion.problem == self._problem:
            return
        self._problem = ingestion.problem
        if self._problem:
            notices.post("ingestion", self._problem, {"Try again": self._resume}, caution=True)
        else:
            notices.withdraw("ingestion")

    def _resume(self) -> None:
        self._problem = None
        self._backend.workspace.ingestion.wake()

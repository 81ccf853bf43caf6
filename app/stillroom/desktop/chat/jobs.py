"""Run the long readings that turns have left, one after another, and show how far each is."""

import threading
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from stillroom.agent.events import Outcome
from stillroom.chat.jobs import Job
from stillroom.core.faults import describe
from stillroom.core.progress import Progress
from stillroom.core.text import shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, label, progress_bar, row


class JobRunner(QObject):
    advanced = Signal()
    ended = Signal(Job)
    """Its turn has a new answer."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.job: Job | None = None
        self.progress = Progress("Starting")
        self._backend = backend
        self._stop = threading.Event()

    def look(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.jobs.next(backend.user), self._start)

    def cancel(self, turn: int) -> None:
        backend = self._backend

        def cancel() -> list[Job]:
            jobs = [job for job in backend.workspace.jobs.waiting(backend.user) if job.turn == turn]
            backend.workspace.chat.cancel(backend.user, turn)
            return jobs

        def done(jobs: list[Job]) -> None:
            for job in jobs:
                self.ended.emit(job)
            if self.job and self.job.turn == turn:
                self._stop.set()

        backend.tasks.run(cancel, done)

    def _start(self, job: Job | None) -> None:
        if self.job or job is None:
            return
        backend = self._backend

        def work(stop: threading.Event) -> Iterator[Job]:
            def tell(progress: Progress) -> None:
                backend.tasks.post(partial(self._advance, progress))

            if backend.workspace.chat.take_up(backend.user, job, tell, stop).outcome is not Outcome.STOPPED:
                yield job

        def fail(error: Exception) -> None:
            backend.notices.error(f"“{shorten(job.question, 60)}” is on hold. {describe(error)}")

        self.job = job
        self._advance(Progress("Starting"))
        self._stop = backend.tasks.stream(work, self.ended.emit, self._go_on, fail)

    def _advance(self, progress: Progress) -> None:
        self.progress = progress
        self.advanced.emit()

    def _go_on(self) -> None:
        self.job = None
        self.look()


class JobStatus(QWidget):
    def __init__(self, runner: JobRunner, turn: int) -> None:
        super().__init__()
        self._runner = runner
        self._turn = turn
        self._text, self._bar = label(role="muted"), progress_bar("Reading")
        layout = row(column(self._text, self._bar), button("Cancel the reading", lambda: runner.cancel(turn)))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        runner.advanced.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        job = self._runner.job
        progress = self._runner.progress if job and job.turn == self._turn else Progress("Waiting for its turn")
        self._text.setText(f"{progress.activity}…")
        self._bar.setRange(0, progress.total)
        self._bar.setValue(progress.done)

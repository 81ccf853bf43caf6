"""Fill the user's reviews in the background, whichever page is open."""

import threading
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from stillroom.core.errors import NotFound
from stillroom.core.faults import describe
from stillroom.core.progress import Progress
from stillroom.desktop.backend import Backend
from stillroom.reviews.records import Review, Run

_AFTER_A_CHANGE_MILLISECONDS = 1500


class ReviewRunner(QObject):
    advanced = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.review_id: str | None = None
        self.progress: Progress | None = None
        self.problems: dict[str, str] = {}
        """By a review's id, why it has stopped. It is tried again once the user asks for that."""
        self._backend = backend
        self._stop = threading.Event()
        self._waiting: list[str] = []
        self._soon = QTimer(self, singleShot=True, interval=_AFTER_A_CHANGE_MILLISECONDS)
        self._soon.timeout.connect(self.look)
        backend.library_changed.connect(self._look_soon)
        backend.models_changed.connect(self._try_again)
        self._look_soon()

    def look(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.reviews.all(backend.user), self._queue, bool)

    def prefer(self, id: str) -> None:
        """The user has just started or changed this one, so any other gives way."""
        self.problems.pop(id, None)
        self._waiting = [id, *(each for each in self._waiting if each != id)]
        if self.review_id not in (None, id):
            self._waiting.append(self.review_id)
            self._stop.set()
        self._start_next()

    def interrupt(self, id: str) -> None:
        if self.review_id == id:
            self._stop.set()

    def _look_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _try_again(self) -> None:
        self.problems.clear()
        self._look_soon()

    def _queue(self, reviews: list[Review]) -> None:
        ids = (each.id for each in reviews if each.run is Run.FILLING and each.id not in self.problems)
        self._waiting = list(dict.fromkeys([*self._waiting, *ids]))
        self._start_next()

    def _start_next(self) -> None:
        if self.review_id or not self._waiting:
            return
        backend = self._backend
        id = self.review_id = self._waiting.pop(0)

        def work(stop: threading.Event) -> Iterator[Progress]:
            return backend.workspace.filling.fill(backend.user, id, stop)

        self._stop = backend.tasks.stream(work, self._advance, self._go_on, lambda error: self._fail(id, error))

    def _advance(self, progress: Progress | None) -> None:
        self.progress = progress
        self.advanced.emit()

    def _go_on(self) -> None:
        self.review_id = None
        self._advance(None)
        self._backend.tasks.post(self._start_next)  # After any error has been told.

    def _fail(self, id: str, error: Exception) -> None:
        backend = self._backend
        self.problems[id] = describe(error)
        self._waiting = [each for each in self._waiting if each != id]
        self.advanced.emit()
        backend.tasks.run(
            lambda: backend.workspace.reviews.find(backend.user, id),
            lambda review: backend.notices.error(f"The review “{review.name}” is on hold. {describe(error)}"),
            lambda failure: None if isinstance(failure, NotFound) else backend.report(failure),
        )

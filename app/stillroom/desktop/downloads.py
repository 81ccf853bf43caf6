"""The model download under way, which goes on whichever page is open."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.core.faults import describe
from stillroom.core.progress import Progress
from stillroom.core.text import size_in_words
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, caption, column, label, progress_bar, row, show_text
from stillroom.llm.models import ModelUnavailable
from stillroom.llm.shelf import ModelInfo


class Downloads(QObject):
    changed = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.progress: Progress | None = None
        self.problem: str | None = None
        self.offer: ModelInfo | None = None
        """What to try after `problem`: the same model again, or the next best."""
        self._backend = backend
        self._stop = threading.Event()

    def get(self, model: ModelInfo) -> None:
        """Install it if need be, and then use it."""
        if not self.progress:
            work = partial(self._backend.workspace.installing.chat_model, self._backend.user, model)
            self._start(work, f"Looking for {model.name}", model)

    def get_checker(self, *, multilingual: bool = False) -> None:
        workspace = self._backend.workspace
        if not self.progress:
            model = workspace.checker.multilingual if multilingual else workspace.answer_models
            self._start(model.install, "Looking for the claim checker", None)

    def _start(self, work: Callable[[threading.Event], Iterable[Progress]], what: str, model: ModelInfo | None) -> None:
        def failed(error: Exception) -> None:
            self.problem = describe(error)
            self.offer = error.alternative if isinstance(error, ModelUnavailable) else model
            self.changed.emit()

        self.problem = self.offer = None
        self._advance(Progress(what))
        self._stop = self._backend.tasks.stream(work, self._advance, lambda: self._advance(None), failed)

    def cancel(self) -> None:
        self._stop.set()

    def choose_own_file(self, parent: QWidget) -> None:
        name, _ = QFileDialog.getOpenFileName(parent, "Choose a model", filter="GGUF models (*.gguf);;All files (*)")
        models, user = self._backend.workspace.models, self._backend.user

        def work(stop: threading.Event) -> tuple[()]:
            models.use(user, models.add(user, Path(name), stop).id)
            return ()

        if name and not self.progress:
            self._start(work, f"Trying {Path(name).name}, to see what it can do", None)

    def _advance(self, progress: Progress | None) -> None:
        self.progress = progress
        self.changed.emit()


class DownloadStatus(QWidget):
    """Progress, or what went wrong and what to try next."""

    def __init__(self, downloads: Downloads) -> None:
        super().__init__()
        self._downloads = downloads
        self._activity = label(role="muted")
        self._problem = label(role="error", selectable=True)
        self._bar = progress_bar("Model download")
        self._cancel = button("Cancel", downloads.cancel)
        self._offer = button(
            "Try again", lambda: downloads.get(downloads.offer) if downloads.offer else None, "primary"
        )
        layout = row(column(self._activity, self._bar, self._problem), self._cancel, self._offer)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        downloads.changed.connect(self._refresh)
        self.hide()
        QTimer.singleShot(0, self, self._refresh)  # Showing it before it has a parent would open a window.

    def _refresh(self) -> None:
        progress, offer = self._downloads.progress, self._downloads.offer
        self.setVisible(bool(progress or self._downloads.problem))
        show_text(self._problem, self._downloads.problem)
        for part in (self._activity, self._bar, self._cancel):
            part.setVisible(bool(progress))
        self._offer.setVisible(bool(offer))
        if offer:
            self._offer.setText(caption(text := f"{'Use' if offer.path else 'Download'} {offer.name}"))
            self._offer.setAccessibleName(text)
        if progress:
            amount = f": {size_in_words(progress.done)} of {size_in_words(progress.total)}" if progress.total else "…"
            self._activity.setText(progress.activity + amount)
            self._bar.setRange(0, 1000 if progress.total else 0)
            self._bar.setValue(1000 * progress.done // max(progress.total, 1))

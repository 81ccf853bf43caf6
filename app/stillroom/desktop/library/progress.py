"""The one line that says how indexing is going, with Pause and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from stillroom.core.text import counted, time_in_words
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import column, icon_button, label, progress_bar, row
from stillroom.knowledge.ingest.controls import Backlog

_LOOK_AGAIN_MILLISECONDS = 2000


class ProgressLine(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._text = label(role="muted")
        self._bar = progress_bar("Indexing")
        self._pause = icon_button("pause", "Pause indexing", lambda: self._set_paused(True))
        self._resume = icon_button("play", "Resume indexing", lambda: self._set_paused(False))
        self._cancelling = icon_button("x", "Cancel indexing", self._cancel)
        line = row(self._text, self._pause, self._resume, self._cancelling, gap=2)
        line.setStretch(0, 1)
        self.setLayout(column(line, self._bar, gap=4))
        self.hide()
        # Work that stands still sends no news, so this asks why.
        self._quiet = QTimer(self, singleShot=True, interval=_LOOK_AGAIN_MILLISECONDS)
        self._quiet.timeout.connect(backend.read_backlog)
        backend.backlog_known.connect(self._show)
        backend.read_backlog()

    def _show(self, backlog: Backlog, done: int) -> None:
        total = done + backlog.documents
        self.setVisible(bool(backlog.documents or backlog.rereads))
        self._bar.setVisible(bool(backlog.documents))
        self._cancelling.setVisible(bool(backlog.documents))
        self._text.setText(_describe(backlog, done))
        self._bar.setRange(0, 2 * total)  # Each document is read, and then embedded.
        self._bar.setValue(2 * total - backlog.documents - backlog.unread)
        self._pause.setVisible(not backlog.paused)
        self._resume.setVisible(backlog.paused)
        if (backlog.documents or backlog.rereads) and not backlog.paused:
            self._quiet.start()

    def _set_paused(self, paused: bool) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.indexing.set_paused(backend.user, paused))

    def _cancel(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.indexing.cancel(backend.user), slow=True)


def _describe(backlog: Backlog, done: int) -> str:
    total = done + backlog.documents
    reading = f"Reading {total - backlog.unread + 1:,} of {total:,}"
    stage = reading if backlog.unread else f"Searchable by keyword; embedding {done + 1:,} of {total:,}"
    if not backlog.documents:
        stage = f"All searchable; reading {counted(backlog.rereads, 'document')} more closely"
    if backlog.paused:
        return f"Paused. {stage}"
    if backlog.gives_way:
        return f"{stage}. Waiting while the model is at work"
    return (
        f"{stage}, {time_in_words(backlog.seconds_left)} left" if backlog.seconds_left and backlog.documents else stage
    )

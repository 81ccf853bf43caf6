"""The folder that a source follows, and the questions that this can raise."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from stillroom.access.rules import Level
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, label, row, tooltip
from stillroom.desktop.notices import listing
from stillroom.knowledge.records import Source
from stillroom.knowledge.watching.records import Watch


def _settle(backend: Backend, source_id: str, *, delete: bool) -> None:
    backend.tasks.run(lambda: backend.workspace.watches.settle(backend.user, source_id, delete=delete), slow=True)


class WatchLine(QWidget):
    """Under a source's name."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._source_id = ""
        self._text = label(role="muted")
        self._answers = [
            button("Keep the documents", lambda: _settle(backend, self._source_id, delete=False)),
            button("Move them to the trash", lambda: _settle(backend, self._source_id, delete=True)),
        ]
        layout = row(self._text, *self._answers, button("Stop following", self._unfollow, "cited"))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def show_watch(self, watch: Watch | None, left_out: dict[str, str]) -> None:
        self.setVisible(bool(watch))
        if watch:
            self._source_id = watch.source_id
            count = f"  ·  {counted(len(left_out), 'file')} left out" if left_out else ""
            self._text.setText(watch.description + count)
            causes = [f"{Path(path).name}: {cause}" for path, cause in left_out.items()]
            self._text.setToolTip(tooltip(listing("Left out:", causes, 30)) if causes else "")
            for answer in self._answers:
                answer.setVisible(bool(watch.gone))

    def _unfollow(self) -> None:
        backend, id = self._backend, self._source_id
        backend.tasks.run(lambda: backend.workspace.watches.unfollow(backend.user, id))


class WatchNotices(QObject):
    """Asks, on whichever page is open, before many documents go to the trash."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._backend = backend
        self._asked: set[Watch] = set()
        self._problem: str | None = None
        backend.library_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        self._backend.tasks.run(lambda: self._backend.workspace.watches.all(self._backend.user), self._show)

    def _show(self, watches: dict[Source, Watch]) -> None:
        backend, asking = (
            self._backend,
            {watch: source for source, watch in watches.items() if watch.gone and source.level.allows(Level.WRITE)},
        )
        for watch in self._asked - asking.keys():
            backend.notices.withdraw(f"watch {watch.source_id}")
        for watch in asking.keys() - self._asked:
            choices = {
                "Keep them": partial(_settle, backend, watch.source_id, delete=False),
                "Move them to the trash": partial(_settle, backend, watch.source_id, delete=True),
            }
            text = f"{watch.description} {asking[watch].name} still has {counted(watch.gone, 'document')} from there."
            backend.notices.post(f"watch {watch.source_id}", text, choices, caution=True)
        self._asked = set(asking)
        if (problem := backend.workspace.watches.problem) and problem != self._problem:
            backend.notices.error(problem)
        self._problem = problem

"""The top-level window: it opens the workspace, takes drops, and closes everything."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow

from stillroom.core.paths import Folders
from stillroom.core.principal import Principal
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import label, shortcut
from stillroom.desktop.main_view import MainView
from stillroom.desktop.opening import OpeningPage
from stillroom.desktop.tasks import Tasks
from stillroom.desktop.theme import MARGIN
from stillroom.workspace import Workspace


class Window(QMainWindow):
    def __init__(self, folders: Folders, files: Sequence[Path] = ()) -> None:
        super().__init__()
        self.view: MainView | None = None
        self._folders = folders
        self._early_files = list(files)
        self._workspace: Workspace | None = None
        self._tasks = Tasks(self)
        # Not in the personal store, because the window needs its size before that is unlocked.
        self._geometry = QSettings(str(folders.home / "window.ini"), QSettings.Format.IniFormat)
        self._opening = OpeningPage(self._open)
        self._veil = label(role="veil")
        self._veil.setParent(self)
        self._veil.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._veil.hide()

        self.setWindowTitle("Stillroom")
        self.setAcceptDrops(True)
        self.setCentralWidget(self._opening)
        self.resize(1280, 800)
        if isinstance(saved := self._geometry.value("geometry"), QByteArray):
            self.restoreGeometry(saved)
        shortcut(self, QKeySequence.StandardKey.Close, self.close)
        shortcut(self, "Ctrl+Q", self.close)
        self._open(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.view and _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # After a move, a file manager would delete the original.
            event.accept()
            self._veil.setText(self.view.drop_hint(_local_files(event.mimeData())))
            self._veil.setGeometry(self.rect().adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN))
            self._veil.show()
            self._veil.raise_()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._veil.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        self._veil.hide()
        if self.view:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.view.drop(_local_files(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.view:
            self.view.save_state()
            self._geometry.setValue("geometry", self.saveGeometry())
            self._geometry.sync()
        self.hide()
        self._tasks.close()
        if self._workspace:
            self._workspace.close()

    def _open(self, recovery_key: str | None) -> None:
        def work() -> tuple[Workspace, Principal]:
            # Loading a native library holds every thread up, so do it before there is anything to interact with.
            for library in ("numpy", "jsonschema"):
                importlib.import_module(library)
            workspace = self._workspace = Workspace(self._folders, recovery_key=recovery_key)
            workspace.ingestion.wake()
            workspace.watches.start()
            return workspace, workspace.sign_in()

        self._opening.show_waiting()
        self._tasks.run(work, lambda opened: self._show(*opened), self._opening.show_error)

    def _show(self, workspace: Workspace, user: Principal) -> None:
        self.view = MainView(Backend(self, workspace, user, self._tasks))
        self.setCentralWidget(self.view)
        self.view.chat.composer.focus()
        if self._early_files:
            self.view.add(self._early_files)


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]

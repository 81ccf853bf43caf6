"""The top-level window: it opens and locks the workspace, and takes drops."""

import gc
import importlib
import threading
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from stillroom.accounts.backups import WHAT_STAYS, restore
from stillroom.core.faults import describe
from stillroom.core.paths import Folders
from stillroom.core.progress import Progress
from stillroom.desktop import icons
from stillroom.desktop.controls import label, shortcut
from stillroom.desktop.main_view import MainView
from stillroom.desktop.opening import OpeningPage
from stillroom.desktop.session import Session
from stillroom.desktop.tasks import Tasks
from stillroom.desktop.theme import MARGIN
from stillroom.storage.data_folder import needs_a_first_password
from stillroom.storage.unlocking import Credentials
from stillroom.workspace import Workspace

_WINDING_DOWN = "What was under way is being finished. After that, the keys leave the memory."


class Window(QMainWindow):
    def __init__(self, folders: Folders, files: Sequence[Path] = ()) -> None:
        super().__init__()
        self.view: MainView | None = None
        """None while the window is locked."""
        self.session: Session | None = None
        self._folders = folders
        self._early_files = list(files)
        self._just_opened: Workspace | None = None
        self._stop_working = threading.Event()
        self._news = ""
        self._tasks = Tasks(self)
        # Not in the personal store, because the window needs its size before that is unlocked.
        self._geometry = QSettings(str(folders.home / "window.ini"), QSettings.Format.IniFormat)
        self.opening = OpeningPage()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.opening)
        self._veil = label(role="veil")
        self._veil.setParent(self)
        self._veil.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._veil.hide()

        self.setWindowTitle("Stillroom")
        self.setAcceptDrops(True)
        self.setCentralWidget(self._pages)
        self.resize(1280, 800)
        if isinstance(saved := self._geometry.value("geometry"), QByteArray):
            self.restoreGeometry(saved)
        shortcut(self, QKeySequence.StandardKey.Close, self.close)
        shortcut(self, "Ctrl+Q", self.close)
        self.opening.opening_wanted.connect(self._open)
        self.opening.restoring_wanted.connect(self._restore)
        self.opening.rescue_wanted.connect(self._rescue)
        self.opening.key_file_chosen.connect(lambda: self._open(Credentials(), with_key_file=True))
        self.opening.stop_wanted.connect(lambda: self._stop_working.set())
        self.opening.open_with(Credentials.from_environment())

    def lock(self) -> None:
        """The screen is locked at once. An answer, a download or indexing is finished before the workspace closes."""
        if self.session and self.view:
            for find in (QApplication.activePopupWidget, QApplication.activeModalWidget):
                if above := find():
                    above.close()
            self.view = None
            self._pages.setCurrentWidget(self.opening)
            self.opening.ask_to_sign_in(_WINDING_DOWN)
            self.session.winding_down.start()

    def come_forward(self, files: Sequence[Path]) -> None:
        """While it is locked, the files wait."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        if self.view:
            self.view.add(files)
        else:
            self._early_files += files

    def report(self, error: BaseException) -> None:
        """An error that nothing caught, on any thread."""
        told = describe(error)
        self._tasks.post(lambda: self.view.backend.notices.error(told) if self.view else None)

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
        if self.session:
            self._geometry.setValue("geometry", self.saveGeometry())
            self._geometry.sync()
        self.hide()
        self._tasks.close()
        self._end_session()
        if self._just_opened:
            self._just_opened.close()

    def _open(self, credentials: Credentials, *, with_key_file: bool = False) -> None:
        def work() -> Workspace | None:
            _settle()
            self._tasks.post(icons.draw_all)
            if not with_key_file and needs_a_first_password(self._folders, credentials):
                return None
            self._just_opened = Workspace(self._folders, credentials)
            return self._just_opened

        def then(workspace: Workspace | None) -> None:
            self._show(workspace) if workspace else self.opening.ask_for_a_first_password()

        self._tasks.run(work, then, self.opening.show_error)

    def _show(self, workspace: Workspace) -> None:
        self._just_opened = None
        self.opening.forget_secrets()
        if self.session and self.session.workspace.is_like(workspace):
            workspace.close()
            self.session.winding_down.stop()
            self.session.watch_for_idleness()
        else:
            self._end_session()
            self.session = self._begin_session(workspace)
        self._tasks.post(self._reveal)  # Building the view and first painting it would be too long a stall together.

    def _reveal(self) -> None:
        if self.session is None:
            return
        self.view = self.session.view
        self._pages.setCurrentWidget(self.view)
        self.view.chat.composer.focus()
        if self._news:
            self.view.backend.notices.post("restored", self._news)
        self.view.add(self._early_files)
        self._early_files, self._news = [], ""

    def _begin_session(self, workspace: Workspace) -> Session:
        session = Session(self._pages, workspace)
        self._pages.addWidget(session.view)
        session.idle.connect(self.lock)
        session.revoked.connect(self.lock)
        session.finished.connect(self._end_session)
        session.view.backend.locking_wanted.connect(self.lock)
        session.view.backend.restoring_wanted.connect(self._ask_for_passphrase)
        return session

    def _end_session(self) -> None:
        session, self.session, self.view = self.session, None, None
        if session:
            session.close()
            self._pages.removeWidget(session.view)
            session.view.deleteLater()
            session.deleteLater()
            self.opening.show_about("")

    def _ask_for_passphrase(self, backup: Path) -> None:
        signs_in = bool(self.session and self.session.workspace.data.way_in)
        self._end_session()
        self.opening.ask_for_passphrase(backup, signs_in=signs_in)

    def _restore(self, backup: Path, passphrase: str, given: Credentials) -> None:
        def work(stop: threading.Event) -> Iterator[Progress]:
            try:
                aside = yield from restore(
                    self._folders, backup, passphrase, replace=True, stop=stop, credentials=given
                )
            except Exception as error:
                self._tasks.post(partial(self.opening.ask_for_passphrase, backup, error))
            else:
                self._news = "The backup is restored." + (
                    f" The library that was here is in {aside}. {WHAT_STAYS}" if aside else ""
                )
                self._tasks.post(lambda: self.opening.open_with(Credentials()))

        self._end_session()
        self._stop_working = self._tasks.stream(work, self.opening.show_progress, bool)

    def _rescue(self, folder: Path, given: Credentials) -> None:
        def work(stop: threading.Event) -> Iterator[str]:
            from stillroom.rescue.rescue import rescue

            try:
                yield rescue(self._folders, given, folder, stop).description
            except Exception as error:
                self._tasks.post(partial(self.opening.show_error, error))

        self._stop_working = self._tasks.stream(work, self.opening.show_rescued, bool)


@cache
def _settle() -> None:
    """Loading a native library holds every thread up, and so does a full garbage collection.

    So they are loaded before there is anything to interact with, and the collector is told to pass over all that is
    loaded. That happens only once, before any key is in the memory: what it passes over may never be freed.
    """
    for library in ("numpy", "jsonschema"):
        importlib.import_module(library)
    gc.freeze()


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]

"""All that the window holds of one user, from their sign-in until their keys leave the memory."""

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from stillroom.desktop.backend import Backend
from stillroom.desktop.main_view import MainView
from stillroom.desktop.tasks import Tasks
from stillroom.workspace import Workspace

MILLISECONDS_PER_MINUTE = 60_000
_ASK_MILLISECONDS = 500
_INPUT = {QEvent.Type[name] for name in ("KeyPress", "MouseButtonPress", "MouseMove", "Wheel", "TouchBegin", "Drop")}


class Session(QObject):
    idle = Signal()
    revoked = Signal()
    """An admin has disabled the user, changed their role, or reset their password."""
    finished = Signal()
    """While `winding_down`: no answer, download or indexing is under way any more."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.tasks = Tasks(self)
        self._idle = QTimer(self, singleShot=True, interval=0)
        self.winding_down = QTimer(self, interval=_ASK_MILLISECONDS)
        workspace.ingestion.wake()
        workspace.watches.start()
        backend = Backend(self, workspace, workspace.user, self.tasks)
        self.view = MainView(backend, parent)
        self._idle.timeout.connect(self.idle)
        self.winding_down.timeout.connect(lambda: self.tasks.run(self._is_indexing, self._on_indexing, self._give_up))
        self.winding_down.timeout.connect(self.view.chat.give_up_on_approval)
        backend.privacy_changed.connect(self.watch_for_idleness)
        backend.library_changed.connect(self._check_the_sign_in)  # Another process's writes come as this.
        self.watch_for_idleness()
        if handle := parent.window().windowHandle():  # It gets all input, and few other events.
            handle.installEventFilter(self)

    def watch_for_idleness(self) -> None:
        account, user = self.workspace.account, self.workspace.user
        self.tasks.run(lambda: account.lock_minutes(user) * account.key_status(user).has_password, self._count_down)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT and self._idle.isActive():
            self._idle.start()
        return False

    def close(self) -> None:
        self.winding_down.stop()
        self._idle.stop()
        self.view.save_state()
        self.tasks.close()
        self.view.serving.close()
        self.workspace.close()

    def _check_the_sign_in(self) -> None:
        account, user = self.workspace.account, self.workspace.user
        self.tasks.run(lambda: account.is_signed_in(user), lambda holds: None if holds else self.revoked.emit())

    def _count_down(self, minutes: int) -> None:
        if minutes:
            self._idle.start(minutes * MILLISECONDS_PER_MINUTE)
        else:
            self._idle.stop()

    def _is_indexing(self) -> bool:
        return self.workspace.indexing.is_busy(self.workspace.user)

    def _on_indexing(self, indexing: bool) -> None:
        if self.winding_down.isActive() and not (indexing or self.tasks.busy):
            self.finished.emit()

    def _give_up(self, error: Exception) -> None:
        self._on_indexing(False)

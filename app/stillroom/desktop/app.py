"""Start Qt and show the window."""

import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from stillroom.core.paths import Folders
from stillroom.desktop import theme
from stillroom.desktop.icons import icon
from stillroom.desktop.instance import Instance
from stillroom.desktop.window import Window


def prepare(app: QApplication) -> None:
    # One repaint takes the interpreter's lock hundreds of times, and by default may wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    app.setApplicationName("Stillroom")
    app.setDesktopFileName("stillroom")
    app.setWindowIcon(icon("stillroom"))
    theme.follow_system(app)


def run(files: Sequence[Path], instance: Instance) -> int:
    app = QApplication(sys.argv[:1])
    prepare(app)
    window = Window(Folders.from_environment(), files)
    window.show()
    sys.excepthook = lambda _, error, __: window.report(error)
    threading.excepthook = lambda failed: window.report(failed.exc_value) if failed.exc_value else None
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    if sys.platform == "darwin":
        app.installEventFilter(_FinderOpenings(window))

    def take_notes() -> None:
        for given in instance.notes():
            window.come_forward(given)

    heartbeat = QTimer(window, interval=250)  # It also lets Python see a signal, which it does only while it runs.
    heartbeat.timeout.connect(take_notes)
    heartbeat.start()
    return app.exec()


class _FinderOpenings(QObject):
    """macOS gives files as events, and not as arguments."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._window.come_forward([Path(event.file())])
        return False

"""Start Qt and show the window."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from stillroom.core.paths import Folders
from stillroom.desktop import theme
from stillroom.desktop.icons import icon
from stillroom.desktop.window import Window


def prepare(app: QApplication) -> None:
    # One repaint takes the interpreter's lock hundreds of times, and by default may wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    app.setApplicationName("Stillroom")
    app.setWindowIcon(icon("stillroom"))
    theme.follow_system(app)


def run(files: Sequence[Path]) -> int:
    app = QApplication(sys.argv[:1])
    prepare(app)
    window = Window(Folders.from_environment(), files)
    window.show()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    heartbeat = QTimer(window, interval=250)  # Python sees a signal only while it is running code.
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    return app.exec()

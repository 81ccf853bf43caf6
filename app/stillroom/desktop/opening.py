"""The page shown until the library is open, which asks for the recovery key if it has to."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from stillroom.desktop.controls import button, centred, column, field, frame, label, row, show_text
from stillroom.desktop.tasks import describe
from stillroom.desktop.theme import MARGIN
from stillroom.storage.keys import Locked


class OpeningPage(QWidget):
    def __init__(self, open_with: Callable[[str | None], None]) -> None:
        super().__init__()
        self._title = label(role="title")
        self._problem = label(role="muted", selectable=True)
        self._key = field("Recovery key")
        self._key.returnPressed.connect(lambda: open_with(self._key.text()))
        self._recovery = frame(row(self._key, button("Unlock", lambda: open_with(self._key.text()), "primary")))
        self._again = frame(row(button("Try again", lambda: open_with(None)), None))
        content = frame(column(self._title, self._problem, self._recovery, self._again, gap=MARGIN))
        self.setLayout(column(None, centred(content), None))

    def show_waiting(self) -> None:
        self._title.setText("Opening your library…")
        for part in (self._problem, self._recovery, self._again):
            part.hide()

    def show_error(self, error: Exception) -> None:
        locked = isinstance(error, Locked)
        self._title.setText("Your library is locked" if locked else "Your library cannot be opened")
        show_text(self._problem, describe(error))
        self._recovery.setVisible(locked)
        self._again.show()
        self._key.setFocus()

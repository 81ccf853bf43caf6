"""Plain text that is shown only when it is asked for."""

from PySide6.QtWidgets import QWidget

from stillroom.desktop.controls import button, caption, column, frame, label, row
from stillroom.desktop.icons import icon
from stillroom.desktop.theme import GAP


class Fold(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._text = ""
        self._label = label(role="muted", selectable=True)
        self._body = frame(column(self._label, margin=GAP + 2), "card")
        self._toggle = button(title, self._flip, "quiet", "chevron-right")
        self._toggle.setText(caption(f" {title}"))
        self.setLayout(column(row(self._toggle, None), self._body, gap=4))
        self._body.hide()
        self.hide()

    def append(self, text: str) -> None:
        self.set_text(self._text + text)

    def set_text(self, text: str) -> None:
        self._text = text
        self.setVisible(bool(text.strip()))
        if not self._body.isHidden():
            self._label.setText(text.strip())

    def _flip(self) -> None:
        self._body.setVisible(self._body.isHidden())
        self._toggle.setIcon(icon("chevron-right" if self._body.isHidden() else "chevron-down"))
        self.set_text(self._text)

"""Cards that are shown only when they are asked for."""

from PySide6.QtWidgets import QLayout, QWidget

from stillroom.desktop.controls import button, caption, column, frame, label, row
from stillroom.desktop.icons import icon
from stillroom.desktop.theme import GAP


class Fold(QWidget):
    """A title that opens a card. It starts hidden, and a subclass's `_refresh` shows it and fills the open card."""

    def __init__(self, title: str, content: QLayout) -> None:
        super().__init__()
        self._toggle = button(title, self._flip, "quiet", "chevron-right")
        self._toggle.setText(caption(f" {title}"))
        self._body = frame(content, "card")
        self._layout = column(row(self._toggle, None), self._body, gap=4)
        self.setLayout(self._layout)
        self._body.hide()
        self.hide()

    def _flip(self) -> None:
        self._body.setVisible(self._body.isHidden())
        self._toggle.setIcon(icon("chevron-right" if self._body.isHidden() else "chevron-down"))
        self._refresh()

    def _refresh(self) -> None:
        raise NotImplementedError


class TextFold(Fold):
    def __init__(self, title: str) -> None:
        text = label(role="muted", selectable=True)
        super().__init__(title, column(text, margin=GAP + 2))
        self._label, self._text = text, ""

    def set_text(self, text: str) -> None:
        self._text = text
        self._refresh()

    def _refresh(self) -> None:
        self.setVisible(bool(self._text.strip()))
        if not self._body.isHidden():
            self._label.setText(self._text.strip())

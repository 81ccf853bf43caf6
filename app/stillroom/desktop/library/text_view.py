"""Plain text of any length. Qt is handed more of it as the reader nears the end."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

_AT_ONCE = 20_000


class TextView(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(name)
        self._text = ""
        self._shown = 0
        self.verticalScrollBar().valueChanged.connect(self._extend)

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text, self._shown = text, _AT_ONCE
            self.setPlainText(text[:_AT_ONCE])

    def _extend(self, position: int) -> None:
        bar = self.verticalScrollBar()
        if self._shown < len(self._text) and position >= bar.maximum() - bar.pageStep():
            start, self._shown = self._shown, self._shown + _AT_ONCE
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(self._text[start : self._shown])

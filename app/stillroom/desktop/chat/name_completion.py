"""Complete a document's name after an `@` in the question box."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit

from stillroom.core.text import fold
from stillroom.desktop.backend import Backend

_TYPED = re.compile(r"(?:^|\s)(@(?!\s)[^@\n]{0,60})$")
"""Not the sign within an email address."""
_MOST_SHOWN, _WIDTH = 50, 420
_ID = Qt.ItemDataRole.UserRole


class NameCompletion(QObject):
    chosen = Signal(str)
    """The document's id."""

    def __init__(self, backend: Backend, editor: QPlainTextEdit, sources: Callable[[], Sequence[str] | None]) -> None:
        super().__init__(editor)
        self._backend = backend
        self._editor = editor
        self._sources = sources
        self._names: dict[str, str] | None = None
        """Read afresh for each `@`."""
        self._model = QStandardItemModel(self)
        self._completer = QCompleter(self._model, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(editor)
        popup = self._completer.popup()
        assert popup
        self.popup = popup
        self.popup.setAccessibleName("Documents to ask about")
        self._completer.activated[QModelIndex].connect(self._choose)  # type: ignore[index]
        editor.textChanged.connect(self._offer)

    def _typed(self) -> str | None:
        cursor = self._editor.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return found[1] if (found := _TYPED.search(cursor.selectedText())) else None

    def _offer(self) -> None:
        if (typed := self._typed()) is None:
            self._names = None
            self.popup.hide()
        elif self._names is None:
            backend, sources, self._names = self._backend, self._sources(), {}
            backend.tasks.run(lambda: backend.workspace.documents.names(backend.user, sources), self._on_names)
        else:
            self._show(fold(typed[1:]).split(), self._names)

    def _on_names(self, names: dict[str, str]) -> None:
        self._names = names
        self._offer()

    def _show(self, wanted: Sequence[str], names: dict[str, str]) -> None:
        fitting = sorted((name, id) for id, name in names.items() if all(word in fold(name) for word in wanted))
        self._model.clear()
        for name, id in fitting[:_MOST_SHOWN]:
            self._model.appendRow(item := QStandardItem(name))
            item.setData(id, _ID)
        if not fitting:
            self.popup.hide()
            return
        place = self._editor.cursorRect()
        place.setWidth(_WIDTH)
        self._completer.complete(place)
        self.popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _choose(self, index: QModelIndex) -> None:
        id, cursor = index.data(_ID), self._editor.textCursor()
        typed = (self._typed() or "").encode("utf-16-le")  # Qt counts in its units.
        cursor.setPosition(cursor.position() - len(typed) // 2, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        self.chosen.emit(id)

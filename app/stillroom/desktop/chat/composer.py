"""The box where a question is typed."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QMimeData, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QInputMethodEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.chosen_documents import ChosenDocuments
from stillroom.desktop.chat.name_completion import NameCompletion
from stillroom.desktop.chat.thumbnails import as_png, thumbnails
from stillroom.desktop.controls import button, clear, column, frame, icon_button, label, row, styled, tooltip
from stillroom.desktop.theme import GAP

_MOST_LINES = 8
_FOR_THE_POPUP = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Escape)


class Composer(QFrame):
    submitted = Signal(str)
    draft_submitted = Signal(str)
    stop_wanted = Signal()
    files_wanted = Signal()
    edit_cancelled = Signal()
    images_changed = Signal()

    def __init__(self, backend: Backend, sources: Callable[[], Sequence[str] | None]) -> None:
        super().__init__()
        self.editor = _Editor()
        self.chosen = ChosenDocuments(backend)
        self.completion = NameCompletion(backend, self.editor, sources)
        self.completion.chosen.connect(lambda id: self.chosen.add([id]))
        self.editor.popup = self.completion.popup
        self.images: list[bytes] = []
        self._pictures = row()
        self._remove = icon_button("x", "Remove the images", lambda: self.set_images(()))
        self._attached = frame(row(self._pictures, self._remove, None))
        self._send = button("Send", self._submit, "primary")
        self._stop = button("Stop", self.stop_wanted.emit, icon_name="square")
        hint = label("Sending replaces that question, and everything after it.", "muted")
        self._editing = frame(row(hint, icon_button("x", "Cancel editing", self.edit_cancelled.emit)))
        self._check = button(
            "Check as a draft", lambda: self.draft_submitted.emit(self.text.strip()), "quiet", "list-checks"
        )
        self._check.setToolTip(tooltip("Check each claim of this text against your documents."))
        tools = row(
            icon_button("file-plus", "Add files", self.files_wanted.emit), None, self._check, self._send, self._stop
        )
        styled(self, "card").setLayout(
            column(self._editing, self.chosen, self._attached, self.editor, tools, margin=GAP + 2, gap=4)
        )
        self._editing.hide()
        self._attached.hide()
        self.editor.image_pasted.connect(lambda image: self.set_images([*self.images, as_png(image)]))
        self._busy = False
        self.editor.entered.connect(self._submit)
        self.editor.textChanged.connect(self._refresh)
        self._refresh()

    @property
    def text(self) -> str:
        return self.editor.toPlainText()

    def set_text(self, text: str, *, editing: bool = False) -> None:
        self.editor.setPlainText(text)
        self.editor.moveCursor(QTextCursor.MoveOperation.End)
        self._editing.setVisible(editing)

    def set_images(self, images: Sequence[bytes]) -> None:
        self.images = list(images)
        clear(self._pictures)
        for view in thumbnails(images):
            self._pictures.addWidget(view)
        self._attached.setVisible(bool(images))
        self.images_changed.emit()

    def set_busy(self, busy: bool) -> None:
        self._busy = busy
        self._refresh()

    def focus(self) -> None:
        self.editor.setFocus()

    def _refresh(self) -> None:
        self._send.setEnabled(bool(self.text.strip()))
        self._send.setVisible(not self._busy)
        self._check.setVisible(bool(self.text.strip()) and not self._busy)
        self._stop.setVisible(self._busy)

    def _submit(self) -> None:
        if self.text.strip() and not self._busy:
            self.submitted.emit(self.text.strip())


class _Editor(QPlainTextEdit):
    entered = Signal()
    image_pasted = Signal(QImage)

    def __init__(self) -> None:
        super().__init__(placeholderText="Ask, type @ to choose a document, or drop files here", tabChangesFocus=True)
        self.setAccessibleName("Question")
        self.setAcceptDrops(False)  # Dropped files are for the window.
        self.popup: QWidget | None = None
        self._composing = False
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit(QSizeF(0, 1))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if source.hasImage() and not source.text().strip():  # A spreadsheet copies its cells as both.
            self.image_pasted.emit(source.imageData())
        else:
            super().insertFromMimeData(source)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.popup and self.popup.isVisible() and event.key() in _FOR_THE_POPUP:
            event.ignore()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        elif not self._composing:
            self.entered.emit()

    def _fit(self, size: QSizeF) -> None:
        """A plain text document gives its height in lines."""
        self.setFixedHeight(min(max(int(size.height()), 1), _MOST_LINES) * (self.fontMetrics().lineSpacing() + 1) + 12)

"""One note: read with its references, or being written. It is saved as the user types."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from stillroom.core.citation import CitedText
from stillroom.core.text import shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.answer_text import AnswerText
from stillroom.desktop.clipboard import copy_part
from stillroom.desktop.controls import button, clear, column, field, frame, icon_button, row, scrolling, styled, tooltip
from stillroom.notes.records import Note

_SAVE_MILLISECONDS = 600
_MOST_LISTED = 40


class NoteEditor(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.note: Note | None = None
        self._backend = backend
        self.title, self.shown = field("Title"), AnswerText()
        self.text = styled(QPlainTextEdit(placeholderText="Your note", tabChangesFocus=True), "exact")
        self.text.setAccessibleName("Your note")
        self.text.setMinimumHeight(220)
        self._edit = button("Edit", lambda: self.set_writing(self.text.isHidden()), icon_name="pencil")
        copy = icon_button("copy", "Copy", lambda: copy_part(self.note.as_part) if self.note else None)
        self._references = column(gap=0)
        content = scrolling(frame(column(self.shown, self.text, self._references, None)))
        self.setLayout(column(row(self.title, self._edit, copy), content))
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_MILLISECONDS)
        self._saving.timeout.connect(self._save)
        self.title.textEdited.connect(lambda: self._saving.start())
        self.text.textChanged.connect(lambda: self._saving.start() if self.text.isVisible() else None)
        self.shown.citation_clicked.connect(self._open)
        backend.closing.connect(self.save_now)

    def show_note(self, note: Note | None) -> None:
        """What is being typed is not replaced by what was saved a moment ago."""
        is_same = bool(note and self.note and (note.id, note.citations) == (self.note.id, self.note.citations))
        if not is_same:
            self.save_now()
        self.note = note
        self.setVisible(note is not None)
        if note:
            self.shown.show_markdown(CitedText(note.as_part.markdown, note.citations))
        if note and not is_same:
            self.set_writing(False)
            self.title.setText(note.title)
            self.text.setPlainText(note.text)
            self._list_references(note)

    def set_writing(self, writing: bool) -> None:
        self.save_now()
        self.text.setVisible(writing)
        self.shown.setVisible(not writing)
        self._edit.setText(" Done" if writing else " Edit")
        if writing:
            self.text.setFocus()

    def save_now(self) -> None:
        if self._saving.isActive():
            self._saving.stop()
            self._save()

    def _save(self) -> None:
        if note := self.note:
            edit = partial(self._backend.workspace.notes.edit, self._backend.user, note.id)
            self._backend.tasks.run(partial(edit, self.title.text(), self.text.toPlainText()))

    def _list_references(self, note: Note) -> None:
        clear(self._references)
        for cited in note.citations[:_MOST_LISTED]:
            link = button(f"[{cited.number}]  {cited.place}", partial(self._open, cited.number), "cited")
            link.setToolTip(tooltip(shorten(cited.quote, 400)))
            link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._references.addWidget(link)

    def _open(self, number: int) -> None:
        if self.note:
            self._backend.reading_wanted.emit(next(each for each in self.note.citations if each.number == number))

"""The user's highlights, notes and saved answers."""

from datetime import datetime
from functools import partial

from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QSplitter

from stillroom.chat.export.memo import FORMATS
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, frame, label, row, search_field, shortcut, show_text
from stillroom.desktop.notes.editor import NoteEditor
from stillroom.desktop.saving import export_file
from stillroom.desktop.table import Column, Table
from stillroom.desktop.theme import MARGIN
from stillroom.notes.records import Note

_EMPTY = "Select words in a document to highlight them, choose Save under an answer, or write a new note."
_COLUMNS = (
    Column("Note", lambda note: note.heading),
    Column("Document", lambda note: note.citations[0].passage.document if note.citations else "", 170),
    Column("Changed", lambda note: datetime.fromtimestamp(note.updated).strftime("%d %b %Y"), 104),
)


class NotesPage(QSplitter):
    def __init__(self, backend: Backend) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._backend, self._notes = backend, backend.workspace.notes
        self._to_open: tuple[str, bool] | None = None
        """A note's id, and whether it is to be written in."""
        self._words, self.table, self.editor = (
            search_field("Search notes"),
            Table("Notes", _COLUMNS),
            NoteEditor(backend),
        )
        self._empty = label(role="muted")
        self._export, self._delete = (
            button("Export…", self._export_notes, icon_name="download"),
            button("Delete…", self._ask_to_delete),
        )
        header = row(label("Notes", "title"), None, button("New note", self._add, "primary", "plus"))
        self.addWidget(
            frame(
                column(header, row(self._words, self._export, self._delete), self._empty, self.table, margin=MARGIN + 8)
            )
        )
        self.addWidget(frame(column(self.editor, margin=MARGIN + 8), "panel"))
        self.setSizes([1100, 900])
        self.editor.hide()
        self._words.textChanged.connect(self._reload)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        for changed in (backend.notes_changed, backend.library_changed, backend.privacy_changed, backend.team_changed):
            changed.connect(self._reload)
        shortcut(self.table, QKeySequence.StandardKey.Delete, self._ask_to_delete, local=True)

    def open(self, id: str, *, writing: bool = False) -> None:
        self._to_open = id, writing
        self._words.clear()
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if self.isVisible():
            self._backend.tasks.run(partial(self._notes.all, self._backend.user, self._words.text()), self._show)

    def _show(self, notes: list[Note]) -> None:
        opening = self._to_open if self._to_open and any(each.id == self._to_open[0] for each in notes) else None
        self.table.show_items(notes)
        if opening:
            self._to_open = None
            self.table.select({opening[0]})
        self._show_selection()
        if opening and opening[1]:
            self.editor.set_writing(True)
        show_text(self._empty, None if notes else "No note has these words." if self._words.text() else _EMPTY)
        self._export.setEnabled(bool(notes))

    def _show_selection(self) -> None:
        chosen = self.table.selected()
        self.editor.show_note(chosen[0] if len(chosen) == 1 else None)
        self._delete.setEnabled(bool(chosen))

    def _add(self) -> None:
        add = partial(self._notes.add, self._backend.user, "", "")
        self._backend.tasks.run(add, lambda note: self.open(note.id, writing=True))

    def _export_notes(self) -> None:
        """The selected ones, or else all that are listed, the oldest first."""
        self.editor.save_now()
        ids = [each.id for each in reversed(self.table.selected() or self.table.rows.items)]
        write = partial(self._notes.export, self._backend.user, ids)
        self._backend.tasks.run(lambda: None, lambda _: export_file(self, self._backend, "Notes", FORMATS, write))

    def _ask_to_delete(self) -> None:
        if ids := [each.id for each in self.table.selected()]:
            self.editor.save_now()
            delete = partial(self._notes.delete, self._backend.user, *ids)
            text = f"Delete {counted(len(ids), 'note')}? This cannot be undone."
            self._backend.notices.confirm(text, "Delete", lambda: self._backend.tasks.run(delete))

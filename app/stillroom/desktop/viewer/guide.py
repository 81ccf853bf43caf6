"""Beside a document: its outline, and the user's notes on it."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtWidgets import QListView, QTabWidget

from stillroom.core.structure import Section
from stillroom.core.text import shorten
from stillroom.desktop.controls import styled
from stillroom.notes.records import Note, NoteKind

_MOST_SECTIONS = 5000


class Guide(QTabWidget):
    section_chosen = Signal(Section)
    note_chosen = Signal(Note)

    def __init__(self) -> None:
        super().__init__()
        self._sections: Sequence[Section] = ()
        self._notes: Sequence[Note] = ()
        self._lines = QStringListModel(self), QStringListModel(self)
        self.outline, self.notes = QListView(), QListView()
        for view, lines, name in zip((self.outline, self.notes), self._lines, ("Outline", "Notes"), strict=True):
            view.setModel(lines)
            view.setAccessibleName(name)
            view.setUniformItemSizes(True)
            view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
            view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            view.setSizeAdjustPolicy(QListView.SizeAdjustPolicy.AdjustIgnored)
            self.addTab(view, name)
            for chosen in (view.clicked, view.activated):
                chosen.connect(self._choose)
        styled(self, "compact")

    def show_sections(self, sections: Sequence[Section]) -> None:
        """Of a very long outline, the lowest levels are left out. Items such as (a) always are."""
        shown = [each for each in sections if each.title or not each.number.endswith(")")]
        while len(shown) > _MOST_SECTIONS and (lowest := max(each.level for each in shown)) > 1:
            shown = [each for each in shown if each.level < lowest]
        self._sections = shown
        lines = ["   " * (each.level - 1) + each.name[:100] for each in shown]
        self._lines[0].setStringList(lines or ["It has no headings."])

    def show_notes(self, notes: Sequence[Note]) -> None:
        self._notes = notes
        self._lines[1].setStringList(list(map(_line, notes)) or ["Select words to highlight them."])
        self.setTabText(1, f"Notes ({len(notes):,})" if notes else "Notes")

    def _choose(self, index: QModelIndex) -> None:
        if index.model() is self._lines[0] and self._sections:
            self.section_chosen.emit(self._sections[index.row()])
        elif index.model() is self._lines[1] and self._notes:
            self.note_chosen.emit(self._notes[index.row()])


def _line(note: Note) -> str:
    page = note.citations[0].passage.page if note.kind is NoteKind.HIGHLIGHT else None
    return shorten(f"p. {page}: {note.heading}" if page else note.heading, 100)

"""The chips above the question box: the documents that the user has chosen to ask about."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from stillroom.core.naming import DocumentName
from stillroom.core.text import shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, clear, icon_button, label, row, tooltip

_CHIPS = 3
_NAME_CHARACTERS = 34
_GONE = "A document that has gone"


class ChosenDocuments(QFrame):
    changed = Signal()
    """By the user."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.ids: list[str] = []
        self._backend = backend
        self._names: dict[str, str] | None = None
        self._chips = row(gap=4)
        everything = icon_button("x", "Ask of all documents", lambda: self.choose(()))
        self.setLayout(row(label("Asking about", "muted", wrap=False), self._chips, everything, None, gap=6))
        backend.library_changed.connect(self._look_up_names)
        self.hide()

    def show_ids(self, ids: Sequence[str]) -> None:
        self.ids = list(dict.fromkeys(ids))
        self.setVisible(bool(ids))
        self._look_up_names()

    def choose(self, ids: Sequence[str]) -> None:
        self.show_ids(ids)
        self.changed.emit()

    def add(self, ids: Sequence[str]) -> None:
        self.choose([*self.ids, *ids])

    def remove(self, id: str) -> None:
        self.choose([each for each in self.ids if each != id])

    def _look_up_names(self) -> None:
        backend, ids = self._backend, self.ids
        if ids:
            backend.tasks.run(lambda: backend.workspace.documents.among(backend.user, ids), partial(self._show, ids))
        else:
            self._show(ids, [])

    def _show(self, ids: list[str], found: list[DocumentName]) -> None:
        known = {each.id: each.name for each in found}
        names = {id: known.get(id, _GONE) for id in ids}
        if ids is not self.ids or names == self._names:
            return
        self._names = names
        clear(self._chips)
        for id in ids[:_CHIPS]:
            chip = button(shorten(names[id], _NAME_CHARACTERS), partial(self.remove, id), "chip", "x")
            chip.setAccessibleName(f"Stop asking about {names[id]}")
            chip.setToolTip(tooltip(chip.accessibleName()))
            chip.setMinimumWidth(40)
            self._chips.addWidget(chip)
        if rest := ids[_CHIPS:]:
            self._chips.addWidget(more := label(f"and {len(rest):,} more", "muted", wrap=False))
            more.setToolTip(tooltip(shorten(", ".join(names[id] for id in rest), 1000)))

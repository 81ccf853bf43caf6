"""The tags of the selected documents, and the field that adds one."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QWidget

from stillroom.core.text import shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, clear, field, row

_MOST_SHOWN = 8


class Tagging(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._ids: Sequence[str] = ()
        self._own: list[str] = []
        self._chips, self._new, self._known = row(gap=4), field("Add a tag"), QStringListModel(self)
        self._new.setMaximumWidth(150)
        self._new.setCompleter(QCompleter(self._known, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
        self.setLayout(row(self._new, self._chips, None, gap=4))
        self._new.returnPressed.connect(self._add)

    def show_tags(self, ids: Sequence[str], tags: Mapping[str, Sequence[str]]) -> None:
        """`tags` has those of every document, by its id."""
        self._ids, own = ids, sorted({tag for id in ids for tag in tags.get(id, ())})
        if (known := sorted({tag for each in tags.values() for tag in each})) != self._known.stringList():
            self._known.setStringList(known)
        if own != self._own:
            self._own = own
            clear(self._chips)
            for tag in own[:_MOST_SHOWN]:
                self._chips.addWidget(chip := button(shorten(tag, 24), partial(self._remove, tag), "chip", "x"))
                chip.setAccessibleName(f"Remove the tag {tag}")
                chip.setMinimumWidth(40)

    def _add(self) -> None:
        if tag := self._new.text().strip():
            self._new.clear()
            self._backend.tasks.run(partial(self._backend.workspace.tags.add, self._backend.user, tag, self._ids))

    def _remove(self, tag: str) -> None:
        self._backend.tasks.run(partial(self._backend.workspace.tags.remove, self._backend.user, tag, self._ids))

"""A source's trash, and the notice that something has gone there."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from stillroom.core.text import counted, size_in_words
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, label, row
from stillroom.desktop.table import Column, Table, moment
from stillroom.knowledge.trash.records import KEPT_DAYS, Trashed, in_words

_ABOUT = (
    f"Documents that were replaced, or whose files have gone, stay here for {KEPT_DAYS} days. They are not searched."
)
_COLUMNS = (
    Column("Name", lambda entry: entry.name),
    Column("Why", lambda entry: entry.why, 210),
    Column("Since", lambda entry: moment(entry.trashed), 176),
    Column("Size", lambda entry: size_in_words(entry.size), 90),
)
_TOLD_UNTIL = "trash_told_until"


class TrashTab(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._entries: list[Trashed] = []
        self.table = Table("Trash", _COLUMNS, lambda entry: entry.path or entry.name)
        self._restore = button("Restore", self._restore_selected, "primary")
        self._empty = button("Empty the trash…", self._ask_to_empty)
        self._compare = button(
            "Compare", lambda: backend.comparing_wanted.emit([e.id for e in self.table.selected()][::-1])
        )
        top = row(label(_ABOUT, "muted"), self._compare, self._restore, self._empty)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.table))
        self.table.selectionModel().selectionChanged.connect(self._enable_buttons)

    def show_entries(self, entries: list[Trashed]) -> None:
        if entries != self._entries:
            self._entries = entries
            self.table.rows.replace(entries)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        self._restore.setEnabled(bool(self.table.selected()))
        self._compare.setEnabled(0 < len(self.table.selected()) <= 2)
        self._empty.setEnabled(bool(self._entries))

    def _restore_selected(self) -> None:
        backend, chosen = self._backend, self.table.selected()
        backend.tasks.run(
            lambda: [backend.workspace.trash.restore(backend.user, entry.id) for entry in chosen],
            lambda _: backend.notices.post("trash", f"Restored {counted(len(chosen), 'document')}."),
            slow=True,
        )

    def _ask_to_empty(self) -> None:
        backend, sources = self._backend, list({entry.source_id for entry in self._entries})
        backend.notices.confirm(
            f"Erase {counted(len(self._entries), 'document')} for good?",
            "Erase",
            lambda: backend.tasks.run(lambda: backend.workspace.trash.empty(backend.user, sources), slow=True),
        )


class TrashNotices(QObject):
    """Says, on whichever page is open, what has gone to the trash since the user was last told."""

    def __init__(self, backend: Backend, show_trash: Callable[[str], None]) -> None:
        """`show_trash` is given a source's id."""
        super().__init__(backend)
        self._backend = backend
        self._show_trash = show_trash
        self._told: list[Trashed] = []
        backend.library_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        workspace, user = self._backend.workspace, self._backend.user

        def news() -> list[Trashed]:
            told_until = workspace.preferences(user).get(_TOLD_UNTIL, 0)
            if found := [entry for entry in workspace.trash.all(user) if entry.trashed > told_until]:
                workspace.preferences(user).set(_TOLD_UNTIL, found[0].trashed)
            return found

        self._backend.tasks.run(news, self._tell, bool)

    def _tell(self, entries: list[Trashed]) -> None:
        """A notice that is still there grows, so that a batch is told as one."""
        if entries:
            notices = self._backend.notices
            self._told = entries + (self._told if self._told and in_words(self._told) in notices.texts else [])
            choices = {"Show the trash": lambda: self._show_trash(entries[0].source_id)}
            notices.post("trash", in_words(self._told), choices)

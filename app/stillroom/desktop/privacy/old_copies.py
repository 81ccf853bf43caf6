"""The copies that a restore or a mending has left in the data folder."""

from functools import partial

from PySide6.QtWidgets import QFrame

from stillroom.core.text import size_in_words
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, clear, column, frame, label, row, styled
from stillroom.desktop.table import moment
from stillroom.storage.old_copies import OldCopy

_ABOUT = "They are encrypted, and still hold whatever has been deleted since."


class OldCopiesCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._lines = column()
        styled(self, "card").setLayout(card_layout("Old copies", label(_ABOUT, "muted"), self._lines))
        self.hide()

    def reload(self) -> None:
        self._backend.tasks.run(lambda: self._backend.workspace.old_copies.all(self._backend.user), self._show)

    def _show(self, copies: list[OldCopy]) -> None:
        clear(self._lines)
        for copy in copies:
            about = label(f"{copy.path.name}  ·  {moment(copy.made)}  ·  {size_in_words(copy.size)}", "muted")
            line = row(column(label(copy.description), about, gap=0), button("Remove…", partial(self._ask, copy)))
            line.setStretch(0, 1)
            self._lines.addWidget(frame(line))
        self.setVisible(bool(copies))

    def _ask(self, copy: OldCopy) -> None:
        backend = self._backend
        remove = partial(backend.workspace.old_copies.remove, backend.user, copy.path.name)
        backend.notices.confirm(
            f"Erase {copy.path.name} for good? Whatever is only in it is lost.",
            "Erase",
            lambda: backend.tasks.run(remove, lambda _: self.reload(), slow=True),
        )

"""What can be done with the words that are selected in the reader."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from stillroom.core.citation import Citation
from stillroom.core.structure import PageBox
from stillroom.core.text import one_line, shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.clipboard import copy
from stillroom.desktop.controls import button, column, field, row, shortcut

_QUOTED_IN_A_QUESTION = 600


@dataclass(frozen=True)
class Selected:
    cite: Callable[[], tuple[Citation, Sequence[PageBox]]]
    """It is called off the UI thread."""


class SelectionBar(QFrame):
    used = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._selected: Selected | None = None
        self._note = field("Your note on these words")
        actions = {"Copy with citation": self._copy, "Highlight": self._keep, "Add note": self._begin_note}
        buttons = [button(name, action, "chip") for name, action in (actions | {"Ask about this": self._ask}).items()]
        for each in buttons:
            each.setMinimumWidth(30)
        self.setLayout(column(row(*buttons, None, gap=4), self._note, gap=4))
        self._note.returnPressed.connect(lambda: self._keep(self._note.text().strip()))
        shortcut(self, "Esc", self.used.emit, local=True)
        self.offer(None)

    def offer(self, selected: Selected | None) -> None:
        self._selected = selected
        self._note.hide()
        self.setVisible(selected is not None)

    def _begin_note(self) -> None:
        self._note.clear()
        self._note.show()
        self._note.setFocus()

    def _keep(self, note: str = "") -> None:
        if selected := self._selected:
            highlight = partial(self._backend.workspace.notes.highlight, self._backend.user)
            self._backend.tasks.run(lambda: highlight(*selected.cite(), note), lambda _: self.used.emit())

    def _copy(self) -> None:
        def done(cited: Citation) -> None:
            quote = f"“{one_line(cited.quote)}”"
            copy(f"{quote} ({cited.place})", f"<p>{html.escape(quote)} (<i>{html.escape(cited.place)}</i>)</p>")
            self.used.emit()

        self._with_citation(done)

    def _ask(self) -> None:
        def done(cited: Citation) -> None:
            opening = f"About “{shorten(cited.quote, _QUOTED_IN_A_QUESTION)}”: "
            self.used.emit()
            self._backend.asking_wanted.emit([cited.passage.document_id], opening)

        self._with_citation(done)

    def _with_citation(self, then: Callable[[Citation], None]) -> None:
        if selected := self._selected:
            self._backend.tasks.run(lambda: selected.cite()[0], then)

"""Links to the clauses and the definitions that a cited passage depends on."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from stillroom.core.citation import Citation, Passage
from stillroom.core.structure import Span
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, row
from stillroom.knowledge.references import Reference


class References(QWidget):
    def __init__(self, backend: Backend, follow: Callable[[Citation], None], go_back: Callable[[], None]) -> None:
        super().__init__()
        self._backend = backend
        self._follow = follow
        self._wanted: object = None
        self._links = button("Refers to", bool)
        self.menu = QMenu(self._links)
        self._links.setMenu(self.menu)
        self._back = button("Back to the citation", go_back, icon_name="chevron-left")
        self.setLayout(row(self._back, self._links, None))
        self.hide()

    def show_for(self, passage: Passage, spans: Sequence[Span], *, was_followed: bool) -> None:
        backend, wanted = self._backend, object()
        self._wanted = wanted
        self._links.hide()
        self._back.setVisible(was_followed)
        self.setVisible(was_followed)
        start, end = (spans[0][0], spans[-1][1]) if spans else (0, len(passage.text))
        if passage.source_id:
            backend.tasks.run(
                lambda: backend.workspace.contents.references(backend.user, passage, start, end),
                lambda found: self._offer(found) if wanted is self._wanted else None,
                lambda _: None,  # The viewer says why its document cannot be had.
            )

    def _offer(self, found: list[tuple[Reference, Citation]]) -> None:
        self.menu.clear()
        for reference, target in found:
            self.menu.addAction(reference.name.replace("&", "&&"), partial(self._follow, target))
        if found:
            self._links.show()
            self.show()

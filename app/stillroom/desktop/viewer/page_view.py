"""The pages of a PDF or a scan."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea

from stillroom.core.citation import Passage
from stillroom.core.faults import describe
from stillroom.core.structure import Box
from stillroom.desktop.backend import Backend
from stillroom.desktop.viewer.canvas import Canvas
from stillroom.extract.pages.drawn import Drawn, Highlights


@dataclass(frozen=True)
class _Wanted:
    passage: Passage
    spans: Sequence[tuple[int, int]]
    page: int
    width: int
    found: Sequence[Box]


class PageView(QScrollArea):
    moved = Signal()
    told = Signal(str)

    def __init__(self, backend: Backend) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignHCenter)
        self.page = self.pages = 1
        self.canvas = Canvas()
        self._backend = backend
        self._passage: Passage | None = None
        self._spans: Sequence[tuple[int, int]] = ()
        self._found: Sequence[Box] = ()
        self._zoom = 1.0
        self._drawing = False
        self._resized = QTimer(self, singleShot=True, interval=120)
        self._resized.timeout.connect(self._draw)
        self.setWidget(self.canvas)
        self.setAccessibleName("Document")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or its coming would change the fit.

    def open(self, passage: Passage, spans: Sequence[tuple[int, int]], pages: int) -> None:
        self._passage, self._spans, self.pages = passage, spans, pages
        self.canvas.hide()
        self.turn_to(passage.page or 1)

    def turn_to(self, page: int, found: Sequence[Box] = ()) -> None:
        self.page, self._found = page, found
        self.moved.emit()
        self._draw()

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, 0.5), 5)
        self._draw()

    def look_for(self, text: str, *, again: bool) -> None:
        """From this page on, or from the next if it is the same text `again`, and then from the start."""
        if (passage := self._passage) is None:
            return
        backend, order = self._backend, [(self.page - 1 + again + n) % self.pages + 1 for n in range(self.pages)]

        def show(result: tuple[int, list[Box]] | None) -> None:
            if passage is self._passage:
                self.turn_to(*result) if result else self.told.emit("Not found.")

        backend.tasks.stream(
            lambda stop: [backend.workspace.pages.find(backend.user, passage.document_id, text, order, stop)],
            show,
            bool,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._resized.start()

    def _wanted(self) -> _Wanted | None:
        width = round(self.viewport().width() * self._zoom * self.devicePixelRatio()) - 2
        return _Wanted(self._passage, self._spans, self.page, max(width, 100), self._found) if self._passage else None

    def _draw(self) -> None:
        """One at a time, so that holding a key down leaves no queue of pages."""
        if self._drawing or (wanted := self._wanted()) is None:
            return
        pages, user, passage = self._backend.workspace.pages, self._backend.user, wanted.passage

        def draw() -> tuple[Drawn, Highlights]:
            highlights = pages.locate(user, passage, wanted.spans) if wanted.page == passage.page else Highlights()
            return pages.draw(user, passage.document_id, wanted.page, wanted.width), highlights

        self._drawing = True
        self._backend.tasks.run(draw, lambda drawn: self._show(wanted, *drawn), self._fail, slow=True)

    def _show(self, wanted: _Wanted, drawn: Drawn, highlights: Highlights) -> None:
        self._drawing = False
        if wanted != self._wanted():
            self._draw()
            return
        self.canvas.show_page(drawn, highlights, wanted.found)
        self.canvas.show()
        if area := self.canvas.focus_area():
            self.horizontalScrollBar().setValue(round(area.left()) - 20)
        self.verticalScrollBar().setValue(round(area.top()) - self.viewport().height() // 3 if area else 0)

    def _fail(self, error: Exception) -> None:
        self._drawing = False
        self.told.emit(f"The page cannot be shown. {describe(error)}")

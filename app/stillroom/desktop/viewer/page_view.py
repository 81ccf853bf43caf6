"""The pages of a PDF or a scan, one below the other. Only those in view are drawn."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from stillroom.core.citation import Passage
from stillroom.core.faults import describe
from stillroom.core.structure import Box, PageBox, Span
from stillroom.desktop.backend import Backend
from stillroom.desktop.theme import ON_PAPER, colours
from stillroom.extract.pages.drawn import Drawn, Highlights
from stillroom.state.page_strip import PageStrip, WordAt, WordSelection
from stillroom.state.reading import Opened

_SCROLL_STEP = 40
_WIDEST = 980
"""On a wide screen a page is not blown up beyond this, unless the user zooms in."""


class PageView(QAbstractScrollArea):
    moved = Signal()
    selected = Signal()
    told = Signal(str)

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.page = self.pages = 1
        self.strip, self.selection = PageStrip([1.4], 100), WordSelection()
        self.drawn: dict[int, tuple[int, QImage]] = {}
        """By page: the width that it was drawn for, and its picture."""
        self.highlights = Highlights()
        self.found: Sequence[PageBox] = ()
        self._backend, self._id = backend, ""
        self._cited: tuple[Passage, Sequence[Span]] | None = None
        self._marks: Sequence[PageBox] = ()
        self._anchor: WordAt | None = None
        self._zoom, self._is_drawing, self._is_jumping = 1.0, False, False
        self.setAccessibleName("Document")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Or its coming would change the fit.
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(_SCROLL_STEP)

    @property
    def place(self) -> float:
        return self.strip.pages_from_the_top(self.verticalScrollBar().value())

    def open(self, opened: Opened | None) -> None:
        self._id, self.pages = (opened.document.id, len(opened.shapes)) if opened and opened.shapes else ("", 1)
        self.drawn, self.selection, self._cited, self.highlights = {}, WordSelection(), None, Highlights()
        self._fit(opened.shapes if opened and opened.shapes else [1.4])
        self.turn_to(1)

    def show_passage(self, passage: Passage, spans: Sequence[Span]) -> None:
        cited = self._cited = passage, spans
        self.highlights = Highlights()
        self.turn_to(page := min(passage.page or 1, self.pages))

        def show(highlights: Highlights) -> None:
            if cited is self._cited:
                self.highlights = highlights
                self.viewport().update()
                if self.page == page:  # The user may have turned the page meanwhile.
                    self._reveal(page, highlights.support or highlights.passage)

        locate = partial(self._backend.workspace.pages.locate, self._backend.user, passage, spans)
        self._backend.tasks.run(locate, show, self._fail, slow=True)

    def show_marks(self, boxes: Sequence[PageBox]) -> None:
        self._marks = boxes
        self.viewport().update()

    def turn_to(self, page: int) -> None:
        self.found = ()
        self._jump(self.strip.top(page), page)

    def go_to(self, place: float) -> None:
        self.verticalScrollBar().setValue(self.strip.y_of(place))

    def zoom(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, 0.5), 5)
        self._fit(self.strip.shapes)

    def look_for(self, text: str, *, again: bool) -> None:
        """From this page on, or from the next if it is the same text `again`, and then from the start."""
        backend, id = self._backend, self._id
        order = [(self.page - 1 + again + n) % self.pages + 1 for n in range(self.pages)]

        def show(result: tuple[int, list[Box]] | None) -> None:
            if id == self._id and result:
                self.found = [(result[0], box) for box in result[1]]
                self._reveal(result[0], result[1][:1])
            elif id == self._id:
                self.told.emit("Not found.")

        backend.tasks.stream(
            lambda stop: [backend.workspace.pages.find(backend.user, id, text, order, stop)], show, bool
        )

    def unselect(self) -> None:
        self.selection.ends = None
        self.viewport().update()
        self.selected.emit()

    def area(self, page: int, box: Box = (0, 0, 1, 1)) -> QRectF:
        """In the viewport."""
        strip, (left, top, right, bottom) = self.strip, box
        x = max(0, self.viewport().width() - strip.width) / 2 - self.horizontalScrollBar().value()
        y, height = strip.top(page) - self.verticalScrollBar().value(), strip.page_height(page)
        return QRectF(x + left * strip.width, y + top * height, (right - left) * strip.width, (bottom - top) * height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().hover))
            for page in self._in_view() if self._id else ():
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
                painter.fillRect(self.area(page), Qt.GlobalColor.white)
                if page in self.drawn:
                    painter.drawImage(self.area(page), self.drawn[page][1])
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
                for kind, box in self._tints(page):
                    painter.fillRect(self.area(page, box).adjusted(-1, 0, 1, 0), QColor(ON_PAPER[kind]))
        self._draw_next()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        if dy and not self._is_jumping:
            self.page = self.strip.page_at(self.verticalScrollBar().value() + self.viewport().height() / 3)
            self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit(self.strip.shapes)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._anchor, self.selection.ends = self._word_at(event.position()), None
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        beyond = min(event.position().y(), 0) or max(event.position().y() - self.viewport().height(), 0)
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + round(beyond))
        if self._anchor and (word := self._word_at(event.position())):
            self.selection.ends = self._anchor, word
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._anchor = None
        self.selected.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._anchor = self._word_at(event.position())
        self.mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(self.selection.text)
        elif event.matches(QKeySequence.StandardKey.SelectAll) and (words := self.selection.words.get(self.page)):
            self.selection.ends = (self.page, 0), (self.page, len(words) - 1)
            self.viewport().update()
            self.selected.emit()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.turn_to(1 if event.key() == Qt.Key.Key_Home else self.pages)
        else:
            super().keyPressEvent(event)

    def _tints(self, page: int) -> list[tuple[str, Box]]:
        cited = self.highlights if self._cited and self._cited[0].page == page else Highlights()
        kinds = {"passage": cited.passage, "support": cited.support, "selected": self.selection.boxes_on(page)}
        for kind, boxes in (("marked", self._marks), ("found", self.found)):
            kinds[kind] = [box for number, box in boxes if number == page]
        return [(kind, box) for kind, boxes in kinds.items() for box in boxes]

    def _word_at(self, point: QPointF) -> WordAt | None:
        area = self.area(page := self.strip.page_at(self.verticalScrollBar().value() + point.y()))
        return self.selection.nearest(
            page, (point.x() - area.x()) / area.width(), (point.y() - area.y()) / area.height()
        )

    def _in_view(self) -> range:
        top = self.verticalScrollBar().value()
        return range(self.strip.page_at(top), self.strip.page_at(top + self.viewport().height()) + 1)

    def _fit(self, shapes: Sequence[float]) -> None:
        place, room = self.place, self.viewport().size()
        self.strip = PageStrip(shapes, max(100, round(min(room.width(), _WIDEST) * self._zoom)))
        self._is_jumping = True
        for bar, whole, seen in (
            (self.horizontalScrollBar(), self.strip.width, room.width()),
            (self.verticalScrollBar(), self.strip.height, room.height()),
        ):
            bar.setRange(0, max(0, whole - seen))
            bar.setPageStep(seen)
        self._jump(self.strip.y_of(place), min(self.page, self.pages))

    def _reveal(self, page: int, boxes: Sequence[Box]) -> None:
        if boxes:
            left, top, right, _ = boxes[0]
            if not self.viewport().rect().contains(self.area(page, (left, top, right, top)).center().toPoint()):
                self.horizontalScrollBar().setValue(round(left * self.strip.width) - _SCROLL_STEP)
            self._jump(self.strip.top(page) + top * self.strip.page_height(page) - self.viewport().height() / 3, page)

    def _jump(self, y: float, page: int) -> None:
        """That page counts as the open one, even if the end of the document keeps it from the top."""
        self._is_jumping = True
        self.verticalScrollBar().setValue(round(y))
        self._is_jumping, self.page = False, page
        self.viewport().update()
        self.moved.emit()

    def _draw_next(self) -> None:
        """One at a time, so that scrolling leaves no queue of pages. The one after those in view is drawn too."""
        seen, width, id = self._in_view(), round(self.strip.width * self.devicePixelRatio()), self._id
        wanted = [page for page in (*seen, seen.stop, seen.start - 1) if 1 <= page <= self.pages]
        self.drawn = {page: each for page, each in self.drawn.items() if page in wanted}
        kept = {*wanted, *self.selection.pages}
        self.selection.words = {page: words for page, words in self.selection.words.items() if page in kept}
        page = next((page for page in wanted if self.drawn.get(page, (0,))[0] != width), None)
        if self._is_drawing or not id or page is None:
            return

        def show(drawn: Drawn) -> None:
            self._is_drawing = False
            if id == self._id:
                image = QImage(drawn.pixels, drawn.width, drawn.height, 3 * drawn.width, QImage.Format.Format_RGB888)
                self.drawn[page], self.selection.words[page] = (width, image.copy()), drawn.words
            self.viewport().update()

        def fail(error: Exception) -> None:
            show(Drawn(1, 1, b"\xff" * 3))
            self._fail(error)

        self._is_drawing, backend = True, self._backend
        backend.tasks.run(partial(backend.workspace.pages.draw, backend.user, id, page, width), show, fail, slow=True)

    def _fail(self, error: Exception) -> None:
        self.told.emit(f"The page cannot be shown. {describe(error)}")

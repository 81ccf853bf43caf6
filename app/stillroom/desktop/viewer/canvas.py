"""One drawn page, with what is highlighted on it."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from stillroom.core.structure import Box
from stillroom.desktop.theme import ON_PAPER
from stillroom.extract.pages.drawn import Drawn, Highlights


class Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.highlights = Highlights()
        self.found: Sequence[Box] = ()
        self._image = QImage()
        self.setAccessibleName("Page")

    def show_page(self, drawn: Drawn, highlights: Highlights, found: Sequence[Box]) -> None:
        self._image = QImage(
            drawn.pixels, drawn.width, drawn.height, 3 * drawn.width, QImage.Format.Format_RGB888
        ).copy()
        self._image.setDevicePixelRatio(self.devicePixelRatio())
        self.highlights, self.found = highlights, found
        self.setFixedSize(self._image.deviceIndependentSize().toSize())
        self.update()

    def focus_area(self) -> QRectF | None:
        boxes = self.found or self.highlights.support or self.highlights.passage
        return self._area(boxes[0]).united(self._area(boxes[0 if self.found else -1])) if boxes else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.setPen(Qt.PenStyle.NoPen)
            for kind, boxes in (
                ("passage", self.highlights.passage),
                ("support", self.highlights.support),
                ("found", self.found),
            ):
                for box in boxes:
                    painter.fillRect(self._area(box), QColor(ON_PAPER[kind]))

    def _area(self, box: Box) -> QRectF:
        left, top, right, bottom = box
        width, height = self.width(), self.height()
        return QRectF(left * width, top * height, (right - left) * width, (bottom - top) * height).adjusted(-1, 0, 1, 0)

"""The reader's row of buttons, which becomes two where there is little room."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy

from stillroom.desktop.controls import FINDING, icon_button, row, search_field
from stillroom.desktop.forms import Number

ZOOM = 1.25
_LEAST_WIDTH, _ONE_ROW_WIDTH = 220, 440


class ReaderTools(QFrame):
    turned = Signal(int)
    zoomed = Signal(float)
    back_wanted = Signal()
    guide_wanted = Signal()
    text_wanted = Signal()
    width_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.number, self.finding = Number("Page number", 1, 1, 1), search_field("Find in this document")
        self.finding.setObjectName(FINDING)
        self.back = icon_button("undo-2", "Back to where you were", self.back_wanted.emit)
        self.as_text = icon_button("file-text", "Show the text that was read, or the original", self.text_wanted.emit)
        self.widen = icon_button("maximize-2", "Open at full width", self.width_wanted.emit)
        self._before = icon_button("chevron-left", "Previous page", lambda: self.turned.emit(self.number.get() - 1))
        self._after = icon_button("chevron-right", "Next page", lambda: self.turned.emit(self.number.get() + 1))
        guide = icon_button("list", "Outline and notes", self.guide_wanted.emit)
        zoom = (
            icon_button("zoom-out", "Zoom out", lambda: self.zoomed.emit(1 / ZOOM)),
            icon_button("zoom-in", "Zoom in", lambda: self.zoomed.emit(ZOOM)),
        )
        self._moving = row(guide, self.back, self._before, self.number, self._after, gap=0)
        self._rows = row(self._moving, row(*zoom, self.finding, self.as_text, self.widen, gap=0), gap=2)
        self._rows.setStretch(1, 1)
        self.setLayout(self._rows)
        self.setMinimumWidth(_LEAST_WIDTH)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.number.edited.connect(lambda: self.turned.emit(self.number.get()))

    def show_place(self, page: int, pages: int) -> None:
        self.number.blockSignals(True)
        self.number.setMaximum(pages)
        self.number.blockSignals(False)
        self.number.setSuffix(f" of {pages:,}")
        self.number.put(page)
        self._before.setEnabled(page > 1)
        self._after.setEnabled(page < pages)

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrow = self.width() < _ONE_ROW_WIDTH
        self._rows.setDirection(QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight)

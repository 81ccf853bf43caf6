"""A table of labels and numbers as a line or as bars, to be looked at or copied."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QWidget

from stillroom.core.amounts import Mark, readings
from stillroom.core.table import Table
from stillroom.core.text import as_cell, one_line
from stillroom.desktop.chat.fold import Fold
from stillroom.desktop.controls import button, column, row
from stillroom.desktop.theme import ACCENT, GAP, colours
from stillroom.evidence.figures.periods import years_in

_LEAST, _MOST = 3, 40
_HEIGHT, _LINE, _BAR = 240, 20, 0.6

Point = tuple[str, str, float]
"""Its label, its number as it is written, and that as a value."""


def points_of(table: Table) -> list[Point]:
    """From the first and the last column. Empty unless every row has a number there."""
    if len(table.columns) < 2 or not _LEAST <= len(table.rows) <= _MOST:
        return []
    amounts = [readings(each[-1]).get(Mark.POINT) for each in table.rows]
    found = [
        (each[0], each[-1], float(amount.value)) for each, amount in zip(table.rows, amounts, strict=True) if amount
    ]
    if len(found) < len(table.rows):
        return []
    return sorted(found, key=lambda each: years_in(each[0])) if _are_periods(found) else found


def _are_periods(points: Sequence[Point]) -> bool:
    return all(years_in(name) for name, _, _ in points)


class Plot(QWidget):
    def __init__(self, title: str, points: Sequence[Point]) -> None:
        super().__init__()
        self.points, self.is_line, self._title = points, _are_periods(points), title
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName(f"Chart of {title}")
        self.setAccessibleDescription("; ".join(f"{name}: {text}" for name, text, _ in points))

    def show_as(self, *, line: bool) -> None:
        self.is_line = line
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The scale always has zero, so that a small change does not look like a large one."""
        values = [0, *(value for _, _, value in self.points)]
        low, span, width = min(values), max(values) - min(values) or 1, self.width() / len(self.points)
        top, bottom = 2 * _LINE + GAP, _HEIGHT - _LINE - GAP - _LINE * (low < 0)
        zero, *heights = (bottom - (value - low) / span * (bottom - top) for value in values)
        tips = [QPointF((at + 0.5) * width, height) for at, height in enumerate(heights)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(colours().card))
            painter.fillRect(QRectF(0, zero, self.width(), 1), QColor(colours().line))
            painter.setPen(QPen(QColor(ACCENT), 2))
            painter.setBrush(QColor(ACCENT))
            if self.is_line:
                painter.drawPolyline(tips)
            for tip in tips:
                if self.is_line:
                    painter.drawEllipse(tip, 3, 3)
                else:
                    bar = QRectF(tip.x() - _BAR * width / 2, zero, _BAR * width, tip.y() - zero)
                    painter.fillRect(bar.normalized(), QColor(ACCENT))
            painter.setPen(QColor(colours().text))
            self._write(painter, self._title, 0, 0, self.width())
            for (name, text, value), tip in zip(self.points, tips, strict=True):
                self._write(painter, text, tip.x() - width / 2, tip.y() + (4 if value < 0 else -_LINE - 4), width)
                self._write(painter, name, tip.x() - width / 2, _HEIGHT - _LINE, width)

    def _write(self, painter: QPainter, text: str, left: float, top: float, width: float) -> None:
        shown = self.fontMetrics().elidedText(one_line(text), Qt.TextElideMode.ElideRight, int(width) - 2)
        painter.drawText(QRectF(left, top, width, _LINE), Qt.AlignmentFlag.AlignCenter, shown)


class Chart(Fold):
    def __init__(self, table: Table, points: Sequence[Point]) -> None:
        plot, clipboard = Plot(table.columns[-1], points), QApplication.clipboard()
        lines = ("\t".join(as_cell(one_line(cell)) for cell in each) for each in (table.columns, *table.rows))
        text = "\n".join(lines)
        actions = row(
            button("Line", lambda: plot.show_as(line=True), "quiet"),
            button("Bars", lambda: plot.show_as(line=False), "quiet"),
            None,
            button("Copy the table", lambda: clipboard.setText(text), "quiet", "table"),
            button("Copy the picture", lambda: clipboard.setPixmap(plot.grab()), "quiet", "copy"),
        )
        super().__init__("Chart", column(plot, actions, margin=GAP + 2))
        self.plot = plot

    def _refresh(self) -> None:
        """There is nothing to fill in."""

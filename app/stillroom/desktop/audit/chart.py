"""Bars of tool calls, with the share that failed."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from stillroom.audit.reader import Calls
from stillroom.core.text import counted
from stillroom.desktop.controls import tooltip
from stillroom.desktop.theme import ACCENT, GAP, WARNING, colours

_HEIGHT, _LINE = 126, 18
_NAMES_WIDTH, _COUNTS_WIDTH = 150, 56
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Bars(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.values: dict[str, Calls] = {}
        self.setAccessibleName(name)
        self.setFixedHeight(_HEIGHT)

    def show_values(self, values: Mapping[str, Calls]) -> None:
        self.values = dict(values)
        self.setAccessibleDescription(" ".join(_in_words(*each) for each in values.items() if each[1].total))
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            slots = zip(self.values.items(), self._slots(), strict=True)
            text = next((tooltip(_in_words(*each)) for each, slot in slots if slot.contains(event.pos())), "")
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        most = max((calls.total for calls in self.values.values()), default=0)
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().muted))
            if not most:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No tool was called in this period.")
                return
            for calls, slot in zip(self.values.values(), self._slots(), strict=True):
                for count, colour in ((calls.total, ACCENT), (calls.failed, WARNING)):
                    if count:
                        painter.fillRect(self._bar(slot, count / most), QColor(colour))
            self._write(painter, most)

    def _slots(self) -> list[QRectF]:
        """The room of each bar."""
        raise NotImplementedError

    def _bar(self, slot: QRectF, share: float) -> QRectF:
        raise NotImplementedError

    def _write(self, painter: QPainter, most: int) -> None:
        raise NotImplementedError


class DayBars(Bars):
    def _slots(self) -> list[QRectF]:
        width = self.width() / max(len(self.values), 1)
        return [QRectF(n * width, _LINE, width, _HEIGHT - 2 * _LINE) for n in range(len(self.values))]

    def _bar(self, slot: QRectF, share: float) -> QRectF:
        return slot.adjusted(1, min((1 - share) * slot.height(), slot.height() - 2), -1, 0)

    def _write(self, painter: QPainter, most: int) -> None:
        days, foot = list(self.values), QRectF(0, _HEIGHT - _LINE, self.width(), _LINE)
        painter.fillRect(QRectF(0, foot.top(), self.width(), 1), QColor(colours().line))
        painter.drawText(QRectF(0, 0, self.width(), _LINE), _LEFT, f"At most {most:,} a day")
        painter.drawText(foot, _LEFT, days[0])
        painter.drawText(foot, _RIGHT, days[-1])


class ToolBars(Bars):
    def show_values(self, values: Mapping[str, Calls]) -> None:
        """Those that there is no room for share the last bar."""
        items, room = list(values.items()), _HEIGHT // _LINE
        if len(items) > room:
            rest = [calls for _, calls in items[room - 1 :]]
            others = Calls(sum(each.total for each in rest), sum(each.failed for each in rest))
            items[room - 1 :] = [(f"{len(rest)} others", others)]
        super().show_values(dict(items))

    def _slots(self) -> list[QRectF]:
        width = self.width() - _NAMES_WIDTH - _COUNTS_WIDTH
        return [QRectF(_NAMES_WIDTH, n * _LINE, width, _LINE) for n in range(len(self.values))]

    def _bar(self, slot: QRectF, share: float) -> QRectF:
        return QRectF(slot.left(), slot.top() + 4, max(share * slot.width(), 2), _LINE - 8)

    def _write(self, painter: QPainter, most: int) -> None:
        for (name, calls), slot in zip(self.values.items(), self._slots(), strict=True):
            line = QRectF(0, slot.top(), self.width(), _LINE)
            painter.drawText(
                line, _LEFT, self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAMES_WIDTH - GAP)
            )
            painter.drawText(line, _RIGHT, f"{calls.total:,}")


def _in_words(name: str, calls: Calls) -> str:
    return f"{name}: {counted(calls.total, 'call')}, {calls.failed:,} failed or refused."

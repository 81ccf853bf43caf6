"""A text of any length, a part at a time, open at a passage."""

import html
import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QTimer, Signal

from stillroom.core.text import loosely
from stillroom.desktop.chat.answer_text import SafeBrowser

_PART = 12_000

Span = tuple[int, int]


def marked_up(text: str, ranges: Sequence[tuple[int, int, str]]) -> str:
    """Each range, in order, gets a class of the theme's. The anchor `here` is at the first."""
    pieces, position = list[str](), 0
    for start, end, kind in ranges:
        if (start := max(start, position)) < end:
            anchor = "" if pieces else '<a name="here"></a>'
            pieces += [
                html.escape(text[position:start]),
                f'{anchor}<span class="{kind}">{html.escape(text[start:end])}</span>',
            ]
            position = end
    return f'<span style="white-space: pre-wrap">{"".join(pieces)}{html.escape(text[position:])}</span>'


class TextPages(SafeBrowser):
    moved = Signal()
    told = Signal(str)

    def __init__(self) -> None:
        self._text = ""
        super().__init__("Document")
        self.page = self.pages = 1
        self._edges = [0, 0]
        self._support: Sequence[Span] = ()
        self._found: Span | None = None

    def open(self, text: str, support: Sequence[Span]) -> None:
        """No part ends within a supporting range, and each ends with a line if it can."""
        self._text, self._support, self._edges = text, support, [0]
        first, last = (support[0][0], support[-1][1]) if support else (0, 0)
        while (end := self._edges[-1] + _PART) < len(text):
            end = last if first < end < last else end
            self._edges.append(text.find("\n", end, end + _PART // 4) + 1 or end)
        self._edges += [len(text)] * (self._edges[-1] < len(text) or not text)
        self.pages = len(self._edges) - 1
        self.turn_to(self._page_of(first))

    @property
    def first_shown(self) -> int:
        """The place in the whole text that is at the top of the view."""
        return self._edges[self.page - 1] + self.cursorForPosition(QPoint(0, 0)).position()

    def turn_to(self, page: int, found: Span | None = None) -> None:
        self.page, self._found = page, found
        start, end = self._edges[page - 1 : page + 1]
        ranges = [(*found, "found")] if found else [(*span, "support") for span in self._support]
        self.show_html(
            marked_up(self._text[start:end], [(a - start, b - start, kind) for a, b, kind in ranges if a < end])
        )
        QTimer.singleShot(0, self, self._scroll)
        self.moved.emit()

    def zoom(self, factor: float) -> None:
        self.zoomIn(1 if factor > 1 else -1)

    def look_for(self, text: str, *, again: bool) -> None:
        pattern, whole = re.compile(r"\s+".join(map(re.escape, loosely(text).split()))), loosely(self._text)
        start = self._found[1] if again and self._found else self._edges[self.page - 1]
        if match := pattern.search(whole, start) or pattern.search(whole):
            self.turn_to(self._page_of(match.start()), match.span())
        else:
            self.told.emit("Not found.")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._text:
            self.turn_to(self.page, self._found)

    def _scroll(self) -> None:
        self.scrollToAnchor("here")
        if (bar := self.verticalScrollBar()).value() < bar.maximum():
            bar.setValue(bar.value() - self.viewport().height() // 4)

    def _page_of(self, place: int) -> int:
        return max(1, sum(edge <= place for edge in self._edges[:-1]))

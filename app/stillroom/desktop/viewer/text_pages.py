"""A text of any length, with its headings and tables. Qt is given only the parts around the one in view."""

import bisect
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QTextEdit

from stillroom.core.structure import Span
from stillroom.desktop.chat.answer_text import SafeBrowser
from stillroom.desktop.theme import MARGIN, colours
from stillroom.state.text_parts import TextParts


class TextPages(SafeBrowser):
    moved = Signal()
    selected = Signal()

    def __init__(self) -> None:
        self.parts = TextParts("")
        super().__init__("Document")
        self.setViewportMargins(MARGIN, 0, 0, 0)
        self.page = self.pages = 1
        self._built = range(0)
        self._blocks: list[tuple[Span, int]] = []
        """Each range of the text that is shown, with its position in Qt's document."""
        self._tinted: dict[str, Sequence[Span]] = {}
        self._is_jumping = False
        self._settled = QTimer(self, singleShot=True, interval=50)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextBrowserInteraction | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.anchorClicked.connect(lambda link: self._toggle(int(link.fragment())))
        self._settled.timeout.connect(self._follow_the_scroll)
        self.verticalScrollBar().valueChanged.connect(lambda: None if self._is_jumping else self._settled.start())
        self.selectionChanged.connect(self.selected)

    @property
    def place(self) -> int:
        """In the whole text, what is at the top of the view."""
        return self._place_of(self.cursorForPosition(QPoint(0, 0)).position())

    @property
    def selection(self) -> Span | None:
        cursor = self.textCursor()
        start, end = self._place_of(cursor.selectionStart()), self._place_of(cursor.selectionEnd())
        return (start, end) if start < end else None

    def open(self, parts: TextParts) -> None:
        self.parts, self._built, self._tinted, self.pages = parts, range(0), {}, len(parts)
        self.go_to(0)

    def show_ranges(self, kind: str, ranges: Sequence[Span]) -> None:
        """`kind` is a colour of the theme's. Any but the user's own marks are scrolled to."""
        self._tinted[kind] = ranges
        if ranges and kind != "marked":
            self._built = range(0) if self.parts.unfold_at(ranges[0][0]) else self._built
            self.go_to(ranges[0][0], above=self.viewport().height() // 4)
        self._tint()

    def turn_to(self, page: int) -> None:
        self.go_to(self.parts.start_of(page))

    def go_to(self, place: float, above: int = 0) -> None:
        self._settled.stop()
        self._is_jumping, self.page = True, self.parts.part_at(int(place))
        if (wanted := range(max(1, self.page - 1), min(self.pages, self.page + 1) + 1)) != self._built:
            self._build(wanted)
        self.document().size()  # That finishes the layout, which Qt would do bit by bit.
        bar, cursor = self.verticalScrollBar(), self._cursor((int(place), int(place)))
        bar.setValue(bar.value() + self.cursorRect(cursor).top() - above if place else 0)
        self._is_jumping = False
        self.moved.emit()

    def zoom(self, factor: float) -> None:
        place = self.place
        self.zoomIn(1 if factor > 1 else -1)
        self.go_to(place)

    def unselect(self) -> None:
        (cursor := self.textCursor()).clearSelection()
        self.setTextCursor(cursor)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.parts.text:
            place, self._built = self.place, range(0)
            self.go_to(place)

    def _toggle(self, fold: int) -> None:
        above, self._built = self.cursorRect(self._cursor((fold, fold))).top(), range(0)
        self.parts.toggle(fold)
        self.go_to(fold, above)

    def _follow_the_scroll(self) -> None:
        if QApplication.mouseButtons():  # Other parts would move the handle or the selection under the pointer.
            self._settled.start()
        elif self.parts.part_at(place := self.place) != self.page:
            self.go_to(place, above=self.cursorRect(self._cursor((place, place))).top())

    def _build(self, parts: range) -> None:
        html, ranges = self.parts.as_html(parts[0], parts[-1])
        self._built, self._blocks = parts, []
        self.show_html(html)
        positions, block = [], self.document().begin()
        while block.isValid():
            positions += [block.position()] if block.length() > 1 else []
            block = block.next()
        self._blocks = list(zip(ranges, positions, strict=False))
        self._tint()

    def _tint(self) -> None:
        tints = []
        first, last = (self._blocks[0][0][0], self._blocks[-1][0][1]) if self._blocks else (0, 0)
        for kind, ranges in self._tinted.items():
            for span in (each for each in ranges if each[0] < last and first < each[1]):
                tint, look = QTextEdit.ExtraSelection(), QTextCharFormat()
                look.setBackground(QColor(getattr(colours(), kind)))
                tint.cursor, tint.format = self._cursor(span), look
                tints.append(tint)
        self.setExtraSelections(tints)

    def _cursor(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._position_of(span[0]))
        cursor.setPosition(self._position_of(span[1]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _position_of(self, place: int) -> int:
        """Qt counts in UTF-16."""
        if (at := bisect.bisect(self._blocks, place, key=lambda block: block[0][0]) - 1) < 0:
            return 0
        (start, end), position = self._blocks[at]
        return position + len(self.parts.text[start : min(place, end)].encode("utf-16-le")) // 2

    def _place_of(self, position: int) -> int:
        if not self._blocks:
            return 0
        (start, end), first = self._blocks[max(0, bisect.bisect(self._blocks, position, key=lambda b: b[1]) - 1)]
        before = self.parts.text[start:end].encode("utf-16-le")[: 2 * max(0, position - first)]
        return start + len(before.decode("utf-16-le", "ignore"))

"""A cited document, open at the passage, with paging, zoom and find."""

import re
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QStackedWidget, QWidget

from stillroom.core.citation import Passage
from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import column, frame, icon_button, label, row, search_field, shortcut, show_text
from stillroom.desktop.forms import Number
from stillroom.desktop.viewer.page_view import PageView
from stillroom.desktop.viewer.text_pages import Span, TextPages
from stillroom.knowledge.pages import Standing, Whereabouts
from stillroom.solvers.question import OpenPage

_ZOOM = 1.25
_ONE_ROW_WIDTH = 340
_GONE = {
    Standing.CHANGED: "This document has been changed since. This is the passage as it was cited.",
    Standing.DELETED: "This document has been deleted since. This is the passage as it was cited.",
}


class Viewer(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._wanted: tuple[Passage, Sequence[Span]] | None = None
        self._looked_for = ""
        self.pages, self.text = PageView(backend), TextPages()
        self._views = QStackedWidget()
        self._remark = label(role="error")
        self.number = Number("Page number", 1, 1, 1)
        self.finding = search_field("Find in this document")
        self._back = icon_button("chevron-left", "Previous page", lambda: self._turn_to(self.view.page - 1))
        self._on = icon_button("chevron-right", "Next page", lambda: self._turn_to(self.view.page + 1))
        zoom = (
            icon_button("zoom-out", "Zoom out", lambda: self.view.zoom(1 / _ZOOM)),
            icon_button("zoom-in", "Zoom in", lambda: self.view.zoom(_ZOOM)),
        )
        self._rows = row(row(self._back, self.number, self._on, gap=2), row(*zoom, self.finding, gap=2), gap=2)
        self._rows.setStretch(1, 1)
        self._tools = frame(self._rows)
        self._tools.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self._tools, self._remark, self._views))
        for view in (self.text, self.pages):
            self._views.addWidget(view)
            view.moved.connect(self._show_place)
            view.told.connect(lambda text: show_text(self._remark, text))
        self.number.edited.connect(lambda: self._turn_to(self.number.get()))
        self.finding.returnPressed.connect(self._find)
        shortcut(self, QKeySequence.StandardKey.ZoomIn, lambda: self.view.zoom(_ZOOM), local=True)
        shortcut(self, QKeySequence.StandardKey.ZoomOut, lambda: self.view.zoom(1 / _ZOOM), local=True)

    @property
    def view(self) -> PageView | TextPages:
        return self.pages if self._views.currentWidget() is self.pages else self.text

    @property
    def open_page(self) -> OpenPage | None:
        if self._wanted is None or not (passage := self._wanted[0]).source_id or not self.isVisible():
            return None
        if self.view is self.pages:
            return OpenPage(passage.document_id, self.pages.page, passage.part)
        return OpenPage(passage.document_id, start=self.text.first_shown if self._tools.isVisible() else passage.start)

    def open(self, passage: Passage, spans: Sequence[Span]) -> None:
        """The passage itself shows at once, and stays if its document cannot be had."""
        wanted = self._wanted = passage, spans
        self._views.setCurrentWidget(self.text)
        self.text.open(passage.text, spans)
        self._tools.hide()
        self._remark.hide()
        workspace, user = self._backend.workspace, self._backend.user

        def look() -> tuple[Whereabouts, str]:
            where = workspace.pages.whereabouts(user, passage)
            as_text = where.document and where.standing is Standing.THERE and not where.has_pages
            return where, workspace.documents.text(user, where.document.id) if where.document and as_text else ""

        if passage.source_id:
            self._backend.tasks.run(
                look,
                lambda found: self._show(passage, spans, *found) if wanted is self._wanted else None,
                lambda error: show_text(self._remark, describe(error)),
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrow = self.width() < _ONE_ROW_WIDTH
        self._rows.setDirection(QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight)

    def _show(self, passage: Passage, spans: Sequence[Span], where: Whereabouts, text: str) -> None:
        if where.standing in _GONE or where.document is None:
            show_text(self._remark, _GONE[where.standing])
        elif where.has_pages:
            self._tools.show()
            self._views.setCurrentWidget(self.pages)
            self.pages.open(replace(passage, document_id=where.document.id), spans, where.document.pages or 1)
        elif (place := _place_in(text, passage.text[passage.lead :], passage.start)) is not None:
            self._tools.show()
            own = [(max(a, passage.lead), b) for a, b in spans if b > passage.lead] or [
                (passage.lead, len(passage.text))
            ]
            self.text.open(text, [(place + a - passage.lead, place + b - passage.lead) for a, b in own])
        else:
            quotes = [passage.text[start:end] for start, end in spans] or [passage.body]
            if found := sorted(filter(None, (_loosely_in(text, quote, passage.start) for quote in quotes))):
                self._tools.show()
                self.text.open(text, found)

    def _turn_to(self, page: int) -> None:
        if 1 <= page <= self.view.pages:
            self.view.turn_to(page)

    def _show_place(self) -> None:
        view = self.view
        self._remark.hide()
        self.number.blockSignals(True)
        self.number.setMaximum(view.pages)
        self.number.blockSignals(False)
        self.number.setSuffix(f" of {view.pages:,}")
        self.number.put(view.page)
        self._back.setEnabled(view.page > 1)
        self._on.setEnabled(view.page < view.pages)

    def _find(self) -> None:
        if text := self.finding.text().strip():
            self.view.look_for(text, again=text == self._looked_for)
        self._looked_for = text


def _place_in(text: str, words: str, start: int) -> int | None:
    """A rebuild may have moved them."""
    place = start if text.startswith(words, start) else text.find(words)
    return place if place >= 0 else None


def _loosely_in(text: str, words: str, start: int) -> Span | None:
    """A newer reader may space them differently, or mark a raised figure. The nearest to where they were counts."""
    pattern = r"\W{0,8}".join(map(re.escape, re.findall(r"[^\W\d]+|\d", words)))
    found = (match.span() for match in re.finditer(pattern, text)) if pattern else ()
    return min(found, key=lambda span: abs(span[0] - start), default=None)

"""The Citations tab: an answer's passages, and the chosen one in its document."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from stillroom.core.citation import Citation, Passage, clause_in_words
from stillroom.core.text import shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.references import References
from stillroom.desktop.controls import column, frame, label, rule, show_text, tooltip
from stillroom.desktop.theme import GAP
from stillroom.solvers.question import OpenPage

if TYPE_CHECKING:
    from stillroom.desktop.viewer.viewer import Viewer

_ROWS_SHOWN = 4
_NAME_WIDTH = 190

Spans = Sequence[tuple[int, int]]


class CitationPane(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.viewer: Viewer | None = None
        self._backend = backend
        self._entries: list[tuple[Passage, Spans]] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Passages")
        self.list.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document = label(role="heading", selectable=True)
        self.place = label(role="muted", selectable=True)
        self.heading = label(role="muted", selectable=True)
        self._empty = label("Click a citation in an answer to read its passage here.", "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._empty.setMargin(GAP)
        self.references = References(backend, self._follow, lambda: self._show_entry(self.list.currentRow()))
        self._passage = column(column(self.document, self.place, self.heading, self.references, gap=2), margin=GAP)
        self._content = frame(column(self.list, rule(), self._passage, gap=4))
        self.setLayout(column(self._empty, self._content, margin=GAP))
        self.list.currentRowChanged.connect(self._show_entry)
        self.show_passages((), ())

    @property
    def open_page(self) -> OpenPage | None:
        return self.viewer.open_page if self.viewer else None

    def show_passages(self, citations: Sequence[Citation], found: Sequence[Passage], chosen: int = 0) -> None:
        """The cited passages, and after them the others that the search found."""
        cited = [citation.passage for citation in citations]
        others = [passage for passage in found if passage not in cited]
        self._entries = [*((c.passage, c.spans) for c in citations), *((passage, ()) for passage in others)]
        self.list.clear()
        for citation in citations:
            self._add(f"[{citation.number}] ", citation.passage, citation.quote)
        for passage in others:
            self._add("Also found:" if citations else "Found:", passage, passage.body)
        self._empty.setVisible(not self._entries)
        for part in (self._content, self.list):
            part.setVisible(bool(self._entries))
        if self._entries:
            self.list.ensurePolished()
            self.list.setFixedHeight(self.list.sizeHintForRow(0) * min(len(self._entries), _ROWS_SHOWN) + 4)
            self.list.setCurrentRow(chosen)

    def show_document(self, id: str, name: str) -> None:
        """At its beginning, in place of an answer's passages."""
        self.show_passages((), ())
        for part in (self._empty, self.place, self.heading, self.references):
            part.hide()
        self.document.setText(name)
        self._content.show()
        self._reader().open_document(id)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_entry(self.list.currentRow())

    def _add(self, lead: str, passage: Passage, quote: str) -> None:
        name = self.fontMetrics().elidedText(passage.document, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH)
        place = replace(passage, document=name).place
        facts = (place, passage.nearest_heading)
        item = QListWidgetItem(f"{lead} {'  ·  '.join(filter(None, facts))}", self.list)
        item.setToolTip(tooltip(shorten(quote, 400)))

    def _show_entry(self, row: int) -> None:
        """Not while the tab is hidden, since drawing a page would take time from the answer."""
        if not (0 <= row < len(self._entries) and self.isVisible()):
            return
        self._show(*self._entries[row], was_followed=False)

    def _follow(self, target: Citation) -> None:
        self._show(target.passage, target.spans, was_followed=True)

    def _show(self, passage: Passage, spans: Spans, *, was_followed: bool) -> None:
        clause = clause_in_words(Citation(0, passage, tuple(spans)).clause) if spans else ""
        facts = (passage.member, passage.page and f"Page {passage.page_name}", clause, passage.source, passage.url)
        self.references.show_for(passage, spans, was_followed=was_followed)
        self.document.setText(", ".join(filter(None, (passage.cited_as, passage.document))))
        show_text(self.place, "  ·  ".join(fact for fact in facts if fact))
        show_text(self.heading, " › ".join(passage.headings))
        self._reader().open(passage, spans)

    def _reader(self) -> "Viewer":
        if self.viewer is None:
            from stillroom.desktop.viewer.viewer import Viewer

            self.viewer = Viewer(self._backend)
            self._passage.addWidget(self.viewer, 1)
        return self.viewer

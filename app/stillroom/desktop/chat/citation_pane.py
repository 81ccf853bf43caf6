"""The Citations tab: an answer's passages, and the chosen one in full."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QListWidget, QWidget

from stillroom.core.citation import Citation, Passage
from stillroom.desktop.chat.answer_text import SafeBrowser
from stillroom.desktop.controls import column, frame, label, rule, show_text
from stillroom.desktop.theme import GAP, MARGIN

_ROWS_SHOWN = 6

Spans = Sequence[tuple[int, int]]


class CitationPane(QWidget):
    def __init__(self) -> None:
        self._entries: list[tuple[Passage, Spans]] = []
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName("Passages")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document = label(role="heading", selectable=True)
        self.place = label(role="muted", selectable=True)
        self.heading = label(role="muted", selectable=True)
        self.text = SafeBrowser("Passage")
        self._empty = label("Click a citation in an answer to read its passage here.", "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._empty.setMargin(GAP)
        passage = column(column(self.document, self.place, self.heading, gap=2), self.text, margin=GAP, gap=MARGIN - 4)
        self._content = frame(column(self.list, rule(), passage))
        self.setLayout(column(self._empty, self._content, margin=GAP))
        self.list.currentRowChanged.connect(self._show_entry)
        self.show_passages((), ())

    def show_passages(self, citations: Sequence[Citation], found: Sequence[Passage], chosen: int = 0) -> None:
        """The cited passages, and after them the others that the search found."""
        cited = [citation.passage for citation in citations]
        others = [passage for passage in found if passage not in cited]
        self._entries = [*((c.passage, c.spans) for c in citations), *((passage, ()) for passage in others)]
        self.list.clear()
        self.list.addItems([f"[{c.number}]  {c.passage.place}" for c in citations])
        self.list.addItems([f"{'Also found' if citations else 'Found'}: {passage.place}" for passage in others])
        self._empty.setVisible(not self._entries)
        self._content.setVisible(bool(self._entries))
        if self._entries:
            self.list.ensurePolished()
            self.list.setFixedHeight(self.list.sizeHintForRow(0) * min(len(self._entries), _ROWS_SHOWN) + 4)
            self.list.setCurrentRow(chosen)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._entries:
            self._show_entry(self.list.currentRow())

    def _show_entry(self, row: int) -> None:
        if not 0 <= row < len(self._entries):
            return
        passage, spans = self._entries[row]
        facts = (
            passage.part,
            passage.page and f"Page {passage.page_name}",
            passage.source,
            passage.url or f"Score {passage.score:.2f}",
        )
        self.document.setText(passage.document)
        self.place.setText("  ·  ".join(fact for fact in facts if fact))
        repeated = passage.text.startswith(f"{passage.heading}\n")
        show_text(self.heading, None if repeated else passage.heading.replace(" > ", " › "))
        self.text.show_html(_highlighted(passage.text, spans))
        self.text.scrollToAnchor("support")


def _highlighted(text: str, spans: Spans) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces += [
            html.escape(text[position:start]),
            f'<a name="support"></a><span class="support">{html.escape(text[start:end])}</span>',
        ]
        position = end
    return f'<p style="white-space: pre-wrap">{"".join(pieces)}{html.escape(text[position:])}</p>'

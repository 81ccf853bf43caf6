"""The hits of a search, under the names of their documents."""

import html

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAbstractTextDocumentLayout, QPainter, QTextDocument
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from stillroom.core.citation import Citation
from stillroom.core.text import counted, shorten
from stillroom.desktop.markup import marked_up
from stillroom.desktop.table import Index
from stillroom.desktop.theme import GAP, document_style
from stillroom.knowledge.search.overview import Hit
from stillroom.notes.records import Note
from stillroom.state.searching import Results

_HTML, _LINES = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
Target = Citation | Note | str
"""What a line opens. A text is a document's id."""


class ResultList(QListWidget):
    chosen = Signal(object)
    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._targets: list[Target] = []
        self.setAccessibleName("Results")
        self.setItemDelegate(_RichText(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.currentRowChanged.connect(lambda at: self.chosen.emit(self._targets[at]) if at >= 0 else None)
        self.activated.connect(lambda index: self.opened.emit(self._targets[index.row()]))

    def show_results(self, results: Results | None) -> None:
        self.blockSignals(True)
        self.clear()
        self.blockSignals(False)
        self._targets = []
        for note in results.notes if results else ():
            self._add(
                note, note.heading, f'<b>{html.escape(note.heading)}</b> <span class="remark">Your note</span>', 1
            )
        for group in (each for each in results.overview.groups if each.hits) if results else ():
            count = f'<span class="remark">{counted(group.count, "passage")}</span>'
            name = ", ".join(filter(None, (group.hits[0].citation.passage.cited_as, group.document.name)))
            self._add(group.document.id, name, f"<b>{html.escape(shorten(name, 56))}</b> &nbsp;{count}", 1)
            for hit in group.hits:
                self._add(hit.citation, hit.snippet, _as_html(hit), 3)

    def _add(self, target: Target, text: str, markup: str, lines: int) -> None:
        item = QListWidgetItem(text, self)
        item.setData(_HTML, markup)
        item.setData(_LINES, lines)
        self._targets.append(target)


def _as_html(hit: Hit) -> str:
    cited = hit.citation
    place = cited.place.partition(cited.passage.document)[2].lstrip(", ") or cited.passage.nearest_heading
    words = marked_up(hit.snippet, [(*span, "support") for span in hit.matches])
    lead = f'<span class="remark">{html.escape(shorten(place, 70))}</span> &nbsp;' if place else ""
    return f'<div style="margin-left: 12px">{lead}{words}</div>'


class _RichText(QStyledItemDelegate):
    """Each line has a fixed height, so that a long list needs no measuring."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, option.fontMetrics.lineSpacing() * index.data(_LINES) + 2 * GAP - 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        option.widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        room = option.rect.adjusted(GAP, GAP - 1, -GAP, 1 - GAP)
        document, context = QTextDocument(), QAbstractTextDocumentLayout.PaintContext()
        document.setDefaultFont(option.font)
        document.setDefaultStyleSheet(document_style())
        document.setDocumentMargin(0)
        document.setHtml(index.data(_HTML))
        document.setTextWidth(room.width())
        context.palette = option.palette
        painter.save()
        painter.setClipRect(room)
        painter.translate(room.topLeft())
        document.documentLayout().draw(painter, context)
        painter.restore()

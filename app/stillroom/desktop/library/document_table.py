"""A source's documents as a table."""

import itertools
from datetime import datetime
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from stillroom.desktop.controls import tooltip
from stillroom.desktop.library.status import status_icon, status_text
from stillroom.desktop.theme import ROW_HEIGHT
from stillroom.knowledge.records import Document

Index = QModelIndex | QPersistentModelIndex
_COLUMNS = {"Name": 0, "Status": 0, "Type": 96, "Pages": 64, "Chunks": 72, "Added": 110}
"""Their widths; 0 shares what is left."""
_SELECTING = QItemSelectionModel.SelectionFlag
_DISPLAY, _DECORATION, _TOOLTIP = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.DecorationRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
)


class DocumentModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.documents: list[Document] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.documents)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return list(_COLUMNS)[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return _cell(self.documents[index.row()], index.column())
        if role == _DECORATION and index.column() == 0:
            return status_icon(self.documents[index.row()])
        return tooltip(_details(self.documents[index.row()])) if role == _TOOLTIP else None


class DocumentTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.rows = DocumentModel(self)
        self.setModel(self.rows)
        self.setAccessibleName("Documents")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT + 2)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        for section, width in enumerate(_COLUMNS.values()):
            header.setSectionResizeMode(
                section, QHeaderView.ResizeMode.Fixed if width else QHeaderView.ResizeMode.Stretch
            )
            if width:
                header.resizeSection(section, width)

    def selected(self) -> list[Document]:
        ranges = self.selectionModel().selection()
        rows = {row for n in range(ranges.count()) for row in range(ranges.at(n).top(), ranges.at(n).bottom() + 1)}
        return [self.rows.documents[row] for row in sorted(rows)]

    def show_documents(self, documents: list[Document]) -> None:
        """What was selected stays so."""
        if [document.id for document in documents] == [document.id for document in self.rows.documents]:
            self.rows.documents = documents
            self.viewport().update()
        else:
            chosen, scrolled = {document.id for document in self.selected()}, self.verticalScrollBar().value()
            self.rows.beginResetModel()
            self.rows.documents = documents
            self.rows.endResetModel()
            self.select(chosen)
            self.verticalScrollBar().setValue(scrolled)

    def select(self, ids: set[str]) -> None:
        numbers = [number for number, document in enumerate(self.rows.documents) if document.id in ids]
        selection = QItemSelection()
        for _, pairs in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            run = [number for _, number in pairs]
            selection.select(self.rows.index(run[0], 0), self.rows.index(run[-1], len(_COLUMNS) - 1))
        if numbers:
            self.selectionModel().setCurrentIndex(self.rows.index(numbers[0], 0), _SELECTING.NoUpdate)
        self.selectionModel().select(selection, _SELECTING.ClearAndSelect)


def _details(document: Document) -> str:
    return f"{document.path or document.name}\n{status_text(document)}"


def _cell(document: Document, column: int) -> str:
    match column:
        case 0:
            return document.name
        case 1:
            return status_text(document)
        case 2:
            return document.kind
        case 3:
            return f"{document.pages:,}" if document.pages else ""
        case 4:
            return f"{document.chunks:,}" if document.chunks else ""
    return datetime.fromtimestamp(document.added).strftime("%d %b %Y")

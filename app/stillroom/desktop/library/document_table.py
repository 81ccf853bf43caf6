"""A source's documents as a table."""

import itertools
from datetime import datetime

from PySide6.QtCore import QItemSelection, QItemSelectionModel

from stillroom.desktop.library.status import status_icon, status_text
from stillroom.desktop.table import Column, Table
from stillroom.knowledge.records import Document

_COLUMNS = (
    Column("Name", lambda document: document.name, icon=status_icon),
    Column("Status", status_text, 150),
    Column("Type", lambda document: document.kind, 96),
    Column("Pages", lambda document: f"{document.pages:,}" if document.pages else "", 64),
    Column("Chunks", lambda document: f"{document.chunks:,}" if document.chunks else "", 72),
    Column("Added", lambda document: datetime.fromtimestamp(document.added).strftime("%d %b %Y"), 110),
)
_SELECTING = QItemSelectionModel.SelectionFlag


class DocumentTable(Table):
    def __init__(self) -> None:
        super().__init__("Documents", _COLUMNS, lambda each: f"{each.path or each.name}\n{status_text(each)}")

    def show_documents(self, documents: list[Document]) -> None:
        """What was selected stays so."""
        if [document.id for document in documents] == [document.id for document in self.rows.items]:
            self.rows.items = documents
            self.viewport().update()
        else:
            chosen, scrolled = {document.id for document in self.selected()}, self.verticalScrollBar().value()
            self.rows.replace(documents)
            self.select(chosen)
            self.verticalScrollBar().setValue(scrolled)

    def select(self, ids: set[str]) -> None:
        numbers = [number for number, document in enumerate(self.rows.items) if document.id in ids]
        selection = QItemSelection()
        for _, pairs in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            run = [number for _, number in pairs]
            selection.select(self.rows.index(run[0], 0), self.rows.index(run[-1], len(_COLUMNS) - 1))
        if numbers:
            self.selectionModel().setCurrentIndex(self.rows.index(numbers[0], 0), _SELECTING.NoUpdate)
        self.selectionModel().select(selection, _SELECTING.ClearAndSelect)

"""A read-only table of any number of rows."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHeaderView, QTableView

from stillroom.desktop.controls import tooltip
from stillroom.desktop.theme import ROW_HEIGHT

Index = QModelIndex | QPersistentModelIndex
_SELECTING = QItemSelectionModel.SelectionFlag
_DISPLAY, _DECORATION, _TOOLTIP = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.DecorationRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
)


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Any], str]
    width: int = 0
    """0 shares what is left."""
    icon: Callable[[Any], QIcon | None] | None = None


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%d %b %Y, %H:%M:%S")


class Rows(QAbstractTableModel):
    def __init__(self, parent: QObject, columns: Sequence[Column], details: Callable[[Any], str] | None) -> None:
        super().__init__(parent)
        self.items: list[Any] = []
        self._columns = columns
        self._details = details

    def replace(self, items: list[Any]) -> None:
        self.beginResetModel()
        self.items = items
        self.endResetModel()

    def extend(self, items: list[Any]) -> None:
        if items:
            self.beginInsertRows(QModelIndex(), len(self.items), len(self.items) + len(items) - 1)
            self.items += items
            self.endInsertRows()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.items)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return self._columns[section].title if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self._columns[index.column()].text(self.items[index.row()])
        if role == _DECORATION and (icon := self._columns[index.column()].icon):
            return icon(self.items[index.row()])
        return tooltip(self._details(self.items[index.row()])) if role == _TOOLTIP and self._details else None


class Table(QTableView):
    def __init__(self, name: str, columns: Sequence[Column], details: Callable[[Any], str] | None = None) -> None:
        """`details` gives a row's tooltip."""
        super().__init__(showGrid=False, wordWrap=False)
        self.rows = Rows(self, columns, details)
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT + 2)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        for section, column in enumerate(columns):
            mode = QHeaderView.ResizeMode.Fixed if column.width else QHeaderView.ResizeMode.Stretch
            header.setSectionResizeMode(section, mode)
            if column.width:
                header.resizeSection(section, column.width)

    def show_items(self, items: list[Any]) -> None:
        """Each has an `id`. What was selected stays so."""
        if [each.id for each in items] == [each.id for each in self.rows.items]:
            self.rows.items = items
            self.viewport().update()
        else:
            chosen, scrolled = {each.id for each in self.selected()}, self.verticalScrollBar().value()
            self.rows.replace(items)
            self.select(chosen)
            self.verticalScrollBar().setValue(scrolled)

    def select(self, ids: set[str]) -> None:
        numbers = [number for number, each in enumerate(self.rows.items) if each.id in ids]
        selection = QItemSelection()
        for _, pairs in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            run = [number for _, number in pairs]
            selection.select(self.rows.index(run[0], 0), self.rows.index(run[-1], self.rows.columnCount() - 1))
        if numbers:
            self.selectionModel().setCurrentIndex(self.rows.index(numbers[0], 0), _SELECTING.NoUpdate)
        self.selectionModel().select(selection, _SELECTING.ClearAndSelect)

    def selected(self) -> list[Any]:
        ranges = self.selectionModel().selection()
        rows = {row for n in range(ranges.count()) for row in range(ranges.at(n).top(), ranges.at(n).bottom() + 1)}
        return [self.rows.items[row] for row in sorted(rows)]

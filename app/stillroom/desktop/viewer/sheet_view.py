"""A workbook's sheets, or a CSV file, as a grid."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QApplication, QTabBar, QTableView, QWidget

from stillroom.core.structure import Holds, Span
from stillroom.core.text import as_cell, shorten
from stillroom.desktop.controls import caption, column, shortcut, styled
from stillroom.desktop.table import Index
from stillroom.desktop.theme import ROW_HEIGHT, colours
from stillroom.state.reading import Opened
from stillroom.state.sheets import SheetRows

_Role = Qt.ItemDataRole
_DISPLAY, _ALIGNMENT, _BACKGROUND = _Role.DisplayRole.value, _Role.TextAlignmentRole.value, _Role.BackgroundRole.value
_ROWS_MEASURED, _WIDEST, _MOST_COPIED = 30, 320, 100_000


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet: SheetRows | None = None
        self.tinted: dict[str, Sequence[Span]] = {}

    def show_sheet(self, sheet: SheetRows | None) -> None:
        self.beginResetModel()
        self.sheet = sheet
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.sheet) if self.sheet is not None and not (parent and parent.isValid()) else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.sheet.table.columns) if self.sheet is not None and not (parent and parent.isValid()) else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY or self.sheet is None:
            return None
        return self.sheet.table.columns[section].title if orientation == Qt.Orientation.Horizontal else section + 1

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if (sheet := self.sheet) is None:
            return None
        if role == _DISPLAY:
            return sheet.cell(index.row(), index.column())
        if role == _ALIGNMENT and sheet.table.columns[index.column()].holds is Holds.NUMBER:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _BACKGROUND:
            start, end = self.line_of(index.row())
            kinds = [kind for kind, ranges in self.tinted.items() if any(a < end and start < b for a, b in ranges)]
            return QColor(getattr(colours(), kinds[-1])) if kinds else None
        return None

    def line_of(self, row: int) -> Span:
        assert self.sheet is not None
        end = self.sheet.start_of(row + 1) - 1 if row + 1 < len(self.sheet) else self.sheet.table.end
        return self.sheet.start_of(row), end


class SheetView(QWidget):
    moved = Signal()
    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.page = self.pages = 1
        self._sheets: Sequence[SheetRows] = ()
        self.cells, self.grid = _Cells(self), styled(QTableView(wordWrap=False), "sheet")
        self._tabs = styled(QTabBar(expanding=False, drawBase=False), "compact")
        self._tabs.setAccessibleName("Sheets")
        self.grid.setModel(self.cells)
        self.grid.setAccessibleName("Sheet")
        self.grid.setTabKeyNavigation(False)
        self.grid.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.grid.verticalHeader().setDefaultSectionSize(ROW_HEIGHT - 4)
        self.grid.horizontalHeader().setMaximumSectionSize(_WIDEST)
        self.grid.horizontalHeader().setResizeContentsPrecision(_ROWS_MEASURED)
        for header in (self.grid.horizontalHeader(), self.grid.verticalHeader()):
            header.setSectionsClickable(False)  # Qt would go through every row of a selected column.
        self.setLayout(column(self._tabs, self.grid, gap=0))
        self._tabs.tabBarClicked.connect(lambda at: self.turn_to(at + 1) if at >= 0 else None)
        self._tabs.currentChanged.connect(lambda at: self.turn_to(at + 1) if at >= 0 and self._sheets else None)
        self.grid.selectionModel().selectionChanged.connect(self.selected)
        shortcut(self.grid, QKeySequence.StandardKey.Copy, self._copy, local=True)

    @property
    def place(self) -> int:
        return self.cells.line_of(max(0, self.grid.rowAt(0)))[0] if self.cells.rowCount() else 0

    @property
    def selection(self) -> Span | None:
        """The whole rows."""
        if (ranges := self.grid.selectionModel().selection()).isEmpty():
            return None
        return self.cells.line_of(ranges.at(0).top())[0], self.cells.line_of(ranges.at(0).bottom())[1]

    def open(self, opened: Opened | None) -> None:
        self._sheets, self.cells.tinted = (), {}
        self.cells.show_sheet(None)
        while self._tabs.count():
            self._tabs.removeTab(0)
        for number, sheet in enumerate(sheets := opened.sheets if opened else (), 1):
            self._tabs.addTab(caption(shorten(sheet.table.heading, 30) or f"Table {number}"))
        self._sheets, self.pages = sheets, max(1, len(sheets))
        self._tabs.setVisible(len(sheets) > 1)
        if sheets:
            self.turn_to(1)

    def has(self, place: int) -> bool:
        return any(each.table.start <= place < each.table.end for each in self._sheets)

    def show_ranges(self, kind: str, ranges: Sequence[Span]) -> None:
        self.cells.tinted[kind] = ranges
        if ranges and kind != "marked":
            self.go_to(ranges[0][0], QTableView.ScrollHint.PositionAtCenter)
        self.grid.viewport().update()

    def turn_to(self, page: int) -> None:
        if self._sheets[page - 1] is not self.cells.sheet:
            self.page = page
            self.cells.show_sheet(self._sheets[page - 1])
            self.grid.resizeColumnsToContents()
            self._tabs.setCurrentIndex(page - 1)
        self.moved.emit()

    def go_to(self, place: float, hint: QTableView.ScrollHint = QTableView.ScrollHint.PositionAtTop) -> None:
        if self._sheets:
            self.turn_to(page := max(1, sum(each.table.start <= place for each in self._sheets)))
            self.grid.scrollTo(self.cells.index(self._sheets[page - 1].row_at(int(place)), 0), hint)

    def zoom(self, factor: float) -> None:
        font = self.grid.font()
        self.grid.setStyleSheet(f"font-size: {max(6, font.pointSize() + (1 if factor > 1 else -1))}pt")
        self.grid.resizeColumnsToContents()

    def unselect(self) -> None:
        self.grid.clearSelection()

    def _copy(self) -> None:
        if (sheet := self.cells.sheet) is not None and not (ranges := self.grid.selectionModel().selection()).isEmpty():
            area = ranges.at(0)
            rows, columns = range(area.top(), area.bottom() + 1)[:_MOST_COPIED], range(area.left(), area.right() + 1)
            lines = ("\t".join(as_cell(sheet.cell(row, each)) for each in columns) for row in rows)
            QApplication.clipboard().setText("\n".join(lines))

"""A review's cells as a table that sorts and filters."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from stillroom.core.column import NO, ValueKind
from stillroom.desktop.controls import tooltip
from stillroom.desktop.icons import icon
from stillroom.desktop.table import Index
from stillroom.desktop.theme import ACCENT, ICON_COLOUR, ROW_HEIGHT, WARNING, colours
from stillroom.reviews.records import ReviewTable, Row, SavedColumn, State
from stillroom.reviews.verifying import Spot
from stillroom.state.review_table import Arrangement, next_among

_Role = Qt.ItemDataRole
_DISPLAY, _DECORATION, _TOOLTIP, _COLOUR, _SPOKEN = (
    each.value
    for each in (
        _Role.DisplayRole,
        _Role.DecorationRole,
        _Role.ToolTipRole,
        _Role.ForegroundRole,
        _Role.AccessibleTextRole,
    )
)
SIGNS = {
    State.VERIFIED: ("circle-check", ACCENT),
    State.DOUBTFUL: ("triangle-alert", WARNING),
    State.OUTDATED: ("refresh-cw", WARNING),
    State.UNREADABLE: ("x", ICON_COLOUR),
}
_NAMES_WIDTH = 210
_WIDTHS = {ValueKind.YES_NO: 124, ValueKind.DATE: 124, ValueKind.AMOUNT: 140, ValueKind.CHOICE: 130}
_USUAL_WIDTH = 180


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table: ReviewTable | None = None
        self.rows: list[Row] = []
        self.columns: tuple[SavedColumn, ...] = ()

    def show_rows(self, table: ReviewTable | None, rows: list[Row]) -> None:
        self.beginResetModel()
        self.table, self.rows, self.columns = table, rows, table.columns if table else ()
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.rows[section].name if role == _DISPLAY else tooltip(self.rows[section].name)
        return self.columns[section].heading if role == _DISPLAY else tooltip(self.columns[section].question)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if not (table := self.table) or role not in (_DISPLAY, _DECORATION, _TOOLTIP, _COLOUR, _SPOKEN):
            return None
        row, column = self.rows[index.row()], self.columns[index.column()]
        cell, state = table.cell(row, column), table.state(row, column)
        if role == _DECORATION:
            return icon(*SIGNS[state]) if state in SIGNS else None
        if role == _COLOUR:  # A No without a quote only says that no clause was found.
            is_silence = cell.text == NO and not cell.has_quote and not cell.verified_by
            return QColor(colours().muted) if is_silence or not cell.text else None
        if role == _DISPLAY:
            return ("…" if state is State.WAITING else str(table.shown(row, column))) + "  ✎" * bool(cell.note)
        told = "\n".join(dict.fromkeys(filter(None, (table.shown(row, column), state, cell.note))))
        return tooltip(told) if role == _TOOLTIP else told


class Grid(QTableView):
    """While cells come in, the rows keep their order and their places, so that none moves under the user's hands."""

    arranged = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.cells = GridModel(self)
        self._arrangement = Arrangement()
        self._widths: dict[int, int] = {}
        self.setModel(self.cells)
        self.setAccessibleName("Cells")
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        names, titles = self.verticalHeader(), self.horizontalHeader()
        names.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        names.setDefaultSectionSize(ROW_HEIGHT + 2)
        names.setFixedWidth(_NAMES_WIDTH)
        names.setSectionsClickable(False)
        for header in (names, titles):
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
            header.setHighlightSections(False)
        titles.sectionClicked.connect(self.sort_by)
        titles.sectionResized.connect(lambda at, _, width: self._widths.update({self.cells.columns[at].id: width}))

    @property
    def spot(self) -> Spot | None:
        at, cells = self.currentIndex(), self.cells
        return (
            Spot.of(cells.table, cells.rows[at.row()], cells.columns[at.column()])
            if at.isValid() and cells.table
            else None
        )

    def show_table(self, table: ReviewTable | None) -> None:
        before = self.cells.table
        if table and before and (table.rows, table.columns) == (before.rows, before.columns):
            self.cells.table = table
            self.viewport().update()
            self.arranged.emit()
        else:
            self._arrange(table)

    def filter(self, words: str, state: State | None) -> None:
        """Keep the rows that have all of the words, and a cell in that state."""
        self._arrangement.words, self._arrangement.state = words, state
        self._arrange(self.cells.table)

    def sort_by(self, section: int) -> None:
        self._arrangement.sort_by(self.cells.columns[section].id)
        self._arrange(self.cells.table)

    def go_to_next(self, *states: State) -> bool:
        """Return whether there is such a cell."""
        cells, at = self.cells, self.currentIndex()
        if place := next_among(cells.table, cells.rows, (at.row(), at.column()), states) if cells.table else None:
            self.setCurrentIndex(cells.index(*place))
        return place is not None

    def _arrange(self, table: ReviewTable | None) -> None:
        spot, bars = self.spot, [(bar, bar.value()) for bar in (self.horizontalScrollBar(), self.verticalScrollBar())]
        rows = self._arrangement.rows(table) if table else []
        self.cells.show_rows(table, rows)
        header, ids = self.horizontalHeader(), [each.id for each in self.cells.columns]
        for at, column in enumerate(self.cells.columns):
            header.resizeSection(at, self._widths.get(column.id) or _WIDTHS.get(column.kind, _USUAL_WIDTH))
        id, downwards = self._arrangement.sorted_by or 0, self._arrangement.is_downwards
        header.setSortIndicatorShown(id in ids)
        order = Qt.SortOrder.DescendingOrder if downwards else Qt.SortOrder.AscendingOrder
        header.setSortIndicator(ids.index(id) if id in ids else -1, order)
        number = next((at for at, row in enumerate(rows) if spot and row.id == spot.row.id), 0)
        section = ids.index(spot.column.id) if spot and spot.column.id in ids else 0
        self.setCurrentIndex(self.cells.index(number, section) if rows and ids else QModelIndex())
        for bar, value in bars:
            bar.setValue(value)
        self.arranged.emit()

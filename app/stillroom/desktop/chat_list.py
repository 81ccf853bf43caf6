"""Saved chats as rows, under headings that say how recent they are."""

import itertools
from datetime import date
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from stillroom.chat.conversations import Conversation
from stillroom.desktop.controls import tooltip

Index = QModelIndex | QPersistentModelIndex
_PERIODS = ((0, "Today"), (1, "Yesterday"), (7, "Past week"), (30, "Past month"))


class ChatListModel(QAbstractListModel):
    renamed = Signal(str, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._rows: list[Conversation | str] = []

    def set_chats(self, chats: list[Conversation]) -> None:
        today = date.today()
        self.beginResetModel()
        self._rows = []
        for period, group in itertools.groupby(chats, lambda chat: _period(today, date.fromtimestamp(chat.updated))):
            self._rows += [period, *group]
        self.endResetModel()

    def chat_at(self, index: Index) -> Conversation | None:
        row = self._rows[index.row()] if index.isValid() else None
        return row if isinstance(row, Conversation) else None

    def index_of(self, id: str | None) -> QModelIndex:
        rows = (n for n, row in enumerate(self._rows) if isinstance(row, Conversation) and row.id == id)
        return self.index(next(rows, -1))

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self._rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if self.chat_at(index) else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self._rows[index.row()]
        text = row if isinstance(row, str) else row.title
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return text
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole and self.chat_at(index) else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if chat := self.chat_at(index):
            self.renamed.emit(chat.id, value)
        return bool(chat)


def _period(today: date, day: date) -> str:
    return next((name for days, name in _PERIODS if (today - day).days <= days), "Earlier")

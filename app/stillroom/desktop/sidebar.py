"""The left column: new chat, saved chats, and the other pages."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QFrame, QListView, QMenu

from stillroom.chat.conversations import Conversation
from stillroom.core.principal import Role
from stillroom.core.text import shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.export import export_chat
from stillroom.desktop.chat_list import ChatListModel
from stillroom.desktop.controls import (
    button,
    column,
    icon_button,
    label,
    row,
    rule,
    search_field,
    shortcut,
    show_text,
    styled,
)
from stillroom.desktop.theme import GAP

SEARCH, REVIEWS, NOTES, LIBRARY = "Search", "Reviews", "Notes", "Library"
AGENTS, TOOLS, PRIVACY, AUDIT, SETTINGS = "Agents", "Tools", "Privacy", "Audit", "Settings"
_FOR_WORK = {SEARCH: "search", REVIEWS: "table", NOTES: "bookmark", LIBRARY: "library-big"}
_FOR_SETTING_UP = {SETTINGS: "settings", PRIVACY: "shield-check", AGENTS: "bot", TOOLS: "wrench", AUDIT: "scroll-text"}


class Sidebar(QFrame):
    chat_chosen = Signal(object)
    """A chat's id, or None for a new one."""
    chat_deleted = Signal(str)
    page_chosen = Signal(str)

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._open_chat: str | None = None
        self.search = search_field("Search chats")
        self.model = ChatListModel(self)
        self.list = QListView(uniformItemSizes=True, layoutMode=QListView.LayoutMode.Batched)
        self.list.setModel(self.model)
        self.list.setAccessibleName("Chats")
        self.list.setEditTriggers(QListView.EditTrigger.EditKeyPressed)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._empty = label(role="muted")
        self._empty.setMargin(GAP)
        for_work = {
            name: button(name, partial(self.page_chosen.emit, name), "flat", sign) for name, sign in _FOR_WORK.items()
        }
        for_setting_up = {
            name: icon_button(sign, name, partial(self.page_chosen.emit, name))
            for name, sign in _FOR_SETTING_UP.items()
            if name != AUDIT or backend.user.role is Role.ADMIN
        }
        self._pages: dict[str, QAbstractButton] = {**for_work, **for_setting_up}
        for page in self._pages.values():
            page.setCheckable(True)
        self._lock = button(f"Lock ({shorten(backend.user.user, 16)})", backend.locking_wanted.emit, "flat", "lock")
        self._lock.setShortcut("Ctrl+Shift+L")
        new = button("New chat", lambda: self.chat_chosen.emit(None), icon_name="plus")
        pages = column(*for_work.values(), self._lock, rule(), row(*for_setting_up.values(), gap=0), gap=2)
        styled(self, "panel").setLayout(column(new, self.search, self._empty, self.list, rule(), pages, margin=GAP + 2))
        self.setMinimumWidth(180)

        typing = QTimer(self, singleShot=True, interval=120)
        typing.timeout.connect(self._reload)
        self.search.textChanged.connect(lambda: typing.start())
        backend.chats_changed.connect(self._reload)
        self.list.clicked.connect(self._choose)
        self.list.activated.connect(self._choose)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.model.renamed.connect(self._rename)
        shortcut(self.list, QKeySequence.StandardKey.Delete, lambda: self._delete(self.list.currentIndex()), local=True)
        backend.privacy_changed.connect(self._offer_lock)
        self._lock.hide()
        self._offer_lock()
        self._reload()

    def mark(self, chat: str | None, page: str | None) -> None:
        """Show where the user is."""
        self._open_chat = chat
        for name, each in self._pages.items():
            each.setChecked(name == page)
        self.list.setCurrentIndex(self.model.index_of(chat))

    def _offer_lock(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.account.can_lock(backend.user), self._lock.setVisible)

    def _reload(self) -> None:
        words, backend = self.search.text(), self._backend
        backend.tasks.run(lambda: backend.workspace.conversations.all(backend.user, words), self._show_chats)

    def _show_chats(self, chats: list[Conversation]) -> None:
        self.model.set_chats(chats)
        self.list.setCurrentIndex(self.model.index_of(self._open_chat))
        hint = "No chat has these words." if self.search.text() else "Your chats will be listed here."
        show_text(self._empty, None if chats else hint)

    def _choose(self, index: QModelIndex) -> None:
        if chat := self.model.chat_at(index):
            self.chat_chosen.emit(chat.id)

    def _show_menu(self, position: QPoint) -> None:
        if chat := self.model.chat_at(self.list.indexAt(position)):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Rename", lambda: self.list.edit(self.model.index_of(chat.id)))
            menu.addAction("Export…", lambda: export_chat(self, self._backend, chat.id))
            menu.addAction("Delete…", lambda: self._delete(self.model.index_of(chat.id)))
            menu.popup(self.list.viewport().mapToGlobal(position))

    def _rename(self, id: str, title: str) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.conversations.rename(backend.user, id, title))

    def _delete(self, index: QModelIndex) -> None:
        if (chat := self.model.chat_at(index)) is None:
            return
        backend = self._backend

        def delete() -> None:
            self.chat_deleted.emit(chat.id)
            backend.tasks.run(lambda: backend.workspace.conversations.delete(backend.user, chat.id))

        backend.notices.confirm(f"Delete the chat “{chat.title}”? This cannot be undone.", "Delete", delete)

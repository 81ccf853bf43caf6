"""The sidebar and the pages, and the ways from one to another."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QSplitter, QStackedWidget, QTabWidget, QWidget

from stillroom.chat.attachments import MAX_IMAGES, SUFFIXES, read_images
from stillroom.desktop.adding import Adder, choose_files, choose_folder
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.page import ChatPage
from stillroom.desktop.chat.screening import Screening
from stillroom.desktop.controls import FINDING, column, frame, label, shortcut
from stillroom.desktop.downloads import Downloads
from stillroom.desktop.library.page import LibraryPage
from stillroom.desktop.library.trash import TrashNotices
from stillroom.desktop.library.watching import WatchNotices
from stillroom.desktop.reviews.runner import ReviewRunner
from stillroom.desktop.serving import Serving
from stillroom.desktop.sidebar import AGENTS, AUDIT, LIBRARY, NOTES, REVIEWS, SEARCH, SETTINGS, TOOLS, Sidebar
from stillroom.desktop.warming import Warming
from stillroom.knowledge import sample
from stillroom.knowledge.naming import DEFAULT_SOURCE
from stillroom.knowledge.records import Source

_ASKED_ABOUT = 4
"""Up to so many files that are dropped on a chat become its documents. More are only added."""
_SIDEBAR_WIDTH = 236
COMPARISON, READER = "Comparison", "Reader"


class MainView(QSplitter):
    def __init__(self, backend: Backend, parent: QWidget) -> None:
        """It is built from the outside in: Qt styles a widget, and all within it, again for each new parent."""
        super().__init__(parent)
        self.backend = backend
        self.serving = Serving(backend)
        self._adder = Adder(backend)
        self._downloads = Downloads(backend)
        self.review_runner = ReviewRunner(backend)
        self._library: LibraryPage | None = None
        self._built: dict[str, QWidget] = {}
        self.sidebar = Sidebar(backend)
        self._vault_band = label("Vault Mode is on. Nothing uses the network.", "vault band")
        self._vault_band.hide()
        self._pages = QStackedWidget()

        self.addWidget(self.sidebar)
        self.addWidget(frame(column(self._vault_band, backend.notices, self._pages, gap=0)))
        self.chat = ChatPage(backend, self._downloads, self._pages)
        self._pages.addWidget(self.chat)
        self._before: QWidget = self.chat
        """The page that the reader or a comparison closes to."""
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)
        self.setSizes([_SIDEBAR_WIDTH, 4 * _SIDEBAR_WIDTH])
        backend.recall("sidebar_sizes", list[int](), lambda sizes: self.setSizes(sizes) if sizes else None)

        backend.vault_mode_known.connect(lambda on, _: self._vault_band.setVisible(on))
        backend.read_vault_mode()
        self.sidebar.chat_chosen.connect(self.show_chat)
        self.sidebar.chat_deleted.connect(self.chat.forget)
        self.sidebar.page_chosen.connect(self.show_page)
        Screening(backend, lambda: self.chat.chat_id).changed.connect(self.chat.reload)
        self.chat.wanted.connect(self.show_chat)
        backend.comparing_wanted.connect(lambda ids: self._opened(COMPARISON).open(ids))
        backend.reading_wanted.connect(lambda wanted: self._opened(READER).open(wanted))
        backend.reviewing_wanted.connect(lambda proposal: self._opened(REVIEWS).propose(proposal))
        backend.note_wanted.connect(lambda id: self._opened(NOTES).open(id))
        backend.asking_wanted.connect(self._ask_about)
        self.chat.opened.connect(self._mark_place)
        self.chat.files_wanted.connect(self._ask_for_files)
        self.chat.models_wanted.connect(self._show_models)
        self.chat.welcome.sample_wanted.connect(lambda: self._adder.add(sample.files(), sample.SOURCE))
        self._adder.adding_to.connect(self._on_adding)
        self._adder.document_wanted.connect(lambda document: self.show_library().reveal(document))
        WatchNotices(backend)
        TrashNotices(backend, lambda source_id: self.show_library().show_trash(source_id))
        backend.tasks.run(lambda: backend.workspace.account.warnings(backend.user), self._warn)
        menus = self.chat.header.setup
        menus.manager_wanted.connect(lambda: self.show_page(AGENTS))
        warming = Warming(backend, lambda: self.chat.busy, lambda: menus.agent, lambda: self.chat.chat_id)
        self.chat.opened.connect(warming.note_new_history)
        menus.chosen.connect(warming.warm_soon)
        self.chat.composer.editor.textChanged.connect(warming.expect_a_question)
        self.chat.composer.images_changed.connect(lambda: backend.notices.withdraw("images"))
        shortcut(self, QKeySequence.StandardKey.New, lambda: self.show_chat(None))
        shortcut(self, QKeySequence.StandardKey.Open, self._ask_for_files)
        shortcut(self, QKeySequence.StandardKey.Find, self._find)
        shortcut(self, "Ctrl+K", lambda: self.show_page(SEARCH))
        shortcut(self, "Ctrl+L", self.show_library)
        shortcut(self, "Ctrl+,", self.show_settings)

    def show_chat(self, id: str | None) -> None:
        self.chat.open(id)
        self._show(self.chat)
        self.chat.composer.focus()

    def show_page(self, name: str) -> QWidget:
        if name not in self._built:
            self._built[name] = self._build(name)
        self._show(self._built[name])
        if name == SEARCH:
            self._built[name].setFocus()
        return self._built[name]

    def show_library(self) -> LibraryPage:
        self.show_page(LIBRARY)
        assert self._library
        return self._library

    def show_settings(self) -> QWidget:
        return self.show_page(SETTINGS)

    def _opened(self, name: str) -> Any:
        """One of the pages that are imported only when they are needed."""
        return self.show_page(name)

    def drop_hint(self, paths: Sequence[Path]) -> str:
        if self._would_attach(paths):
            return "Drop to ask about it"
        return f"Drop to add to {target.name if (target := self._drop_target()) else DEFAULT_SOURCE}"

    def drop(self, paths: Sequence[Path]) -> None:
        composer = self.chat.composer

        def add_instead() -> None:
            composer.set_images(composer.images[: -len(paths)])
            self.add(paths)

        def attach(images: list[bytes]) -> None:
            composer.set_images([*composer.images, *images])
            composer.focus()
            choice = {"Add to the library instead": add_instead}
            self.backend.notices.post("images", "Your next question is about what you dropped.", choice)

        if self._would_attach(paths):
            self.backend.tasks.run(lambda: read_images(paths), attach, slow=True)
        elif self._pages.currentWidget() is self.chat and len(paths) <= _ASKED_ABOUT and all(map(Path.is_file, paths)):
            self._adder.add(paths, self._drop_target_id(), then=self.chat.chosen.add)
        else:
            self.add(paths)

    def add(self, paths: Sequence[Path]) -> None:
        if paths:
            self._adder.add(paths, self._drop_target_id())

    def save_state(self) -> None:
        self.backend.remember("sidebar_sizes", self.sizes())
        self.chat.save_state()
        self.backend.closing.emit()

    def _build(self, name: str) -> QWidget:
        """Each page is loaded when it is first needed, so that the window opens sooner."""
        if name == LIBRARY:
            library = self._library = LibraryPage(self.backend)
            library.files_wanted.connect(self._ask_for_files)
            library.folder_wanted.connect(lambda: self.add(choose_folder(self)))
            library.web_page_given.connect(lambda url: self._adder.add_web_page(url, self._drop_target_id()))
            return library
        if name == SEARCH:
            from stillroom.desktop.search.page import SearchPage

            return SearchPage(self.backend)
        if name == NOTES:
            from stillroom.desktop.notes.page import NotesPage

            return NotesPage(self.backend)
        if name == READER:
            from stillroom.desktop.viewer.page import ReaderPage

            return ReaderPage(self.backend, self._go_back)
        if name == COMPARISON:
            from stillroom.desktop.comparison import ComparisonPage

            return ComparisonPage(self.backend, self._go_back)
        if name == REVIEWS:
            from stillroom.desktop.reviews.page import ReviewsPage

            return ReviewsPage(self.backend, self.review_runner)
        from stillroom.desktop.audit.page import AuditPage
        from stillroom.desktop.privacy.page import PrivacyPage
        from stillroom.desktop.settings.page import SettingsPage

        if name == AGENTS:
            from stillroom.desktop.agents.page import AgentsPage

            return AgentsPage(self.backend)
        if name == TOOLS:
            from stillroom.desktop.tools.page import ToolsPage

            return ToolsPage(self.backend)
        if name == SETTINGS:
            return SettingsPage(self.backend, self._downloads, self.serving)
        return AuditPage(self.backend) if name == AUDIT else PrivacyPage(self.backend)

    def _ask_about(self, ids: Sequence[str], opening: str) -> None:
        """Words that are selected beside a chat are asked about in that chat, and any others in a new one."""
        if not (opening and self._pages.currentWidget() is self.chat):
            self.show_chat(None)
            self.chat.sources.set_ticked(None)
        self.chat.chosen.choose(ids)
        self.chat.composer.set_text(opening + self.chat.composer.text)
        self.chat.composer.focus()

    def _find(self) -> None:
        """In the document that is open, or else among the chats."""
        fields = (each for each in self.findChildren(QLineEdit, FINDING) if each.isVisible())
        (field := next(fields, self.sidebar.search)).setFocus()
        field.selectAll()

    def _go_back(self) -> None:
        self._show(self._before)

    def _warn(self, warnings: list[str]) -> None:
        for warning in warnings:
            self.backend.notices.post(warning, warning, caution=True)

    def _would_attach(self, paths: Sequence[Path]) -> bool:
        few = len(paths) + len(self.chat.composer.images) <= MAX_IMAGES
        return few and self._pages.currentWidget() is self.chat and all(p.suffix.lower() in SUFFIXES for p in paths)

    def _drop_target_id(self) -> str:
        return target.id if (target := self._drop_target()) else DEFAULT_SOURCE

    def _drop_target(self) -> Source | None:
        """The source that is open in the library, or the only one that the chat uses, if that is the user's own."""
        if self._library and self._pages.currentWidget() is self._library:
            return self._library.source
        only = self.chat.sources.only_ticked()
        return only if only and only.creator == self.backend.user.user else None

    def _show_models(self) -> None:
        if tabs := self.show_settings().findChild(QTabWidget):
            tabs.setCurrentIndex(0)

    def _ask_for_files(self) -> None:
        self.add(choose_files(self))

    def _on_adding(self, source: Source) -> None:
        if self._pages.currentWidget() is self.chat:
            self.chat.sources.tick(source)

    def _show(self, page: QWidget) -> None:
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        shown, focused = self._pages.currentWidget(), self.window().focusWidget()
        if shown is not page:
            if shown and shown not in (self._built.get(READER), self._built.get(COMPARISON)):
                self._before = shown
            self.backend.notices.withdraw_news()
            if shown and focused and shown.isAncestorOf(focused):
                self._pages.setFocus()  # Or it would jump to the top of the sidebar.
        self._pages.setCurrentWidget(page)
        self._mark_place()

    def _mark_place(self) -> None:
        page = self._pages.currentWidget()
        chat = self.chat.chat_id if page is self.chat else None
        self.sidebar.mark(chat, next((name for name, built in self._built.items() if built is page), None))

"""The library: sources on the left, and the chosen one's documents on the right."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QListWidget, QSizePolicy, QSplitter, QTabWidget, QWidget

from stillroom.access.rules import Level
from stillroom.core.text import counted, fold
from stillroom.desktop.adding import choose_folder
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import (
    button,
    column,
    field,
    frame,
    label,
    row,
    search_field,
    shortcut,
    show_text,
    styled,
)
from stillroom.desktop.library.document_pane import DocumentPane
from stillroom.desktop.library.document_table import DocumentTable
from stillroom.desktop.library.progress import ProgressLine
from stillroom.desktop.library.retrieval_test import RetrievalTest
from stillroom.desktop.library.sharing import SharingCard
from stillroom.desktop.library.source_form import SourceForm
from stillroom.desktop.library.source_header import Overview, SourceHeader
from stillroom.desktop.library.trash import TrashTab
from stillroom.desktop.privacy.quotes import confirm_deletion
from stillroom.desktop.theme import MARGIN
from stillroom.knowledge.records import Document, Source
from stillroom.knowledge.team.membership import Standing
from stillroom.knowledge.trash.records import Trashed

_SOURCES_WIDTHS = (130, 190)
_FILTER_WIDTH = 270
_TRASH_TAB = 1


class LibraryPage(QWidget):
    files_wanted = Signal()
    folder_wanted = Signal()
    web_page_given = Signal(str)

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.source: Source | None = None
        self._backend = backend
        self._wanted: str | None = None
        self._to_select: str | None = None
        self._sources: list[Source] = []
        self._documents: list[Document] = []
        self.list = QListWidget()
        self.table = DocumentTable()
        self.pane = DocumentPane(backend, self._delete_documents)
        self.filter = search_field("Filter by name, tag, type or status")
        self.address = field("The page's address, such as https://example.org/terms")
        self.form = SourceForm(backend)
        self.retrieval = RetrievalTest(backend, lambda: self.source)
        self.trash = TrashTab(backend)
        self.tabs = styled(QTabWidget(), "compact")
        self.sharing = SharingCard(backend)
        self._header = SourceHeader(backend, lambda: self.form.begin(self.source), self._share)
        self._new_vault = button("My vault", self._open_vault, icon_name="lock")
        self._empty, self._away = label(role="muted"), label(role="muted")
        self._following = button("Follow folder…", self._follow_folder, icon_name="folder-sync")
        self._address_row = frame(row(self.address, button("Add page", self._add_web_page, "primary")))
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._lay_out()

        self.list.currentRowChanged.connect(lambda number: self._choose(self._sources[number].id))
        self.filter.textChanged.connect(self._show_documents)
        self.address.returnPressed.connect(self._add_web_page)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.table.activated.connect(lambda at: backend.reading_wanted.emit(self.table.rows.items[at.row()].id))
        self.form.saved.connect(self._choose)
        self.form.embedder_chosen.connect(self._header.embedder.change)
        backend.library_changed.connect(lambda: self._reload() if self.isVisible() else None)
        backend.notes_changed.connect(self._load_tags)
        backend.added.connect(self._preview)
        shortcut(self.table, QKeySequence.StandardKey.Delete, self._delete_documents, local=True)
        shortcut(self._address_row, "Esc", self._address_row.hide, local=True)

    def reveal(self, document: Document) -> None:
        self._to_select = document.id
        self.tabs.setCurrentIndex(0)
        self.filter.clear()
        self._choose(document.source_id)

    def show_trash(self, source_id: str) -> None:
        self.tabs.setCurrentIndex(_TRASH_TAB)
        self._choose(source_id)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _lay_out(self) -> None:
        self.list.setAccessibleName("Sources")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._address_row.hide()
        self._split.addWidget(self.table)
        self._split.addWidget(self.pane)
        self._split.setSizes([450, 550])
        new = button("New source", lambda: self.form.begin(None), icon_name="plus")
        sources = frame(column(label("Sources", "heading"), self.list, self._away, self._new_vault, new))
        sources.setMinimumWidth(_SOURCES_WIDTHS[0])
        sources.setMaximumWidth(_SOURCES_WIDTHS[1])
        adding = row(
            button("Web page…", self._ask_for_address, icon_name="globe"),
            self._following,
            button("Add folder…", self.folder_wanted.emit, icon_name="folder-plus"),
            button("Add files…", self.files_wanted.emit, "primary", "file-plus"),
            None,
        )
        self._adding = frame(adding)
        self.filter.setFixedWidth(_FILTER_WIDTH)
        self.tabs.setCornerWidget(frame(column(self.filter, None)))
        self.tabs.currentChanged.connect(lambda index: self.filter.setVisible(index == 0))
        documents = column(self._adding, self._address_row, self._split, self._empty, gap=MARGIN - 4)
        for part in (self._split, self._empty):
            documents.setStretchFactor(part, 1)
        for name, layout in {
            "Documents": documents,
            "Trash": column(self.trash),
            "Advanced": column(label("Retrieval test", "heading"), self.retrieval),
        }.items():
            layout.setContentsMargins(0, MARGIN - 4, 0, 0)
            self.tabs.addTab(frame(layout), name)
        # Or the open form would make the window taller than a laptop's screen.
        self.tabs.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        content = column(self.form, self.sharing, self._header, ProgressLine(self._backend), self.tabs)
        content.setStretchFactor(self.tabs, 1)
        self.setLayout(row(sources, content, margin=MARGIN + 8, gap=MARGIN + 8))

    def _choose(self, id: str) -> None:
        self._wanted = id
        self._reload()

    def _preview(self, document: Document) -> None:
        if self.table.isVisible() and document.source_id == self._wanted and not self.table.selected():
            self.reveal(document)

    def _reload(self) -> None:
        workspace, user, wanted = self._backend.workspace, self._backend.user, self._wanted

        def load() -> tuple[list[Source], Overview | None, list[Document], list[Trashed], Standing]:
            counts, team = workspace.sources.counts(user), workspace.team.standing(user)
            if (source := min(counts, key=lambda source: source.id != wanted, default=None)) is None:
                return [], None, [], [], team
            overview = Overview(
                source,
                counts[source],
                workspace.documents.kinds(user, source.id),
                workspace.watches.all(user).get(source),
                workspace.watches.left_out(user, source.id),
                workspace.indexing.suggests_multilingual(user, source.id),
                workspace.sources.may_delete(user, source),
                bool(team.me) and not source.in_team,
                workspace.ingestion.problem_with(source) if workspace.ingestion.is_held_up(source) else None,
            )
            documents, trash = workspace.documents.in_source(user, source.id), workspace.trash.all(user, [source.id])
            return list(counts), overview, documents, trash, team

        self._backend.tasks.run(load, lambda found: self._show(*found) if wanted == self._wanted else None)
        self._load_tags()

    def _load_tags(self) -> None:
        def load() -> dict[str, list[str]]:
            of_each: dict[str, list[str]] = {}
            for tag, documents in self._backend.workspace.tags.all(self._backend.user).items():
                for document in documents:
                    of_each.setdefault(document.id, []).append(tag)
            return of_each

        def show(tags: dict[str, list[str]]) -> None:
            if tags != self.table.tags:
                self.table.tags = tags
                self._show_documents()

        self._backend.tasks.run(load, show)

    def _show(
        self,
        sources: list[Source],
        overview: Overview | None,
        documents: list[Document],
        trash: list[Trashed],
        team: Standing,
    ) -> None:
        source = overview.source if overview else None
        self.form.offers_team = bool(team.me)
        show_text(self._away, team.description if team.away else None)
        self._following.setVisible(not (source and source.in_team))
        self.list.blockSignals(True)
        if sources != self._sources:
            self.list.clear()
            self.list.addItems([each.label(self._backend.user) for each in sources])
        self.list.setCurrentRow(sources.index(source) if source else -1)
        self.list.blockSignals(False)
        another = source != self.source
        self._sources, self.source, self._documents = sources, source, documents
        if another:
            self.retrieval.search()
            self.sharing.hide()
        self._new_vault.setVisible(not any(each.personal for each in sources))
        for part in (self._adding, self.pane.changes):
            part.setVisible(source is None or source.level.allows(Level.WRITE))
        self._wanted = source.id if source else None
        self._header.show_overview(overview)
        self.trash.show_entries(trash)
        self.tabs.setTabText(_TRASH_TAB, f"Trash ({len(trash):,})" if trash else "Trash")
        self._show_documents()
        if self._to_select:
            self.table.select({self._to_select})
            self._to_select = None

    def _show_documents(self) -> None:
        shown, wanted = self._documents, fold(self.filter.text().strip())
        if wanted:
            tagged = {id for id, tags in self.table.tags.items() if any(wanted in fold(tag) for tag in tags)}
            shown = [
                d for d in shown if wanted in (d.status, d.kind.lower()) or wanted in fold(d.name) or d.id in tagged
            ]
        self.table.show_items(shown)
        self._split.setVisible(bool(shown))
        hint = "No document matches." if self._documents else "Drop files or folders here, or choose Add files."
        show_text(self._empty, None if shown else hint)
        self._show_selection()

    def _show_selection(self) -> None:
        self.pane.show_documents(chosen := self.table.selected())
        self.pane.tagging.show_tags([each.id for each in chosen], self.table.tags)

    def _share(self) -> None:
        if self.source:
            self.sharing.begin(self.source)

    def _open_vault(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.sources.vault(backend.user).id, self._choose)

    def _ask_for_address(self) -> None:
        self._address_row.show()
        self.address.setFocus()

    def _add_web_page(self) -> None:
        if url := self.address.text().strip():
            self.web_page_given.emit(url if "://" in url else f"https://{url}")
        self.address.clear()
        self._address_row.hide()

    def _follow_folder(self) -> None:
        backend, source = self._backend, self.source
        for folder in choose_folder(self, "Follow a folder"):
            follow = partial(
                backend.workspace.watches.follow, backend.user, source.id if source else folder.name, folder
            )
            backend.tasks.run(follow, lambda followed: self._choose(followed.id))

    def _delete_documents(self) -> None:
        backend, chosen = self._backend, self.table.selected()
        ids = {document.id for document in chosen}
        # A newer version goes with the one that it was to replace.
        delete = partial(
            backend.workspace.documents.delete, backend.user, *(d.id for d in chosen if d.replaces not in ids)
        )
        if chosen:
            what = f"“{chosen[0].name}”" if len(chosen) == 1 else counted(len(chosen), "document")
            confirm_deletion(backend, what, delete)

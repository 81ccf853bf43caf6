"""The library: sources on the left, and the chosen one's documents on the right."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import (
    button,
    column,
    frame,
    icon_button,
    label,
    row,
    search_field,
    shortcut,
    show_text,
)
from stillroom.desktop.library.document_table import DocumentTable, details
from stillroom.desktop.library.source_form import SourceForm
from stillroom.desktop.theme import MARGIN
from stillroom.knowledge.records import Counts, Document, Source, Status
from stillroom.knowledge.store import fold

_SOURCES_WIDTH = 210


class LibraryPage(QWidget):
    files_wanted = Signal()
    folder_wanted = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.source: Source | None = None
        self._backend = backend
        self._wanted: str | None = None
        self._counts: dict[Source, Counts] = {}
        self._documents: list[Document] = []
        self.list = QListWidget()
        self.table = DocumentTable()
        self.filter = search_field("Filter by name or status")
        self.form = SourceForm(backend)
        self._name = label(role="title")
        self._summary = label(role="muted")
        self._empty = label(role="muted")
        self._details = label(role="muted", selectable=True)
        self._retry = button("Retry", self._retry_documents, icon_name="refresh-cw")
        self._delete = button("Delete…", self._delete_documents, icon_name="trash-2")
        self._source_tools = frame(
            row(
                icon_button("pencil", "Edit source", lambda: self.form.begin(self.source)),
                icon_button("trash-2", "Delete source", self._delete_source),
            )
        )
        self._lay_out()

        self.list.currentRowChanged.connect(lambda number: self._choose(list(self._counts)[number].id))
        self.filter.textChanged.connect(self._show_documents)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.form.saved.connect(self._choose)
        backend.library_changed.connect(lambda: self._reload() if self.isVisible() else None)
        shortcut(self.table, QKeySequence.StandardKey.Delete, self._delete_documents, local=True)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _lay_out(self) -> None:
        self.list.setAccessibleName("Sources")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        new = button("New source", lambda: self.form.begin(None), icon_name="plus")
        sources = frame(column(label("Sources", "heading"), self.list, new))
        sources.setFixedWidth(_SOURCES_WIDTH)
        title = row(self._name, self._source_tools)
        title.setStretch(0, 1)
        tools = row(
            self.filter,
            button("Add folder…", self.folder_wanted.emit, icon_name="folder-plus"),
            button("Add files…", self.files_wanted.emit, "primary", "file-plus"),
        )
        footer = row(self._details, self._retry, self._delete)
        footer.setStretch(0, 1)
        content = column(
            self.form, column(title, self._summary, gap=2), tools, self.table, self._empty, footer, gap=MARGIN
        )
        for part in (self.table, self._empty):
            content.setStretchFactor(part, 1)
        self.setLayout(row(sources, content, margin=MARGIN + 8, gap=MARGIN + 8))

    def _choose(self, id: str) -> None:
        self._wanted = id
        self._reload()

    def _reload(self) -> None:
        workspace, user, wanted = self._backend.workspace, self._backend.user, self._wanted

        def load() -> tuple[dict[Source, Counts], Source | None, list[Document]]:
            counts = workspace.sources.counts(user)
            source = min(counts, key=lambda source: source.id != wanted, default=None)
            return counts, source, workspace.documents.in_source(user, source.id) if source else []

        self._backend.tasks.run(load, lambda found: self._show(*found) if wanted == self._wanted else None)

    def _show(self, counts: dict[Source, Counts], source: Source | None, documents: list[Document]) -> None:
        self.list.blockSignals(True)
        if list(counts) != list(self._counts):
            self.list.clear()
            self.list.addItems([each.name for each in counts])
        self.list.setCurrentRow(list(counts).index(source) if source else -1)
        self.list.blockSignals(False)
        self._counts, self.source, self._documents = counts, source, documents
        self._wanted = source.id if source else None
        self._name.setText(source.name if source else "Library")
        self._source_tools.setVisible(bool(source))
        show_text(self._summary, _summary(source, counts[source]) if source else None)
        self._show_documents()

    def _show_documents(self) -> None:
        wanted = fold(self.filter.text().strip())
        shown = (
            [d for d in self._documents if wanted == d.status or wanted in fold(d.name)] if wanted else self._documents
        )
        self.table.show_documents(shown)
        self.table.setVisible(bool(shown))
        hint = "No document matches." if self._documents else "Drop files or folders here, or choose Add files."
        show_text(self._empty, None if shown else hint)
        self._show_selection()

    def _show_selection(self) -> None:
        chosen = self.table.selected()
        several = f"{counted(len(chosen), 'document')} selected" if chosen else ""
        self._details.setText(details(chosen[0]) if len(chosen) == 1 else several)
        self._retry.setVisible(any(document.status is Status.FAILED for document in chosen))
        self._delete.setVisible(bool(chosen))

    def _retry_documents(self) -> None:
        backend, chosen = self._backend, self.table.selected()

        def retry() -> None:
            for document in chosen:
                backend.workspace.documents.retry(backend.user, document.id)

        backend.tasks.run(retry, slow=True)

    def _delete_documents(self) -> None:
        backend, chosen = self._backend, self.table.selected()
        ids = {document.id for document in chosen}

        def delete() -> None:
            for document in chosen:
                if document.replaces not in ids:  # Or it goes with the version that it was to replace.
                    backend.workspace.documents.delete(backend.user, document.id)

        if chosen:
            what = f"“{chosen[0].name}”" if len(chosen) == 1 else counted(len(chosen), "document")
            self._confirm_deletion(what, delete)

    def _delete_source(self) -> None:
        backend = self._backend
        if source := self.source:
            what = f"“{source.name}” and its {counted(self._counts[source].total, 'document')}"
            self._confirm_deletion(what, lambda: backend.workspace.sources.delete(backend.user, source.id))

    def _confirm_deletion(self, what: str, delete: Callable[[], None]) -> None:
        text = f"Delete {what} from your library? Your own files stay where they are."
        self._backend.notices.confirm(text, "Delete", lambda: self._backend.tasks.run(delete, slow=True))


def _summary(source: Source, counts: Counts) -> str:
    facts = (
        source.description,
        f"{counts.ready:,} of {counted(counts.total, 'document')} ready",
        counts.indexing and f"{counts.indexing:,} being indexed",
        counts.failed and f"{counts.failed:,} could not be read",
    )
    return "  ·  ".join(fact for fact in facts if fact)

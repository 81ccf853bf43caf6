"""The Sources tab: tick the sources that a chat uses, and see indexing go by."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeView, QWidget

from stillroom.core.errors import Away
from stillroom.core.naming import DocumentName
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, caption, column, label, show_text, tooltip
from stillroom.desktop.library.progress import ProgressLine
from stillroom.desktop.library.status import status_icon, status_text
from stillroom.desktop.theme import GAP
from stillroom.knowledge.records import Counts, Document, Source, Status
from stillroom.knowledge.team.membership import Standing

_DOCUMENTS_SHOWN, _ROWS_IN_VIEW = 30, 18
_SOURCE = Qt.ItemDataRole.UserRole
_DOCUMENT = Qt.ItemDataRole.UserRole + 1

Contents = dict[Source, tuple[Counts, list[Document]]]


class SourcePicker(QWidget):
    ticks_changed = Signal()
    document_ticked = Signal(str, bool)
    """Its id, and whether it is now to be asked about."""
    document_opened = Signal(str, str)
    """Its id and its name."""
    tag_chosen = Signal(object)
    """The ids of the documents that have it."""
    counted = Signal(Counts)
    settled = Signal(list)
    """The names of the sources that have documents, and none still to index."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._contents: Contents = {}
        self._ticked: list[str] | None = None
        self._chosen: Sequence[str] = ()
        self._was_short = True
        self._away: list[str] = []
        """The ids of the team's sources while its server is away. They keep their ticks."""
        self.model = QStandardItemModel(0, 2, self)
        self.tree = QTreeView(headerHidden=True, uniformRowHeights=True, indentation=14)
        self.tree.setModel(self.model)
        self.tree.setAccessibleName("Sources that this chat uses")
        self.tree.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._empty = label("No documents yet. Drop files or folders anywhere on this window.", "muted")
        self._empty.setMargin(GAP)
        self._failures = label(role="error")
        self._failures.hide()
        self._left_out = label(role="muted")
        self._left_out.hide()
        self._tags = button("Ask about a tag", bool, icon_name="tag")
        self._tags.setMenu(QMenu(self._tags))
        self._tags.hide()
        footer = column(self._tags, self._left_out, self._failures, ProgressLine(backend), margin=GAP)
        self.setLayout(column(self._empty, self.tree, footer, margin=GAP))

        self.model.itemChanged.connect(self._on_tick)
        self.tree.activated.connect(self._open)
        self.ticks_changed.connect(self._count)
        for changed in (backend.library_changed, backend.notes_changed):
            changed.connect(self._reload)
        self._reload()

    @property
    def ticked(self) -> list[str] | None:
        """None stands for every source, also those created later."""
        known = {*(source.id for source in self._contents), *self._away}
        return None if self._ticked is None else [id for id in self._ticked if id in known]

    @property
    def ready_and_ticked(self) -> int:
        return sum(counts.ready for source, (counts, _) in self._contents.items() if self._is_ticked(source))

    def set_ticked(self, ids: Sequence[str] | None) -> None:
        self._ticked = None if ids is None else list(ids)
        self._fill()
        if self._contents:
            self._count()

    def show_chosen(self, ids: Sequence[str]) -> None:
        """In place, since a tick that is being handled may be the cause."""
        self._chosen = ids
        for source in map(self.model.item, range(self.model.rowCount())):
            for child in map(source.child, range(source.rowCount())):
                if child.data(_DOCUMENT):
                    child.setCheckState(_state(child.data(_DOCUMENT) in ids))

    def tick(self, source: Source) -> None:
        if self._ticked is not None and source.id not in self._ticked:
            self._contents.setdefault(source, (Counts(), []))
            self.set_ticked([*self._ticked, source.id])
            self.ticks_changed.emit()

    def only_ticked(self) -> Source | None:
        ticked = [source for source in self._contents if self._is_ticked(source)]
        return ticked[0] if len(ticked) == 1 else None

    def _is_ticked(self, source: Source) -> bool:
        return self._ticked is None or source.id in self._ticked

    def _reload(self) -> None:
        workspace, user = self._backend.workspace, self._backend.user

        def load() -> tuple[Contents, Standing]:
            contents = {}
            for source, counts in workspace.sources.counts(user).items():
                with suppress(Away):
                    contents[source] = counts, workspace.documents.in_source(user, source.id, _DOCUMENTS_SHOWN)
            return contents, workspace.team.standing(user)

        self._backend.tasks.run(load, lambda found: self._show(*found))
        self._backend.tasks.run(lambda: workspace.tags.all(user), self._offer_tags)

    def _offer_tags(self, tags: dict[str, list[DocumentName]]) -> None:
        (menu := self._tags.menu()).clear()
        for name, documents in tags.items():
            menu.addAction(caption(f"{name} ({len(documents):,})"), partial(self._choose_tagged, documents))
        self._tags.setVisible(bool(tags))

    def _choose_tagged(self, documents: list[DocumentName]) -> None:
        for source in [each for each in self._contents if any(d.source_id == each.id for d in documents)]:
            self.tick(source)
        self.tag_chosen.emit([each.id for each in documents])

    def _open(self, index: QModelIndex) -> None:
        if id := index.siblingAtColumn(0).data(_DOCUMENT):
            self.document_opened.emit(id, index.siblingAtColumn(0).data())

    def _count(self) -> None:
        self.counted.emit(sum((counts for counts, _ in self._contents.values()), Counts()))

    def _show(self, contents: Contents, team: Standing) -> None:
        self._away = list(team.last_seen) if team.away else []
        show_text(self._left_out, team.description if team.away else None)
        if contents != self._contents:
            self._contents = contents
            self._fill()
        total = sum((counts for counts, _ in contents.values()), Counts())
        self._empty.setVisible(not contents)
        failures = f"{counted(total.failed, 'document')} could not be read. The Library says why."
        show_text(self._failures, failures if total.failed else None)
        self._count()
        self.settled.emit([source.name for source, (n, _) in contents.items() if n.ready and not n.indexing])

    def _fill(self) -> None:
        rows = (self.model.item(number) for number in range(self.model.rowCount()))
        expanded = {item.data(_SOURCE): self.tree.isExpanded(item.index()) for item in rows}
        current, scrolled = self.tree.currentIndex().data(_SOURCE), self.tree.verticalScrollBar().value()
        # Sources open by themselves only while all of them stay in view.
        is_short = (
            len(self._contents) == 1 or sum(len(each) + 1 for _, each in self._contents.values()) <= _ROWS_IN_VIEW
        )
        if is_short != self._was_short:
            expanded, self._was_short = {}, is_short
        self.model.setRowCount(0)
        for source, (counts, documents) in self._contents.items():
            item = _source_item(source, counts, documents, self._chosen, ticked=self._is_ticked(source))
            item.setText(source.label(self._backend.user))
            self.model.appendRow([item, _aside(f"{counts.total:,}")])
            self.tree.setExpanded(item.index(), expanded.get(source.id, is_short))
            if source.id == current:
                self.tree.setCurrentIndex(item.index())
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)

    def _on_tick(self, changed: QStandardItem) -> None:
        if id := changed.data(_DOCUMENT):
            if (is_ticked := changed.checkState() == Qt.CheckState.Checked) != (id in self._chosen):
                changed.parent().setCheckState(_state(is_ticked) if is_ticked else changed.parent().checkState())
                self.document_ticked.emit(id, is_ticked)
            return
        items = [self.model.item(number) for number in range(self.model.rowCount())]
        ticked = [item.data(_SOURCE) for item in items if item.checkState() == Qt.CheckState.Checked]
        ticked += [id for id in self._away if self._ticked is None or id in self._ticked]
        self._ticked = None if len(ticked) == len(items) + len(self._away) else ticked
        self.ticks_changed.emit()


def _source_item(
    source: Source, counts: Counts, documents: list[Document], chosen: Sequence[str], *, ticked: bool
) -> QStandardItem:
    item = QStandardItem()
    item.setData(source.id, _SOURCE)
    item.setCheckable(True)
    item.setCheckState(_state(ticked))
    item.setToolTip(tooltip(source.description or source.name))
    for document in documents:
        child = QStandardItem(status_icon(document), document.cited_as or document.name)
        child.setToolTip(
            tooltip(
                f"{document.name}\n{status_text(document)}\nTick it to ask about it alone, or double-click to read it."
            )
        )
        child.setData(document.id, _DOCUMENT)
        child.setCheckable(True)
        child.setCheckState(_state(document.id in chosen))
        item.appendRow([child, _aside("" if document.status is Status.READY else document.status)])
    if counts.total > len(documents):
        item.appendRow(QStandardItem(f"{counts.total - len(documents):,} more in the Library"))
    return item


def _state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked


def _aside(text: str) -> QStandardItem:
    item = QStandardItem(str(text))
    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    item.setEnabled(False)
    return item

"""Search all documents as you type, and read each hit in its place."""

import threading
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter

from stillroom.core.citation import Citation
from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, field, frame, label, row, search_field, shortcut
from stillroom.desktop.forms import Choice
from stillroom.desktop.saving import export_file
from stillroom.desktop.search.results import ResultList, Target
from stillroom.desktop.theme import GAP, MARGIN
from stillroom.desktop.viewer.viewer import Viewer
from stillroom.extract.formats import FORMATS
from stillroom.knowledge.records import Source
from stillroom.notes.records import Note
from stillroom.state.searching import DOCUMENTS_AT_ONCE, Results, Searching

_HINT = 'Type some words. Put an exact phrase in "quotes", and combine words with AND, OR, NOT and NEAR.'
_PAUSE_MILLISECONDS = 150


class SearchPage(QSplitter):
    def __init__(self, backend: Backend) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._backend, self._searching = backend, Searching()
        self._results: Results | None = None
        self._stop = threading.Event()
        self.query, self.list, self.viewer = search_field("Search your documents"), ResultList(), Viewer(backend)
        self._choices = {
            "source_id": Choice("Source", {"": "Any source"}),
            "kind": Choice("Type", {"": "Any type"} | {each.name: each.name for each in FORMATS}),
            "tag": Choice("Tag", {"": "Any tag"}),
        }
        self._fields = {
            "author": field("Author or sender"),
            "since": field("From YYYY-MM-DD"),
            "until": field("To YYYY-MM-DD"),
        }
        self._status, self._name = label(_HINT, "muted"), label(role="heading", selectable=True)
        self._more = button("Show more documents", lambda: self._search(self._searching.with_hits + DOCUMENTS_AT_ONCE))
        self._export = button("Export…", self._export_matches, "chip")
        self._uses = frame(
            row(
                button(
                    "Ask about these",
                    lambda: backend.asking_wanted.emit(self._results.document_ids, "") if self._results else None,
                    "chip",
                ),
                button(
                    "Review these",
                    lambda: backend.reviewing_wanted.emit(self._results.as_review) if self._results else None,
                    "chip",
                ),
                self._export,
                None,
                gap=4,
            )
        )
        self.setFocusProxy(self.query)
        self._lay_out()
        self._connect()
        self._show(None, _HINT)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        for each in self._choices.values():
            each.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        filters = (row(*self._choices.values()), row(*self._fields.values()))
        layout = column(self.query, *filters, self._status, self._uses, self.list, self._more, margin=MARGIN)
        reading = column(self._name, self.viewer, None, margin=GAP + 4)
        reading.setStretchFactor(self.viewer, 1000)
        self.addWidget(frame(layout))
        self.addWidget(frame(reading, "panel"))
        self.setSizes([1000, 1000])

    def _connect(self) -> None:
        backend, typing = self._backend, QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        typing.timeout.connect(self._search)
        for edited in (
            *(each.textChanged for each in (self.query, *self._fields.values())),
            *(c.edited for c in self._choices.values()),
        ):
            edited.connect(lambda: typing.start())
        for changed in (backend.library_changed, backend.privacy_changed, backend.team_changed, backend.notes_changed):
            changed.connect(self._refresh)
        self.query.returnPressed.connect(self._enter_the_list)
        shortcut(self.query, "Down", self._enter_the_list, local=True)
        self.list.chosen.connect(self._read)
        self.list.opened.connect(self._open)

    def _refresh(self) -> None:
        def offer(sources: list[Source], tags: list[str]) -> None:
            self._choices["source_id"].offer({"": "Any source"} | {each.id: each.label(user) for each in sources})
            self._choices["tag"].offer({"": "Any tag"} | {each: each for each in tags})
            self._search(self._searching.with_hits)

        workspace, user = self._backend.workspace, self._backend.user
        if self.isVisible():
            self._backend.tasks.run(
                lambda: (workspace.sources.all(user), list(workspace.tags.all(user))), lambda f: offer(*f)
            )

    def _search(self, with_hits: int = DOCUMENTS_AT_ONCE) -> None:
        chosen = {name: each.get() for name, each in self._choices.items()}
        chosen |= {name: each.text() for name, each in self._fields.items()}
        wanted = self._searching = Searching(self.query.text(), **chosen, with_hits=with_hits)
        self._stop.set()
        if not wanted.query.strip():
            self._show(None, _HINT)
            return
        self._stop = self._backend.tasks.stream(
            lambda stop: [] if stop.is_set() else [wanted.run(self._backend.workspace, self._backend.user, stop)],
            lambda found: self._show(found, found.status) if wanted is self._searching else None,
            lambda: None,
            lambda error: self._show(None, describe(error)) if wanted is self._searching else None,
        )

    def _show(self, results: Results | None, status: str) -> None:
        groups = results.overview.groups if results else ()
        self._status.setText(status)
        self._uses.setVisible(bool(groups))
        self._export.setVisible(bool(results and not results.overview.is_by_meaning))
        self._more.setVisible(bool(groups and not groups[-1].hits))
        if results != self._results:
            is_longer = results and self._results and results.document_ids == self._results.document_ids
            scrolled, self._results = self.list.verticalScrollBar().value(), results
            self.list.show_results(results)
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scrolled if is_longer else 0)
        if results is None:
            self._name.setText("A result opens here, at its place.")
            self.viewer.hide()

    def _enter_the_list(self) -> None:
        self.list.setFocus()
        self.list.setCurrentRow(min(1, self.list.count() - 1))

    def _read(self, target: Target) -> None:
        cited = next(iter(target.citations), None) if isinstance(target, Note) else target
        self.viewer.setVisible(cited is not None)
        if isinstance(cited, Citation):
            self._name.setText(cited.place)
            self.viewer.open(cited.passage, cited.spans)
        elif cited:
            self._name.setText(self.list.currentItem().text())
            self.viewer.open_document(cited)

    def _open(self, target: Target) -> None:
        if isinstance(target, Note):
            self._backend.note_wanted.emit(target.id)
        else:
            self._backend.reading_wanted.emit(target)

    def _export_matches(self) -> None:
        write = partial(self._searching.export, self._backend.workspace, self._backend.user)
        export_file(self, self._backend, "matches", {".csv": "CSV"}, write)

"""Try a question on a source, and see what the search brings back."""

import itertools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.core.citation import Passage
from stillroom.core.faults import describe
from stillroom.core.fields import changed
from stillroom.core.text import counted, parsed_day
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, clear, column, field, frame, label, row, scrolling, search_field
from stillroom.desktop.forms import Choice, Number
from stillroom.desktop.library.hit_card import HitCard
from stillroom.extract.formats import FORMATS
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.records import Source
from stillroom.knowledge.search.options import Mode
from stillroom.knowledge.search.search import Found
from stillroom.state.settings import named
from stillroom.tools.tool import Caller

_MOST_SHOWN = 50
_HINT = "Type a question. Full text also takes AND, OR, NOT, NEAR, brackets and quotes."


class RetrievalTest(QWidget):
    def __init__(self, backend: Backend, source: Callable[[], Source | None]) -> None:
        super().__init__()
        self._backend = backend
        self._source = source
        self._searches = itertools.count()
        self._latest = -1
        self.question = search_field("Question")
        self.mode = Choice("Mode", named("mode").choices)
        self.kind = Choice("Type", {(): "Any type"} | {(format.name,): format.name for format in FORMATS})
        self.top_k = Number("Top k", 0, _MOST_SHOWN, 1, zero="As in chat")
        self.threshold = Number("Minimum score", 0, 1, 0.05)
        self.top_k.setPrefix("Top ")
        self.top_k.put(5)
        self.threshold.setPrefix("Score from ")
        self.name, self.since, self.until = (
            field("Part of the file name"),
            field("From YYYY-MM-DD"),
            field("To YYYY-MM-DD"),
        )
        self.author = field("Author or sender")
        self._status = label(_HINT, "muted")
        self._export = button("Export every match…", self._export_matches, "cited")
        self._export.hide()
        self._hits = column(gap=6)
        for control in (self.top_k, self.threshold, self.mode, self.kind):
            control.edited.connect(self.search)
        for entry in (self.question, self.name, self.author, self.since, self.until):
            entry.returnPressed.connect(self.search)
        asking = row(self.question, self.mode, self.top_k, self.threshold, button("Search", self.search, "primary"))
        asking.setStretch(0, 1)
        status = row(self._status, self._export)
        status.setStretch(0, 1)
        hits = scrolling(frame(column(self._hits, None)))
        self.setLayout(column(asking, row(self.name, self.author, self.kind, self.since, self.until), status, hits))

    def search(self) -> None:
        backend, query, source = self._backend, self.question.text().strip(), self._source()
        number = self._latest = next(self._searches)
        if not (query and source):
            self._show([], _HINT)
            return
        given = {"mode": self.mode.get(), "top_k": self.top_k.get() or None, "min_score": self.threshold.get()}
        finder, filters = backend.workspace.finder, self._filters()

        def find() -> Found:
            options = changed(finder.options(backend.user), given)
            return finder.find(Caller(backend.user), query, [source.id], options, filters())

        def show(hits: list[Passage], status: str) -> None:
            if number == self._latest:
                self._show(hits, status)

        self._status.setText("Searching…")
        backend.tasks.run(
            find,
            lambda found: show(
                found.passages,
                " ".join([f"{counted(len(found.passages), 'passage')} in {source.name}.", *found.notices]),
            ),
            lambda error: show([], describe(error)),
            slow=True,
        )

    def _show(self, hits: list[Passage], status: str) -> None:
        clear(self._hits)
        for hit in hits:
            self._hits.addWidget(HitCard(hit))
        self._status.setText(status)
        self._export.setVisible(bool(hits) and self.mode.get() is Mode.FULLTEXT)

    def _filters(self) -> Callable[[], Filters]:
        """Read now, and checked in the task, which has a way to show an error."""
        name, since, until = self.name.text().strip(), self.since.text().strip(), self.until.text().strip()
        kinds, author = self.kind.get(), self.author.text().strip()
        return lambda: Filters(name, kinds, parsed_day(since), parsed_day(until), author=author)

    def _export_matches(self) -> None:
        backend, query, source, filters = self._backend, self.question.text(), self._source(), self._filters()
        name, _ = QFileDialog.getSaveFileName(self, "Export every match", "matches.csv", "CSV (*.csv)")
        if not (name and source):
            return

        def export() -> str:
            matches = backend.workspace.search.every_match(backend.user, query, [source.id], filters=filters())
            count = backend.workspace.exports.hits(backend.user, matches, Path(name), replace=True)
            return f"Exported {counted(count, 'passage')} to {name}. That copy is not encrypted."

        backend.tasks.run(export, lambda done: backend.notices.post("export", done), slow=True)

"""Try a question on a source, and see what the search brings back."""

import itertools
from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFileDialog, QSpinBox, QWidget

from stillroom.core.citation import Passage
from stillroom.core.errors import InvalidInput
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, clear, column, field, frame, label, row, scrolling, search_field
from stillroom.desktop.library.hit_card import HitCard
from stillroom.desktop.tasks import describe
from stillroom.extract.formats import FORMATS
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.hit_list import export_hits
from stillroom.knowledge.records import Source
from stillroom.knowledge.search import Mode

_MODES = {"Hybrid": Mode.HYBRID, "Vector": Mode.VECTOR, "Full text": Mode.FULLTEXT}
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
        self.mode, self.kind = _choice("Mode", list(_MODES)), _choice("Type", ["Any type", *(f.name for f in FORMATS)])
        self.top_k = QSpinBox(prefix="Top ", minimum=1, maximum=_MOST_SHOWN, value=5)
        self.threshold = QDoubleSpinBox(prefix="Score from ", maximum=1, singleStep=0.05)
        self.name, self.since, self.until = (
            field("Part of the file name"),
            field("From YYYY-MM-DD"),
            field("To YYYY-MM-DD"),
        )
        self._status = label(_HINT, "muted")
        self._export = button("Export every match…", self._export_matches, "cited")
        self._export.hide()
        self._hits = column(gap=6)
        for box, name in ((self.top_k, "Top k"), (self.threshold, "Minimum score")):
            box.setAccessibleName(name)
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self.search)
        for choice in (self.mode, self.kind):
            choice.currentIndexChanged.connect(self.search)
        for entry in (self.question, self.name, self.since, self.until):
            entry.returnPressed.connect(self.search)
        asking = row(self.question, self.mode, self.top_k, self.threshold, button("Search", self.search, "primary"))
        asking.setStretch(0, 1)
        status = row(self._status, self._export)
        status.setStretch(0, 1)
        hits = scrolling(frame(column(self._hits, None)))
        self.setLayout(column(asking, row(self.name, self.kind, self.since, self.until), status, hits))

    def search(self) -> None:
        backend, query, source = self._backend, self.question.text().strip(), self._source()
        number = self._latest = next(self._searches)
        if not (query and source):
            self._show([], _HINT)
            return
        mode, top_k, least, filters = (
            _MODES[self.mode.currentText()],
            self.top_k.value(),
            self.threshold.value(),
            self._filters(),
        )

        def find() -> list[Passage]:
            search = backend.workspace.search
            return search.find(backend.user, query, [source.id], top_k, mode, filters=filters(), min_score=least)

        def show(hits: list[Passage], status: str) -> None:
            if number == self._latest:
                self._show(hits, status)

        self._status.setText("Searching…")
        backend.tasks.run(
            find,
            lambda hits: show(hits, f"{counted(len(hits), 'passage')} in {source.name}"),
            lambda error: show([], describe(error)),
            slow=True,
        )

    def _show(self, hits: list[Passage], status: str) -> None:
        clear(self._hits)
        for hit in hits:
            self._hits.addWidget(HitCard(hit))
        self._status.setText(status)
        self._export.setVisible(bool(hits) and _MODES[self.mode.currentText()] is Mode.FULLTEXT)

    def _filters(self) -> Callable[[], Filters]:
        """Read now, and checked in the task, which has a way to show an error."""
        name, since, until = self.name.text().strip(), self.since.text().strip(), self.until.text().strip()
        kinds = (self.kind.currentText(),) if self.kind.currentIndex() else ()
        return lambda: Filters(name, kinds, _day(since), _day(until))

    def _export_matches(self) -> None:
        backend, query, source, filters = self._backend, self.question.text(), self._source(), self._filters()
        name, _ = QFileDialog.getSaveFileName(self, "Export every match", "matches.csv", "CSV (*.csv)")
        if not (name and source):
            return

        def export() -> str:
            matches = backend.workspace.search.every_match(backend.user, query, [source.id], filters=filters())
            count = export_hits(matches, Path(name))
            return f"Exported {counted(count, 'passage')} to {name}. That copy is not encrypted."

        backend.tasks.run(export, lambda done: backend.notices.post("export", done), slow=True)


def _choice(name: str, options: list[str]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.addItems(options)
    return box


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise InvalidInput(f"“{text}” is not a date such as 2024-03-01.") from None

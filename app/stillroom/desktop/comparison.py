"""Two documents side by side, clause against clause and row against row."""

import html
import threading
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QWidget

from stillroom.core.faults import describe
from stillroom.core.structure import Span
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.answer_text import SafeBrowser
from stillroom.desktop.controls import Action, button, column, icon_button, label, row, shortcut
from stillroom.desktop.forms import Switch
from stillroom.desktop.markup import marked_up
from stillroom.desktop.saving import export_file
from stillroom.desktop.theme import MARGIN
from stillroom.evidence.comparing.aligning import Pair
from stillroom.evidence.comparing.comparisons import Comparison
from stillroom.evidence.comparing.units import Unit
from stillroom.evidence.comparing.wording import count_in_words
from stillroom.state.comparing import Versions, versions_for

_AT_ONCE, _SHOWN_WHOLE = 60, 20
_UNRELATED = " They share little wording, and may be no versions of each other."


class ComparisonPage(QWidget):
    def __init__(self, backend: Backend, close: Action) -> None:
        self._found: Comparison | None = None
        super().__init__()
        self._backend, self._most = backend, _AT_ONCE
        self._ids: list[str] = []
        self._stop = threading.Event()
        self.pickers = self._picker("The earlier document"), self._picker("The later document")
        self._status, self.text = label(role="muted"), SafeBrowser("Comparison")
        self.only_changes = Switch("Only what differs", "Only what differs")
        self._more = button("Show more", self._show_more)
        self._redline = button("Export a redline…", self._export, icon_name="download")
        title = row(
            button("Close", close, icon_name="chevron-left"),
            label("What changed", "title", wrap=False),
            None,
            self._redline,
        )
        picking = row(self.pickers[0], icon_button("refresh-cw", "Swap the two", self._swap), self.pickers[1])
        status = row(self._status, self.only_changes)
        status.setStretch(0, 1)
        self.setLayout(column(title, picking, status, self.text, row(self._more, None), margin=MARGIN + 8))
        self.only_changes.edited.connect(lambda: self._fill())
        for changed in (backend.library_changed, backend.privacy_changed, backend.team_changed):
            changed.connect(self._check_that_both_are_open)
        shortcut(self, "Esc", close, local=True)

    def open(self, ids: Sequence[str]) -> None:
        self._show(None, "")
        self._backend.tasks.run(partial(versions_for, self._backend.workspace, self._backend.user, ids), self._offer)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._found:
            self._fill()

    def _picker(self, name: str) -> QComboBox:
        picker = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        picker.setAccessibleName(name)
        picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        if completer := picker.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
        picker.activated.connect(lambda: self._compare())
        return picker

    def _offer(self, versions: Versions) -> None:
        self._ids = list(versions.labels)
        for picker, id in zip(self.pickers, (versions.first, versions.second), strict=True):
            picker.clear()
            picker.addItems(list(versions.labels.values()))
            picker.setCurrentIndex(self._ids.index(id) if id and id in versions.labels else -1)
        self._compare()

    def _swap(self) -> None:
        for picker, at in zip(self.pickers, [each.currentIndex() for each in reversed(self.pickers)], strict=True):
            picker.setCurrentIndex(at)
        self._compare()

    def _compare(self) -> None:
        self._stop.set()
        if min(chosen := [each.currentIndex() for each in self.pickers]) < 0:
            self._show(None, "Choose two documents. Type a part of a name to find it.")
            return
        comparisons, user = self._backend.workspace.comparisons, self._backend.user
        first, second = (self._ids[at] for at in chosen)

        def work(stop: threading.Event) -> list[tuple[Comparison, str]]:
            found = comparisons.between(user, first, second, stop)
            return (
                [] if stop.is_set() else [(found, count_in_words(found.pairs) + _UNRELATED * (not found.are_versions))]
            )

        self._show(None, "Comparing…")
        self._stop = self._backend.tasks.stream(
            work, lambda done: self._show(*done), bool, lambda e: self._show(None, describe(e))
        )

    def _show(self, found: Comparison | None, status: str) -> None:
        self._found, self._most = found, _AT_ONCE
        self._status.setText(status)
        self._redline.setEnabled(found is not None)
        self.only_changes.put(bool(found and len(found.pairs) > _SHOWN_WHOLE))
        self._fill()

    def _show_more(self) -> None:
        self._most, position = self._most + _AT_ONCE, self.text.verticalScrollBar().value()
        self._fill()
        self.text.verticalScrollBar().setValue(position)

    def _fill(self) -> None:
        only_changes = self.only_changes.get()
        pairs = [pair for pair in self._found.pairs if not only_changes or pair.differs] if self._found else []
        self.text.show_html(f'<table width="100%">{"".join(map(_row, pairs[: self._most]))}</table>' if pairs else "")
        self._more.setVisible(len(pairs) > self._most)

    def _export(self) -> None:
        if found := self._found:
            write = partial(self._backend.workspace.comparisons.write_redline, self._backend.user, found)
            export_file(self, self._backend, "Redline", {".docx": "Word"}, write)

    def _check_that_both_are_open(self) -> None:
        if found := self._found:
            self._backend.tasks.run(
                partial(self._backend.workspace.documents.standing, self._backend.user, found.ids),
                lambda closed: self.open(()) if any(closed) and found is self._found else None,
                bool,
            )


def _row(pair: Pair) -> str:
    remarks = ", ".join(["renamed"] * pair.renamed + ["moved"] * pair.moved + ["new"] * (not pair.first))
    spans = [[each.before for each in pair.changes], [each.after for each in pair.changes]]
    before = _cell(pair.first, spans[0] if pair.second else None, "removed", "" if pair.second else "dropped", pair)
    return f"<tr>{before}{_cell(pair.second, spans[1] if pair.first else None, 'added', remarks, pair)}</tr>"


def _cell(unit: Unit | None, spans: list[Span] | None, kind: str, remark: str, pair: Pair) -> str:
    """Without `spans`, all of it has changed."""
    if unit is None:
        return '<td width="50%"></td>'
    name = unit.opening if unit.level else unit.number
    title = marked_up(name, [(0, len(name), kind)] if pair.renamed else [])
    top = (f"<b>{title}</b> " if name else "") + (
        f'<span class="remark">{html.escape(remark)}</span> ' if remark else ""
    )
    ranges = [(*span, kind) for span in ([(0, len(unit.text))] if spans is None else spans)]
    return f'<td width="50%">{top}{"<br>" if unit.level and unit.text else ""}{marked_up(unit.text, ranges)}</td>'

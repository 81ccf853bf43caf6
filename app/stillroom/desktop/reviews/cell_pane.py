"""The selected cell beside its page, and what a person can do to it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCompleter, QFrame, QListWidget, QListWidgetItem

from stillroom.core.citation import Citation
from stillroom.core.column import ValueKind
from stillroom.core.faults import describe
from stillroom.core.text import shorten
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
    tooltip,
)
from stillroom.desktop.table import moment
from stillroom.desktop.theme import GAP
from stillroom.desktop.viewer.viewer import Viewer
from stillroom.evidence.values import Value
from stillroom.reviews.records import NOT_FOUND, Change, ReviewTable, State
from stillroom.reviews.verifying import Spot

_SETTLE_MILLISECONDS = 60
_HINTS = {
    ValueKind.DATE: "A date, such as 2027-03-01",
    ValueKind.AMOUNT: "An amount, such as EUR 1,200",
    ValueKind.LIST: "Items, with semicolons between them",
}
_KEYS = {"Verify": "V", "Correct": "E", "Other passage": "P", "Note": "N", "Read again": "R"}


class CellPane(QFrame):
    done = Signal()
    """The keyboard belongs to the table again."""
    verified = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend, self._verifying = backend, backend.workspace.verifying
        self._spot: Spot | None = None
        self._state = State.WAITING
        self._edited: tuple[Spot, Callable[[Spot, str], None]] | None = None
        self._offered: list[Citation] = []
        self.viewer = Viewer(backend)
        self._name, self._value = label(role="muted", selectable=True), label(role="heading", selectable=True)
        self._standing, self._place = label(selectable=True), label(role="muted", selectable=True)
        self._note, self._problem = label(role="muted", selectable=True), label(role="error")
        self.editor = field("Value")
        self._search, self.passages = search_field("Words of the passage"), styled(QListWidget(), "exact")
        self._picker = frame(column(self._search, self.passages, gap=4))
        self.actions_by_key = dict(
            zip(_KEYS.values(), (self.verify, self.correct, self.pick, self.write_note, self.reset), strict=True)
        )
        self._buttons = {
            name: button(name, self.actions_by_key[key], "primary" if key == "V" else "") for name, key in _KEYS.items()
        }
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._lay_out()
        self._settle.timeout.connect(self._load)
        self.editor.returnPressed.connect(self._save)
        self._search.returnPressed.connect(self._find_passages)
        self.passages.currentRowChanged.connect(lambda at: self._open(self._offered[at]) if at >= 0 else None)
        self.passages.itemActivated.connect(self._take_passage)
        shortcut(self, "Esc", self._give_up, local=True)

    def show_spot(self, table: ReviewTable | None, spot: Spot | None) -> None:
        before, self._spot = self._spot, spot
        self.setEnabled(spot is not None)
        if not (table and spot):
            for each in (self._name, self._value, self._standing, self._place, self._note, self.viewer):
                each.hide()
            return
        if before is None or before.place != spot.place:
            self._close_editors()
        self._state = table.state(spot.row, spot.column)
        show_text(self._name, f"{spot.row.name}\n{spot.column.question}")
        show_text(self._value, shorten(table.shown(spot.row, spot.column), 400))
        show_text(self._note, spot.cell.note and f"Note: {shorten(spot.cell.note, 400)}")
        self._buttons["Verify"].setText("Take back" if self._state is State.VERIFIED else "Verify")
        self._buttons["Read again"].setVisible(spot.cell.is_a_persons)
        if before is None or (before.row, before.column, before.cell) != (spot.row, spot.column, spot.cell):
            self._settle.start()  # A key that is held down passes many cells.

    def verify(self) -> None:
        if self._state is State.VERIFIED:
            self._do(self._verifying.unverify)
        else:
            self._do(self._verifying.verify)
            self.verified.emit()

    def correct(self) -> None:
        if spot := self._spot:
            options = spot.column.options
            hint = ", ".join(options) or _HINTS.get(spot.column.kind, "The value")
            save = partial(self._verifying.correct, self._backend.user)
            self._edit(spot, "Value", spot.cell.text or "", f"{hint}. Empty for “{NOT_FOUND}”", save)
            self.editor.setCompleter(
                QCompleter(options, self.editor, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
            )
            self.editor.completer().setCompletionMode(QCompleter.CompletionMode.InlineCompletion)

    def write_note(self) -> None:
        if spot := self._spot:
            self._edit(spot, "Note", spot.cell.note, "A note", partial(self._verifying.write_note, self._backend.user))

    def pick(self) -> None:
        self._close_editors()
        self._search.clear()
        self._picker.show()
        self.passages.setFocus()
        self._find_passages()

    def reset(self) -> None:
        if (spot := self._spot) and spot.cell.is_a_persons:
            text = "Have the model read this cell again? Its value and its verification go, and its note stays."
            self._backend.notices.confirm(text, "Read again", lambda: self._do(self._verifying.reset, spot))

    def _lay_out(self) -> None:
        self.passages.setAccessibleName("Passages")
        self.passages.setFixedHeight(130)
        self.passages.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.passages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name, key in _KEYS.items():
            self._buttons[name].setToolTip(tooltip(f"In the table, press {key}"))
        *usual, again = self._buttons.values()
        about = column(self._name, self._value, self._standing, self._note, gap=2)
        editing = (row(*usual, None, gap=4), row(again, None), self.editor, self._problem, self._picker)
        layout = column(about, *editing, self._place, self.viewer, None, margin=GAP + 4, gap=GAP - 2)
        layout.setStretchFactor(self.viewer, 1000)
        styled(self, "panel").setLayout(layout)
        self._close_editors()

    def _do(self, change: Callable[..., None], spot: Spot | None = None) -> None:
        if spot := spot or self._spot:
            self._backend.tasks.run(partial(change, self._backend.user, spot))

    def _load(self) -> None:
        if spot := self._spot:
            self._backend.tasks.run(
                lambda: self._verifying.evidence(self._backend.user, spot),
                lambda found: self._show_evidence(spot, *found) if self._is_current(spot) else None,
                bool,  # Its document has gone, and so its row is about to.
            )

    def _is_current(self, spot: Spot) -> bool:
        return self._spot is not None and self._spot.place == spot.place

    def _show_evidence(self, spot: Spot, value: Value | None, history: list[Change]) -> None:
        value = value or Value(None)
        show_text(self._standing, _standing(spot, self._state, value))
        lines = (f"{moment(each.time)}: {each.user} {each.action}{_difference(each)}" for each in history)
        self._standing.setToolTip(tooltip("\n".join(lines)) if history else "")
        if self._picker.isHidden():
            self._open(next(iter(value.citations[-1:] or value.nearest[-1:]), None), is_nearest=not value.citations)

    def _open(self, citation: Citation | None, *, is_nearest: bool = False) -> None:
        self.viewer.setVisible(citation is not None)
        show_text(self._place, f"{'Nearest: ' if is_nearest else ''}{_where(citation)}" if citation else None)
        if citation:
            self.viewer.open(citation.passage, citation.spans)

    def _edit(self, spot: Spot, name: str, text: str, hint: str, save: Callable[[Spot, str], None]) -> None:
        self._close_editors()
        self._edited = spot, save
        self.editor.setCompleter(None)  # type: ignore[arg-type]
        self.editor.setAccessibleName(name)
        self.editor.setPlaceholderText(hint)
        self.editor.setText(text)
        self.editor.selectAll()
        self.editor.show()
        self.editor.setFocus()

    def _save(self) -> None:
        if self._edited:
            spot, save = self._edited
            work = partial(save, spot, self.editor.text())
            self._backend.tasks.run(work, lambda _: self._finish(), lambda e: show_text(self._problem, describe(e)))

    def _find_passages(self) -> None:
        def show(found: list[Citation]) -> None:
            if spot and self._is_current(spot) and not self._picker.isHidden():
                self.passages.clear()
                self._offered = found
                for each in found:
                    QListWidgetItem(f"{_where(each)}: {shorten(each.quote, 200)}".lstrip(": "), self.passages)
                self.passages.setCurrentRow(0)
                self.passages.setFocus()
                show_text(self._problem, None if found else "No passage was found.")

        if spot := self._spot:
            work = partial(self._verifying.passages, self._backend.user, spot, self._search.text())
            self._backend.tasks.run(work, show, slow=True)

    def _take_passage(self) -> None:
        if (spot := self._spot) and (at := self.passages.currentRow()) >= 0:
            self._backend.tasks.run(partial(self._verifying.pick, self._backend.user, spot, self._offered[at]))
            self._finish()

    def _give_up(self) -> None:
        self._finish()
        self._load()

    def _finish(self) -> None:
        self.done.emit()
        self._close_editors()

    def _close_editors(self) -> None:
        self._edited = None
        self.passages.clear()
        for each in (self.editor, self._problem, self._picker):
            each.hide()


def _where(citation: Citation) -> str:
    """Without the document's name, which the pane has already."""
    return citation.place.removeprefix(citation.passage.document).lstrip(", ")


def _difference(change: Change) -> str:
    if change.before == change.after:
        return ""
    return f", from “{shorten(change.before or '', 60)}” to “{shorten(change.after or '', 60)}”"


def _standing(spot: Spot, state: State, value: Value) -> str:
    cell, subject = spot.cell, spot.row.subject
    signed = f"Verified by {cell.verified_by} on {moment(cell.verified_at)}." if cell.verified_at else ""
    if state is State.OUTDATED:
        is_reworded = cell.wording != spot.column.wording
        cause = "Its file has gone" if not subject else f"The {'question' if is_reworded else 'document'} has changed"
        return f"Out of date. {cause} since. {signed}".strip()
    if state is State.UNREADABLE:
        return (subject.document.error or "") if subject else "Its file has gone."
    if state is State.DOUBTFUL:
        return f"Check this. {value.reason}"
    return signed or (
        "" if state is State.WAITING else value.reason or "The quoted words bear it out. Not verified yet."
    )

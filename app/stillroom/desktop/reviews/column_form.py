"""Add a column to a review, or reword, move or remove one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from stillroom.core.column import Column, ValueKind
from stillroom.core.faults import describe
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import (
    button,
    column,
    field,
    frame,
    icon_button,
    label,
    row,
    shortcut,
    show_text,
    styled,
)
from stillroom.desktop.forms import Choice
from stillroom.desktop.theme import GAP
from stillroom.reviews.records import TRIAL_ROWS, ReviewTable, SavedColumn

TRY = f"Try on {TRIAL_ROWS} documents"
_KINDS = {
    ValueKind.TEXT: ("Text", "Who is the landlord?"),
    ValueKind.YES_NO: ("Yes or no", "May the tenant sublet?"),
    ValueKind.DATE: ("Date", "On which day does the lease end?"),
    ValueKind.AMOUNT: ("Amount", "How much is the deposit?"),
    ValueKind.CHOICE: ("Choice", "Who insures the building? (tenant | landlord)"),
    ValueKind.LIST: ("List", "Which uses are allowed?"),
}


class ColumnForm(QFrame):
    closed = Signal()
    saved = Signal()

    def __init__(self, backend: Backend, table: Callable[[], ReviewTable | None]) -> None:
        super().__init__()
        self._backend, self._reviews, self._table = backend, backend.workspace.reviews, table
        self._column: SavedColumn | None = None
        self._title, self._question = field("Title"), field("Question")
        self._kind = Choice("Kind", {kind: name for kind, (name, _) in _KINDS.items()})
        self._problem = label(role="error")
        self._of_a_saved_one = frame(
            row(
                icon_button("chevron-left", "Move the column left", lambda: self._move(-1)),
                icon_button("chevron-right", "Move the column right", lambda: self._move(1)),
                icon_button("trash-2", "Remove the column", self._remove),
                gap=2,
            )
        )
        self._title.setMaximumWidth(150)
        saving = (button("Save", self._save, "primary"), button(TRY, lambda: self._save(on_trial=True)))
        actions = row(*saving, button("Close", self._close), None, self._of_a_saved_one)
        fields = row(self._question, self._kind, self._title)
        styled(self, "card").setLayout(column(fields, self._problem, actions, margin=GAP + 2))
        self._kind.edited.connect(self._give_an_example)
        for each in (self._title, self._question):
            each.returnPressed.connect(self._save)
        shortcut(self, "Esc", self._close, local=True)
        self.hide()

    def begin(self, saved: SavedColumn | None) -> None:
        self._column = saved
        self._title.setText(saved.title if saved else "")
        self._question.setText(saved.question if saved else "")
        self._kind.put(saved.kind if saved else ValueKind.TEXT)
        self._of_a_saved_one.setVisible(saved is not None)
        self._give_an_example()
        self._problem.hide()
        self.show()
        self._question.setFocus()

    def _give_an_example(self) -> None:
        self._question.setPlaceholderText(f"Such as: {_KINDS[self._kind.get()][1]}")

    def _save(self, *, on_trial: bool = False) -> None:
        if not (table := self._table()):
            return
        given = Column(self._kind.get(), self._question.text(), self._title.text().strip())
        user, id = self._backend.user, table.review.id
        work = partial(self._reviews.add_column, user, id, given, on_trial=on_trial)
        if self._column:
            work = partial(self._reviews.change_column, user, id, self._column.id, given, on_trial=on_trial)

        def done(_: None) -> None:
            self.saved.emit()
            self._close()

        self._backend.tasks.run(work, done, lambda error: show_text(self._problem, describe(error)))

    def _move(self, step: int) -> None:
        if (table := self._table()) and self._column and self._column.id in (ids := [c.id for c in table.columns]):
            id, user = self._column.id, self._backend.user
            self._backend.tasks.run(partial(self._reviews.move_column, user, table.review.id, id, ids.index(id) + step))

    def _remove(self) -> None:
        if not ((table := self._table()) and (saved := self._column)):
            return
        cells = (table.cell(each, saved) for each in table.rows)
        own = sum(cell.is_a_persons or bool(cell.note) for cell in cells)
        loss = f", with {counted(own, 'cell')} that you have verified or written in" if own else ""
        remove = partial(self._reviews.remove_column, self._backend.user, table.review.id, saved.id)
        self._backend.notices.confirm(
            f"Remove the column “{saved.heading}”{loss}? This cannot be undone.",
            "Remove",
            lambda: self._backend.tasks.run(remove, lambda _: self._close()),
        )

    def _close(self) -> None:
        self.closed.emit()
        self.hide()

"""One review: its table, beside the selected cell's page."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QToolButton

from stillroom.core.errors import NotFound
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import (
    button,
    column,
    field,
    frame,
    icon_button,
    label,
    row,
    search_field,
    shortcut,
    show_text,
)
from stillroom.desktop.forms import Choice
from stillroom.desktop.reviews.cell_pane import CellPane
from stillroom.desktop.reviews.column_form import ColumnForm
from stillroom.desktop.reviews.grid import Grid
from stillroom.desktop.reviews.question_box import QuestionBox
from stillroom.desktop.reviews.run_bar import RunBar
from stillroom.desktop.reviews.runner import ReviewRunner
from stillroom.desktop.saving import export_file
from stillroom.desktop.theme import MARGIN
from stillroom.reviews.export.exports import FORMATS
from stillroom.reviews.records import ReviewTable, State
from stillroom.reviews.typed import summary

_PANE_WIDTH = 400
_FILTERS = {each: each.capitalize() if each else "All rows" for each in (None, *reversed(State))}
_KEYS = "V verify  ·  E correct  ·  P other passage  ·  N note  ·  D next to check  ·  S sort  ·  C column"


class ReviewView(QSplitter):
    closed = Signal()

    def __init__(self, backend: Backend, runner: ReviewRunner) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self.review_id: str | None = None
        self._backend, self._runner, self._reviews = backend, runner, backend.workspace.reviews
        self._is_loading, self._wanted = False, set[bool]()
        """The loads that wait: True for one that also looks for new rows."""
        self.grid, self.pane = Grid(), CellPane(backend)
        self.form = ColumnForm(backend, lambda: self.grid.cells.table)
        self.questions = QuestionBox(backend, lambda: self.review_id)
        self._run, self._title = RunBar(backend, runner), label(role="title", wrap=False)
        self._name = field("Name")
        self._adding = button("Add column", lambda: self.form.begin(None), icon_name="plus")
        self._words, self._state = search_field("Filter the rows"), Choice("Rows", _FILTERS)
        self._summary, self._empty = label(selectable=True), label(role="muted")
        self._lay_out()
        self._connect()

    def open(self, id: str) -> None:
        self.review_id = id
        self.grid.show_table(None)
        self._words.clear()
        self._state.put(None)
        self.grid.filter("", None)
        self.questions.reset()
        for each in (self.form, self._name, self._run):
            each.hide()
        self._load(rows_too=True)
        self.grid.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._load(rows_too=True)

    def _lay_out(self) -> None:
        more = icon_button("chevron-down", "More", lambda: None)
        more.setMenu(menu := QMenu(more))
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu.addAction("Edit this column", self._edit_column)
        menu.addAction("Rename", self._begin_renaming)
        menu.addAction("Save the columns as a template", self._save_template)
        menu.addAction("Delete…", self._delete)
        self._title.setMinimumWidth(1)
        back = icon_button("chevron-left", "All reviews", self.closed.emit)
        header = row(
            back, self._title, more, None, self._adding, button("Export…", self._export, icon_name="download"), gap=4
        )
        onwards = button("Next to check", self._go_to_a_doubt, icon_name="triangle-alert")
        top = (header, self._name, self._run, self.form, row(self._words, self._state, onwards))
        layout = column(
            *top, self._empty, self.grid, self._summary, self.questions, label(_KEYS, "muted"), margin=MARGIN
        )
        layout.setStretchFactor(self.grid, 1)
        self.addWidget(frame(layout))
        self.addWidget(self.pane)
        self.setStretchFactor(0, 1)
        self.setSizes([2 * _PANE_WIDTH, _PANE_WIDTH])

    def _connect(self) -> None:
        backend, grid = self._backend, self.grid
        backend.reviews_changed.connect(lambda: self._load(rows_too=False))
        for changed in (backend.library_changed, backend.privacy_changed, backend.team_changed):
            changed.connect(lambda: self._load(rows_too=True))
        grid.arranged.connect(self._show_selection)
        grid.selectionModel().currentChanged.connect(self._show_selection)
        grid.activated.connect(self.pane.correct)
        grid.horizontalHeader().sectionDoubleClicked.connect(lambda at: self.form.begin(grid.cells.columns[at]))
        self.pane.done.connect(grid.setFocus)
        self.pane.verified.connect(self._go_down)
        self.form.closed.connect(grid.setFocus)
        self.form.saved.connect(lambda: self._runner.prefer(self.review_id) if self.review_id else None)
        self._name.returnPressed.connect(self._rename)
        typing = QTimer(self, singleShot=True, interval=120)
        typing.timeout.connect(lambda: grid.filter(self._words.text(), self._state.get()))
        for edited in (self._words.textEdited, self._state.edited):
            edited.connect(lambda: typing.start())
        keys = {"D": self._go_to_a_doubt, "S": self._sort, "C": self._edit_column, "F2": self.pane.correct}
        for key, action in (self.pane.actions_by_key | keys).items():
            shortcut(grid, key, action, local=True)
        shortcut(self._name, "Esc", self._name.hide, local=True)

    def _load(self, *, rows_too: bool) -> None:
        """One at a time, so that a burst of changes leaves no queue of tables."""
        self._wanted.add(rows_too)
        if self._is_loading or not (id := self.review_id) or not self.isVisible():
            return
        user, before, rows_too = self._backend.user, self.grid.cells.table, True in self._wanted
        self._is_loading, self._wanted = True, set()

        def load() -> tuple[ReviewTable, str, int]:
            table = self._reviews.updated(user, before) if before and not rows_too else self._reviews.table(user, id)
            return table, table.account(), len(table.due())

        self._backend.tasks.run(load, lambda found: self._show(*found), partial(self._fail, id), slow=True)

    def _show(self, table: ReviewTable, account: str, due: int) -> None:
        self._is_loading = False
        if table.review.id == self.review_id:
            self._title.setText(table.review.name)
            self._run.show_table(table, account, due)
            self.grid.show_table(table)
            if due and self._runner.review_id is None:
                self._runner.look()
        if self._wanted:
            self._load(rows_too=False)

    def _fail(self, id: str, error: Exception) -> None:
        self._is_loading = False
        if id != self.review_id:
            self._load(rows_too=True)
        elif isinstance(error, NotFound):
            self.closed.emit()
        else:
            self._backend.report(error)

    def _show_selection(self) -> None:
        table, rows, spot = self.grid.cells.table, self.grid.cells.rows, self.grid.spot
        self.pane.show_spot(table, spot)
        self._adding.setEnabled(table is not None)
        show_text(
            self._summary, f"{spot.column.heading}: {summary(table, spot.column, rows)}" if table and spot else None
        )
        show_text(self._empty, _hint(table) if table and not spot else None)

    def _go_to_a_doubt(self) -> None:
        self.grid.setFocus()
        if not self.grid.go_to_next(State.DOUBTFUL, State.OUTDATED):
            self._backend.notices.post("review", "No cell is marked to check, or is out of date.")

    def _go_down(self) -> None:
        at = self.grid.currentIndex()
        if (below := at.siblingAtRow(at.row() + 1)).isValid():
            self.grid.setCurrentIndex(below)

    def _sort(self) -> None:
        if self.grid.spot:
            self.grid.sort_by(self.grid.currentIndex().column())

    def _edit_column(self) -> None:
        if spot := self.grid.spot:
            self.form.begin(spot.column)

    def _begin_renaming(self) -> None:
        self._name.setText(self._title.text())
        self._name.show()
        self._name.setFocus()

    def _rename(self) -> None:
        rename = partial(self._reviews.rename, self._backend.user, self.review_id or "", self._name.text())
        self._backend.tasks.run(rename, lambda _: self._name.hide())

    def _save_template(self) -> None:
        if table := self.grid.cells.table:
            backend, name = self._backend, table.review.name
            told = f"Saved the template “{name}”. A new review can begin with it."
            save = partial(backend.workspace.review_templates.save, backend.user, name, table.columns)
            backend.tasks.run(save, lambda _: backend.notices.post("review", told))

    def _export(self) -> None:
        write = partial(self._backend.workspace.review_exports.write, self._backend.user, self.review_id or "")
        export_file(self, self._backend, self._title.text(), FORMATS, write)

    def _delete(self) -> None:
        id = self.review_id or ""

        def delete() -> None:
            self._runner.interrupt(id)
            self._backend.tasks.run(partial(self._reviews.delete, self._backend.user, id), lambda _: self.closed.emit())

        text = f"Delete the review “{self._title.text()}”, with all that you have verified? The documents stay."
        self._backend.notices.confirm(text, "Delete", delete)


def _hint(table: ReviewTable) -> str:
    if not table.columns:
        return "Choose Add column, and put a question to each document."
    return "No row matches the filter." if table.rows else "There is no document to review. Add some to its source."

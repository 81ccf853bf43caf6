"""How far a review has been filled, with Pause, Cancel and Resume."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, label, progress_bar, row
from stillroom.desktop.reviews.runner import ReviewRunner
from stillroom.reviews.records import TRIAL_ROWS, ReviewTable, Run


class RunBar(QWidget):
    def __init__(self, backend: Backend, runner: ReviewRunner) -> None:
        super().__init__()
        self._backend, self._runner = backend, runner
        self._table: ReviewTable | None = None
        self._account, self._due = "", 0
        self._text, self._bar = label(role="muted"), progress_bar("Filling")
        self._pause = button("Pause", lambda: self._stop(Run.PAUSED), icon_name="pause")
        self._cancel = button("Cancel", lambda: self._stop(Run.CANCELLED))
        self._resume = button(
            "Resume", lambda: self._go_on(partial(backend.workspace.reviews.set_run, run=Run.FILLING)), icon_name="play"
        )
        self._fill = button("Fill all", lambda: self._go_on(backend.workspace.reviews.fill_all), "primary")
        layout = row(column(self._text, self._bar, gap=4), self._resume, self._fill, self._pause, self._cancel)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        runner.advanced.connect(self._refresh)

    def show_table(self, table: ReviewTable, account: str, due: int) -> None:
        self._table, self._account, self._due = table, account, due
        self._refresh()
        self.show()

    def _refresh(self) -> None:
        if not (table := self._table):
            return
        runner, run = self._runner, table.review.run
        progress = runner.progress if runner.review_id == table.review.id and run is Run.FILLING else None
        problem = runner.problems.get(table.review.id) if self._due else None
        is_on_trial = any(each.on_trial for each in table.columns) and len(table.rows) > TRIAL_ROWS
        is_running = run is Run.FILLING and bool(self._due) and not problem
        opening = {Run.PAUSED: "Paused. ", Run.CANCELLED: "Cancelled. "}.get(run, "") if self._due else ""
        hidden = (
            f" {counted(table.withheld, 'row')} hidden, as you may not read the source now." if table.withheld else ""
        )
        if is_running:
            self._text.setText(f"{progress.activity if progress else 'Starting'}…{hidden}")
        else:
            self._text.setText(f"On hold. {problem}" if problem else f"{opening}{self._account}.{hidden}")
        self._bar.setVisible(is_running)
        self._bar.setRange(0, progress.total if progress else 0)
        self._bar.setValue(progress.done if progress else 0)
        self._pause.setVisible(is_running)
        self._cancel.setVisible(is_running or (run is Run.PAUSED and bool(self._due)))
        self._resume.setVisible(bool(self._due) and (run is Run.PAUSED or bool(problem)))
        self._fill.setVisible(is_on_trial or (run is Run.CANCELLED and bool(self._due)))

    def _stop(self, run: Run) -> None:
        if table := self._table:
            stop = partial(self._backend.workspace.reviews.set_run, self._backend.user, table.review.id, run)
            self._backend.tasks.run(stop, lambda _: self._runner.interrupt(table.review.id))

    def _go_on(self, change: Callable[..., None]) -> None:
        if table := self._table:
            id = table.review.id
            self._backend.tasks.run(partial(change, self._backend.user, id), lambda _: self._runner.prefer(id))

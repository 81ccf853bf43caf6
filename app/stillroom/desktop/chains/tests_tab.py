"""A chain's test datasets, and how their cases come out."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from stillroom.chains.definition import Case, Chain, case_data, cases_of
from stillroom.chains.store import Version
from stillroom.chains.testing import Trial
from stillroom.core.errors import InvalidInput
from stillroom.core.text import counted, one_line
from stillroom.desktop.backend import Backend
from stillroom.desktop.chains.run_view import RunView
from stillroom.desktop.chains.script_editor import code_box
from stillroom.desktop.chat.approval_card import Approvals
from stillroom.desktop.controls import button, column, field, row
from stillroom.desktop.editing import Status, titled
from stillroom.desktop.forms import Choice
from stillroom.desktop.table import Column, Table
from stillroom.tools.tool import Caller

_FIRST = "Examples"
_HINT = '{"inputs": {"text": "Good day"}, "expected": "bonjour"}'
_ABOUT = (
    "One JSON object to a line. What is expected is optional, and text need only be contained. The steps really run."
)
_COLUMNS = (
    Column("Inputs", lambda trial: json.dumps(trial.case.inputs, ensure_ascii=False)[:300]),
    Column(
        "Result", lambda trial: "Passed" if trial.passed else "Differs" if trial.result.status == "ok" else "Failed", 90
    ),
)


class TestsTab(QWidget):
    def __init__(
        self, backend: Backend, chain: Chain, current: Callable[[], Chain], edited: Callable[[], None]
    ) -> None:
        super().__init__()
        self._backend = backend
        self._current = current
        self._stop = threading.Event()
        lines = {
            title: (json.dumps(case_data(c), ensure_ascii=False) for c in cases)
            for title, cases in chain.datasets.items()
        }
        self._texts = {title: "\n".join(each) for title, each in lines.items()} or {_FIRST: ""}
        self._dataset = Choice("Dataset", {title: title for title in self._texts})
        self._new = field("Name of a new dataset")
        self._cases = code_box("Cases", self._texts[self._dataset.get()], 5, _HINT)
        self._run = button("Run all", self._start, "primary")
        self._cancel = button("Stop the test", lambda: self._stop.set())
        self._approvals, self._status = Approvals(backend.tasks), Status()
        self.trials, self.run_view = Table("Results", _COLUMNS), RunView()
        self.trials.setFixedHeight(150)
        choosing = row(self._dataset, self._new, button("Add the dataset", self._add))
        running = row(self._run, self._cancel, None)
        self.setLayout(
            column(
                choosing,
                titled(self._cases, _ABOUT),
                running,
                self._approvals,
                self._status,
                self.trials,
                self.run_view,
            )
        )
        for part in (self._cancel, self.trials, self.run_view):
            part.hide()
        self._dataset.edited.connect(lambda: self._cases.setPlainText(self._texts[self._dataset.get()]))
        self._cases.textChanged.connect(lambda: self._texts.update({self._dataset.get(): self._cases.toPlainText()}))
        self._cases.textChanged.connect(edited)
        self.trials.selectionModel().currentRowChanged.connect(lambda at: self._show_trial(at.row()))

    def get(self) -> Mapping[str, tuple[Case, ...]]:
        """One without cases is dropped."""
        return {title: _cases(title, text) for title, text in self._texts.items() if text.strip()}

    def _add(self) -> None:
        if title := one_line(self._new.text()):
            self._texts.setdefault(title, "")
            self._dataset.offer({each: each for each in self._texts})
            self._dataset.setCurrentText(title)
            self._new.clear()

    def _start(self) -> None:
        backend = self._backend
        try:
            chain = self._current()
            if not (cases := chain.datasets.get(self._dataset.get())):
                raise InvalidInput("This dataset has no case yet.")
        except InvalidInput as error:
            self._status.fail(error)
            return

        def run(stop: threading.Event) -> Iterator[Trial]:
            caller = Caller(backend.user, partial(self._approvals.ask, stop), stop)
            return backend.workspace.chains.test(caller, Version(chain, None), cases)

        self.trials.rows.replace([])
        self._set_busy(True)
        self._status.say(f"Running {counted(len(cases), 'case')}…")
        self._stop = backend.tasks.stream(
            run, partial(self._add_trial, len(cases)), lambda: self._set_busy(False), self._status.fail
        )

    def _add_trial(self, count: int, trial: Trial) -> None:
        self.trials.rows.extend([trial])
        done = self.trials.rows.items
        self._status.say(
            f"{sum(each.passed for each in done)} of {len(done)} passed"
            + (f", {count - len(done)} to go…" if len(done) < count else "."),
            "",
        )
        self.trials.show()
        if len(done) == 1:
            self.trials.selectRow(0)

    def _set_busy(self, busy: bool) -> None:
        self._run.setEnabled(not busy)
        self._cancel.setVisible(busy)
        self._approvals.clear()
        if not busy and self._stop.is_set():
            self._status.say("Stopped.")

    def _show_trial(self, number: int) -> None:
        if number >= 0:
            trial: Trial = self.trials.rows.items[number]
            expected = f"Expected: {json.dumps(trial.case.expected, ensure_ascii=False)[:500]}" * (not trial.passed)
            self.run_view.show_run(
                trial.run and replace(trial.run, error=trial.run.error or expected), trial.result.summary
            )


def _cases(title: str, text: str) -> tuple[Case, ...]:
    """A line may also be the inputs alone."""
    found: list[Case] = []
    for number, line in ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()):
        try:
            data = json.loads(line)
            found += cases_of([data if isinstance(data, dict) and "inputs" in data else {"inputs": data}])
        except (ValueError, RecursionError, InvalidInput) as error:
            raise InvalidInput(f"Line {number} of the dataset {title} is not a case: {error}") from None
    return tuple(found)

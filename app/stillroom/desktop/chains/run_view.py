"""One run of a chain: its inputs, each step's output, log and time, and how it ended."""

import json
from typing import Any

from PySide6.QtWidgets import QWidget

from stillroom.chains.running import StepRecord
from stillroom.chains.runs import KEPT_CHARACTERS, Run
from stillroom.desktop.chains.script_editor import code_box
from stillroom.desktop.controls import column, row
from stillroom.desktop.editing import Status
from stillroom.desktop.table import Column, Table
from stillroom.tools.capping import capped

_COLUMNS = (
    Column("Step", lambda step: step.name),
    Column("Status", lambda step: step.status, 84),
    Column("Time", lambda step: f"{step.seconds:.2f} s" if step.status else "", 80),
)


class RunView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.steps = Table("Steps", _COLUMNS)
        self._error = Status()
        self._details = code_box("What the step gave", lines=12)
        self._details.setReadOnly(True)
        self.steps.setFixedSize(300, self._details.height())
        self.setLayout(column(self._error, row(self.steps, self._details)))
        self.steps.selectionModel().currentRowChanged.connect(lambda at: self._show_step(at.row()))

    def show_run(self, run: Run | None, error: str = "") -> None:
        self._error.say(run.error if run else error, "error")
        steps = []
        if run:
            ending = StepRecord("Output", "", run.status, run.output, [], run.seconds)
            steps = [StepRecord("Inputs", "", "", run.inputs), *run.steps, ending]
        self.steps.rows.replace(steps)
        self._details.clear()
        self.steps.selectRow(len(steps) - 1)
        self.show()

    def _show_step(self, number: int) -> None:
        if number >= 0:
            step: StepRecord = self.steps.rows.items[number]
            self._details.setPlainText("\n\n".join(filter(None, [as_text(step.output), "\n".join(step.log[:200])])))


def as_text(value: Any) -> str:
    value = capped({"value": value}, KEPT_CHARACTERS)["value"]
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, indent=2, ensure_ascii=False)

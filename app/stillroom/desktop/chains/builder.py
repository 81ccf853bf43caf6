"""Edit one chain. Its draft is saved and checked as it is typed."""

import json
import re
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFileDialog, QTabBar, QWidget

from stillroom.chains.checking import Problem
from stillroom.chains.definition import Chain, Input, from_data, to_data
from stillroom.connectors.records import Parameter
from stillroom.connectors.wording import PARAMETER_FORM, parameter_line, read_parameter
from stillroom.core.errors import InvalidInput
from stillroom.core.text import counted, one_line
from stillroom.desktop.backend import Backend
from stillroom.desktop.chains.action_list import ActionList
from stillroom.desktop.chains.history import RunsTab, VersionsTab
from stillroom.desktop.chains.settings import Surroundings, data_control
from stillroom.desktop.chains.tests_tab import TestsTab
from stillroom.desktop.controls import button, column, field, frame, icon_button, label, row, styled
from stillroom.desktop.editing import Status, text_box, titled
from stillroom.desktop.theme import GAP

_PAUSE_MILLISECONDS = 500
_ABOUT_INPUTS = (
    f"One to a line: {PARAMETER_FORM}. An action uses an input, or an earlier action's output, as {{{{ NAME }}}}."
)
_ABOUT_OUTPUT = "Leave it empty for the last action's. With role, content and parts, it is shown as a message."


class Builder(QWidget):
    replacement_wanted = Signal(Chain)
    """Of the draft, by another."""

    def __init__(self, backend: Backend, chain: Chain, tools: Callable[[], list[str]]) -> None:
        super().__init__()
        self._backend = backend
        self._name = chain.name
        self._checks = 0
        self._typing = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._description = field("What it does, for the model", chain.description)
        self._inputs = text_box(
            "Inputs", "\n".join(map(_line, chain.inputs)), max(2, len(chain.inputs)), "text The text to work on"
        )
        self._output = data_control("Output", chain.output, "", self._on_edit)
        self.steps = ActionList(chain.actions, Surroundings(backend, tools, self._names_before, self._on_edit))
        self.tests = TestsTab(backend, chain, self.get, self._on_edit)
        self.versions, self.runs = (
            VersionsTab(backend, chain.name, self.replacement_wanted.emit),
            RunsTab(backend, chain.name),
        )
        self.status, self.tabs = Status(), styled(QTabBar(expanding=False, drawBase=False), "compact")
        parts = (
            titled(self._description),
            titled(self._inputs, _ABOUT_INPUTS),
            self.steps,
            titled(self._output.widget, _ABOUT_OUTPUT),
        )
        self._pages = {
            "Actions": frame(column(*parts, gap=GAP + 4)),
            "Tests": self.tests,
            "Versions": self.versions,
            "Runs": self.runs,
        }
        for title in self._pages:
            self.tabs.addTab(title)
        extras = (
            icon_button("download", "Export as YAML", self._export),
            icon_button("trash-2", "Delete the chain", self._ask_to_delete),
        )
        head = row(label(chain.name, "heading", wrap=False), self.tabs, None, button("Deploy", self._deploy), *extras)
        self.setLayout(column(head, self.status, *self._pages.values(), None))
        self._show_page(0)
        self.tabs.currentChanged.connect(self._show_page)
        self._description.textChanged.connect(self._on_edit)
        self._inputs.textChanged.connect(self._on_edit)
        self._typing.timeout.connect(self._save)
        backend.closing.connect(self._save_if_edited)
        self._check(chain)

    def get(self) -> Chain:
        lines = (read_parameter(line) for line in self._inputs.toPlainText().splitlines() if line.strip())
        inputs = tuple(
            Input(each.name, each.type, each.description, each.required, each.default or None) for each in lines
        )
        chain = Chain(
            self._name, self._description.text(), inputs, self.steps.get(), self._output.get(), self.tests.get()
        )
        return from_data(to_data(chain))

    def hideEvent(self, event: QHideEvent) -> None:
        self._save_if_edited()

    def _on_edit(self) -> None:
        self._typing.start()

    def _show_page(self, index: int) -> None:
        for number, page in enumerate(self._pages.values()):
            page.setVisible(number == index)

    def _names_before(self, action: str) -> list[str]:
        inputs = re.findall(r"(?m)^\s*(\w+)", self._inputs.toPlainText())
        names = [card.name.text().strip() for card in self.steps.every_card()]
        return [*inputs, *(names[: names.index(action)] if action and action in names else names)]

    def _save_if_edited(self) -> None:
        if self._typing.isActive():
            self._save()

    def _save(self) -> Chain | None:
        backend = self._backend
        self._typing.stop()
        try:
            chain = self.get()
        except InvalidInput as error:
            self._checks += 1
            self.status.say(f"Not saved. {error}", "error")
            return None
        backend.tasks.run(lambda: backend.workspace.chains.save(backend.user, chain), None, self.status.fail)
        self._check(chain)
        return chain

    def _check(self, chain: Chain) -> None:
        backend, number = self._backend, self._checks + 1
        self._checks = number
        backend.tasks.stream(
            lambda stop: [backend.workspace.chains.problems(backend.user, chain, stop)],
            lambda problems: self._show_problems(problems) if number == self._checks else None,
            lambda: None,
        )

    def _show_problems(self, problems: list[Problem]) -> None:
        places = defaultdict(list)
        for problem in problems:
            places[problem.place].append(problem.text)
        self.steps.show_problems(places)
        told = [f"The draft is saved, with {counted(len(problems), 'mistake')}:", *map(str, problems[:3])]
        self.status.say(
            "\n".join(told) if problems else "The draft is saved, and has no mistakes.",
            "error" if problems else "muted",
        )

    def _deploy(self) -> None:
        backend, name = self._backend, self._name

        def deploy(stop: threading.Event) -> int:
            return backend.workspace.chains.deploy(backend.user, name, stop)

        def tell(number: int) -> None:
            backend.notices.post("saved", f"Deployed {name} as version {number}. Promote it, and agents will use it.")
            self.tabs.setCurrentIndex(list(self._pages).index("Versions"))

        if self._save():  # Quick tasks run in order, so this one follows the saving.
            backend.tasks.run(bool, lambda _: backend.wait_for("Deploying", deploy, tell))

    def _export(self) -> None:
        backend = self._backend
        if (chain := self._save()) and (
            name := QFileDialog.getSaveFileName(self, "Export", f"{chain.name}.yaml", "YAML (*.yaml)")[0]
        ):
            backend.tasks.run(
                lambda: backend.workspace.chains.export(backend.user, chain, Path(name), replace=True),
                lambda _: backend.notices.post("export", f"Exported to {name}. That copy is not encrypted."),
            )

    def _ask_to_delete(self) -> None:
        backend = self._backend

        def delete() -> None:
            self._typing.stop()
            backend.tasks.run(lambda: backend.workspace.chains.delete(backend.user, self._name))

        backend.notices.confirm(
            f"Delete {self._name}, with its versions and its runs? This cannot be undone.", "Delete", delete
        )


def _line(each: Input) -> str:
    default = (
        each.default
        if isinstance(each.default, str)
        else ""
        if each.default is None
        else json.dumps(each.default, separators=(",", ":"))
    )
    return parameter_line(Parameter(each.name, each.type, one_line(each.description), each.required, default))

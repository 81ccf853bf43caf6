"""Every tool with its origin, effects and switch, and beside it the one that is chosen."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QStackedWidget, QWidget

from stillroom.core.principal import Principal, Role
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, frame, label, row, rule, scrolling, search_field
from stillroom.desktop.editing import Status, text_box, titled
from stillroom.desktop.forms import Switch
from stillroom.desktop.table import Column, Table
from stillroom.desktop.theme import GAP, MARGIN
from stillroom.desktop.tools.call_panel import CallPanel
from stillroom.tools.tool import Origin, Tool
from stillroom.tools.toolbox import Toolbox

_PANE_WIDTH = 380
_BETWEEN = "\n---\n"


@dataclass(frozen=True)
class Standing:
    tool: Tool
    is_on: bool
    refusal: str
    lacks: str
    mock: list[str]

    @property
    def origin(self) -> str:
        return {Origin.BUILT_IN: "Built in", Origin.CHAIN: "Chain"}.get(self.tool.origin, self.tool.origin.upper())

    @property
    def effects(self) -> str:
        return ", ".join(sorted(self.tool.effects))

    @property
    def state(self) -> str:
        return (
            "Off"
            if not self.is_on
            else "Blocked"
            if self.refusal
            else "Mock"
            if self.mock
            else "Not set up"
            if self.lacks
            else "On"
        )


_COLUMNS = (
    Column("Tool", lambda each: each.tool.name),
    Column("Origin", lambda each: each.origin, 78),
    Column("Effects", lambda each: each.effects, 134),
    Column("State", lambda each: each.state, 98),
)


class ToolList(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._all: list[Standing] = []
        self._panes: dict[tuple[str, str], ToolPane] = {}
        self._chosen = ""
        self.search = search_field("Search tools")
        self.table = Table("Tools", _COLUMNS, lambda each: each.tool.description)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._stack = QStackedWidget()
        self._stack.setFixedWidth(_PANE_WIDTH)
        self._stack.addWidget(
            frame(column(label("Choose a tool to try it, to switch it off, or to mock it.", "muted"), None))
        )
        self.setLayout(row(column(self.search, self.table), self._stack, gap=MARGIN))
        self.setContentsMargins(0, GAP + 4, 0, 0)
        self.search.textChanged.connect(self._fill)
        self.table.selectionModel().currentRowChanged.connect(self._on_chosen)
        for changed in (backend.tools_changed, backend.privacy_changed):
            changed.connect(self.reload)

    def reload(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: _standings(backend.workspace.toolbox, backend.user), self._show)

    def _show(self, standings: list[Standing]) -> None:
        self._all = standings
        self._fill()

    def _fill(self) -> None:
        words = self.search.text().casefold().split()
        shown = [
            s for s in self._all if all(w in f"{s.tool.name} {s.tool.description} {s.origin}".casefold() for w in words)
        ]
        self.table.rows.replace(shown)
        self._stack.setCurrentIndex(0)
        for number in (number for number, each in enumerate(shown) if each.tool.name == self._chosen):
            self.table.selectRow(number)

    def _on_chosen(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        standing: Standing = self.table.rows.items[index.row()]
        self._chosen, key = standing.tool.name, (standing.tool.name, standing.tool.fingerprint)
        if key not in self._panes:
            self._panes[key] = ToolPane(self._backend, standing)
            self._stack.addWidget(scrolling(self._panes[key]))
        self._panes[key].show_standing(standing)
        self._stack.setCurrentIndex(list(self._panes).index(key) + 1)


class ToolPane(QWidget):
    def __init__(self, backend: Backend, standing: Standing) -> None:
        super().__init__()
        tool, toolbox, user = standing.tool, backend.workspace.toolbox, backend.user
        is_own = tool.origin is not Origin.BUILT_IN
        self._backend = backend
        self._name = tool.name
        self.switch = Switch("Tool is on", "On" if is_own else "On for the whole organisation")
        self.switch.setEnabled(is_own or user.role is Role.ADMIN)
        self.switch.edited.connect(lambda on: backend.tasks.run(lambda: toolbox.switch(user, tool.name, on)))
        self._remark = Status()
        self.mock = text_box("Mock replies", _BETWEEN.join(standing.mock), 3)
        about = (
            "The tool gives these in turn, and does not run. Put a line of --- between two. Empty it to end the mock."
        )
        head = (
            label(tool.name, "heading"),
            label(tool.description, "muted", selectable=True),
            self.switch,
            self._remark,
        )
        mocking = (titled(self.mock, about), row(button("Save mock", self._save_mock), None))
        self.setLayout(column(*head, rule(), CallPanel(backend, tool), rule(), *mocking, None, gap=GAP + 2))
        self.setContentsMargins(0, 0, GAP, 0)

    def show_standing(self, standing: Standing) -> None:
        self.switch.put(standing.is_on)
        mocked = "Mock: it gives canned replies, and does not run." if standing.mock else ""
        self._remark.say(standing.refusal or mocked or standing.lacks, "error")

    def _save_mock(self) -> None:
        backend, replies = self._backend, re.split(r"(?m)^--- *$", self.mock.toPlainText())
        backend.tasks.run(lambda: backend.workspace.toolbox.overrides.set_mock(backend.user, self._name, replies))


def _standings(toolbox: Toolbox, user: Principal) -> list[Standing]:
    return [
        Standing(
            tool,
            toolbox.is_on(user, tool),
            toolbox.refusal(user, tool),
            toolbox.lacks(user, tool),
            toolbox.overrides.mock(user, name),
        )
        for name, tool in sorted(
            toolbox.all(user).items(), key=lambda entry: (entry[1].origin is Origin.BUILT_IN, entry[0])
        )
    ]

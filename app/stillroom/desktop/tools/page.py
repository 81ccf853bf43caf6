"""The Tools page: every tool, the connections to other systems, and the chains."""

import shlex
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QMenu, QTabWidget, QWidget

from stillroom.connectors.http.examples import examples
from stillroom.connectors.mcp.importing import read_servers
from stillroom.connectors.records import Connection
from stillroom.core.text import counted, one_line
from stillroom.desktop.backend import Backend
from stillroom.desktop.chains.page import ChainsPage
from stillroom.desktop.controls import button
from stillroom.desktop.editing import Entry, ListAndEditor, page_of_tabs
from stillroom.desktop.notices import listing
from stillroom.desktop.tools.tester import Tester
from stillroom.desktop.tools.tool_list import ToolList
from stillroom.tools.tool import Origin

_ICONS = {Origin.MCP: "plug", Origin.A2A: "bot", Origin.HTTP: "globe"}
_EMPTY = (
    "Connect an MCP server, a remote agent or an HTTP endpoint, and the model can use it as a tool. "
    "You can try it before you save it. Each call asks you first, until you trust that tool."
)
_COMMANDS_SHOWN = 12


class ToolsPage(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._names: set[str] = set()
        self.tools = ToolList(backend)
        self.chains = ChainsPage(backend)
        self.menu = QMenu(self)
        add = button("Add a connection", bool, icon_name="plus")
        add.setMenu(self.menu)
        self.connections = ListAndEditor("Connections", self._tester, _EMPTY, add)
        starts = {"MCP server": Connection("", Origin.MCP), "Remote agent (A2A)": Connection("", Origin.A2A)}
        starts["HTTP tool"] = Connection("", Origin.HTTP, "GET")
        for title, start in (starts | {f"Example: {name}": each for name, each in examples().items()}).items():
            self.menu.addAction(title, partial(self.connections.begin, start))
        self.menu.addAction("Import MCP servers…", self._choose_file)
        self.tabs = QTabWidget()
        self.setLayout(
            page_of_tabs(
                "Tools", self.tabs, {"All tools": self.tools, "Connections": self.connections, "Chains": self.chains}
            )
        )
        backend.tools_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self.tools.reload()
        self._reload()

    def _reload(self) -> None:
        self._backend.tasks.run(lambda: self._backend.workspace.connections.all(self._backend.user), self._show)

    def _show(self, connections: list[Connection]) -> None:
        self._names = {each.name for each in connections}
        self.connections.show_entries([Entry(each.name, each.name, _ICONS[each.kind], each) for each in connections])

    def _tester(self, connection: Connection) -> QWidget:
        is_saved = connection.name in self._names and connection not in examples().values()
        (tester := Tester(self._backend, connection, is_saved=is_saved)).saved.connect(self.connections.saved)
        return tester

    def _choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self, "Import MCP servers", filter="Settings (*.json *.yaml *.yml);;All files (*)"
        )
        if name:
            self._backend.tasks.run(lambda: read_servers(Path(name)), lambda found: self._confirm(*found), slow=True)

    def _confirm(self, servers: list[Connection], problems: list[str]) -> None:
        """A few at a time, so that no command is run without having been shown."""
        if not servers:
            self._backend.notices.post("import", listing("The import has ended.", problems), caution=bool(problems))
            return
        now, later = servers[:_COMMANDS_SHOWN], servers[_COMMANDS_SHOWN:]
        names = [each.name + " (replaces yours)" * (each.name in self._names) for each in now]
        lines = [
            f"{name}: {one_line(shlex.join(each.command) or each.place)}" for name, each in zip(names, now, strict=True)
        ]
        question = f"Connect {counted(len(now), 'server')}? A command is run on this computer, with your rights."
        backend = self._backend
        work = partial(backend.workspace.connections.add_all, backend.user, now)
        connect = partial(backend.wait_for, "Connecting", work, lambda failed: self._confirm(later, problems + failed))
        backend.notices.confirm("\n".join([question, *lines]), "Connect", connect)

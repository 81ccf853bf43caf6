"""The service tester: connect, see what is offered, try a call, and only then save."""

import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from stillroom.connectors.records import Connection
from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal, Role
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, frame, label, row, rule
from stillroom.desktop.editing import Status, titled
from stillroom.desktop.forms import Choice
from stillroom.desktop.theme import GAP
from stillroom.desktop.tools.call_panel import CallPanel
from stillroom.desktop.tools.connection_form import ConnectionForm
from stillroom.tools.tool import Origin, Tool

Reach = Callable[[Principal, Connection, threading.Event], Connection]


class Tester(QWidget):
    saved = Signal(str)

    def __init__(self, backend: Backend, connection: Connection, *, is_saved: bool) -> None:
        super().__init__()
        self._backend = backend
        self._name = connection.name
        self._is_saved = is_saved
        self._stop = threading.Event()
        self._tools: dict[str, Tool] = {}
        self._tried = ""
        self._panel: QWidget | None = None
        connections = backend.workspace.connections
        self.form = ConnectionForm(connection, is_saved=self._is_saved, is_admin=backend.user.role is Role.ADMIN)
        self.status = Status()
        self.offers = Choice("What it offers", {})
        self._trying = column(rule(), titled(self.offers), gap=GAP + 4)
        self._trial = frame(self._trying)
        test = button("Test", lambda: self._reach(connections.probe, self._show_offers), icon_name="plug")
        self._actions = [button("Save connection", self._save, "primary"), test]
        self._actions += [button("Remove connection…", self._ask_to_remove)] if self._is_saved else []
        self._cancel = button("Cancel", lambda: self._stop.set())
        self.setLayout(
            column(self.form, row(*self._actions, self._cancel, None), self.status, self._trial, None, gap=GAP + 4)
        )
        self.setFocusProxy(self.form)
        self._trial.hide()
        self._cancel.hide()
        self.offers.edited.connect(self._show_panel)

    def hideEvent(self, event: QHideEvent) -> None:
        """A program that was only tried is not left running."""
        if self._tried and not (self._is_saved or event.spontaneous()):
            self._backend.tasks.run(partial(self._backend.workspace.connections.hang_up, self._tried))

    def _save(self) -> None:
        backend, is_new = self._backend, not self._is_saved

        def add(user: Principal, connection: Connection, stop: threading.Event) -> Connection:
            if is_new and any(each.name == connection.name for each in backend.workspace.connections.all(user)):
                raise InvalidInput(f"There is already a connection named {connection.name}.")
            return backend.workspace.connections.add(user, connection, stop)

        def tell(found: Connection) -> None:
            self.status.say(None)
            backend.notices.post("saved", f"Saved {found.name}, with {counted(len(found.offers), 'tool')}.")
            self.saved.emit(found.name)

        self._reach(add, tell)

    def _reach(self, reach: Reach, then: Callable[[Connection], None]) -> None:
        try:
            connection, user = self.form.get(), self._backend.user
        except InvalidInput as error:
            self.status.fail(error)
            return
        self._set_busy(True)
        self.status.say("Connecting…")
        self._stop = self._backend.tasks.stream(
            lambda stop: [reach(user, connection, stop)], then, lambda: self._set_busy(False), self.status.fail
        )

    def _set_busy(self, busy: bool) -> None:
        for action in self._actions:
            action.setEnabled(not busy)
        self._cancel.setVisible(busy)
        if self._stop.is_set():
            self.status.say(None)

    def _show_offers(self, found: Connection) -> None:
        self._tried = found.name
        self._tools = {tool.name: tool for tool in self._backend.workspace.connections.tools_of(found)}
        reached = f"Connected, as {found.style}. It offers {counted(len(self._tools), 'tool')}."
        self.status.say("The definition is sound. Run a call to try it." if found.kind is Origin.HTTP else reached)
        self._trial.setVisible(bool(self._tools))
        if self._tools:
            self.offers.offer({name: name for name in self._tools})
            self._show_panel()

    def _show_panel(self) -> None:
        if self._panel:
            self._panel.hide()  # A call may yet report to it.
        tool = self._tools[self.offers.get()]
        self._panel = frame(column(label(tool.description, "muted"), CallPanel(self._backend, tool, is_saved=False)))
        self._trying.addWidget(self._panel)

    def _ask_to_remove(self) -> None:
        backend, name = self._backend, self._name

        def remove() -> None:
            backend.tasks.run(lambda: backend.workspace.connections.remove(backend.user, name), slow=True)

        backend.notices.confirm(f"Remove {name}, with its credentials and permissions?", "Remove", remove)

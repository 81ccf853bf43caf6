"""Run the local API while the window is open and unlocked, if the user has switched it on."""

import threading
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from stillroom.api import USUAL_PORT
from stillroom.core.errors import StillroomError
from stillroom.desktop.backend import Backend

if TYPE_CHECKING:
    from stillroom.api.server import ApiServer

_SETTING = "api"


class Serving(QObject):
    known = Signal(bool, int, str)
    """Whether it is switched on, its port, and how it is doing."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._backend = backend
        self._server: ApiServer | None = None
        self._port = 0
        self._lock = threading.Lock()
        self._vault_mode: bool | None = None
        backend.vault_mode_known.connect(self._on_vault_mode)

    def change(self, **values: bool | int) -> None:
        """Of `on` and `port`. With neither, it only looks."""
        self._backend.tasks.run(lambda: self._apply(values), lambda found: self.known.emit(*found), slow=True)

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None

    def _on_vault_mode(self, on: bool) -> None:
        if on != self._vault_mode:
            self._vault_mode = on
            self.change()

    def _apply(self, values: dict[str, bool | int]) -> tuple[bool, int, str]:
        workspace, own = self._backend.workspace, self._backend.workspace.preferences(self._backend.user)
        with self._lock:
            wanted = {"on": False, "port": USUAL_PORT} | own.get(_SETTING, {}) | values
            if values:
                own.set(_SETTING, wanted)
            on, port, is_cut = wanted["on"], wanted["port"], workspace.switches.vault_mode(workspace.user)
            if is_cut or not (on and port == self._port and self._server and self._server.is_running):
                self.close()
            if not on or is_cut:
                return on, port, "It is stopped while Vault Mode is on." * on
            from stillroom.api.server import ApiServer

            try:
                self._server, self._port = self._server or ApiServer(workspace, port), port
            except StillroomError as error:
                return on, port, str(error)
            return on, port, f"Serving at {self._server.url}/v1, with its docs at {self._server.url}/docs"

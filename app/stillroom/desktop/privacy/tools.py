"""An admin's switch for each tool."""

from PySide6.QtWidgets import QFrame, QGridLayout

from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import card_layout, label, styled, tooltip
from stillroom.desktop.forms import Switch

_COLUMNS = 3


class ToolsCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._switches: dict[str, Switch] = {}
        grid = QGridLayout()
        for number, (name, tool) in enumerate(sorted(backend.workspace.toolbox.tools.items())):
            switch = self._switches[name] = Switch(name, name)
            switch.setToolTip(tooltip(tool.description))
            switch.edited.connect(lambda *_, name=name: self._change(name))
            grid.addWidget(switch, *divmod(number, _COLUMNS))
        about = label("A tool that is not ticked is refused to everyone in your organisation.", "muted")
        styled(self, "card").setLayout(card_layout("Tools", about, grid))
        backend.privacy_changed.connect(self._reload)
        self._reload()

    def _change(self, name: str) -> None:
        backend, on = self._backend, self._switches[name].get()
        backend.tasks.run(lambda: backend.workspace.toolbox.switch(backend.user, name, on))

    def _reload(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.switches.tools_off(backend.user), self._show)

    def _show(self, off: list[str]) -> None:
        for name, switch in self._switches.items():
            switch.put(name not in off)

"""How the chat model runs."""

from typing import Any

from PySide6.QtWidgets import QWidget

from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, row
from stillroom.desktop.settings.declared import form_for
from stillroom.state.settings import SETTINGS, Group, change, values


class ModelOptionsForm(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self.form = form = form_for(self._change, *(each.name for each in SETTINGS if each.group is Group.MODEL))
        toggle = button("Advanced model settings", lambda: form.setVisible(form.isHidden()), "cited")
        self.setLayout(column(row(toggle, None), form))
        form.hide()
        self._reload()

    def _change(self, name: str, value: Any) -> None:
        backend = self._backend
        backend.tasks.run(lambda: change(backend.workspace, backend.user, name, value))
        self._reload()

    def _reload(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: values(backend.workspace, backend.user), self.form.show_values)

"""How the chat model runs."""

from dataclasses import asdict
from typing import Any

from PySide6.QtWidgets import QWidget

from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, row
from stillroom.desktop.forms import Form, Number, Switch
from stillroom.llm.options import LIMITS


class ModelOptionsForm(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self.form = form = Form(
            self._change,
            context=Number("Context size, in tokens", *LIMITS["context"], 1024),
            temperature=Number("Temperature", *LIMITS["temperature"], 0.1),
            idle_minutes=Number(
                "Free its memory after this many idle minutes", *LIMITS["idle_minutes"], 5, zero="Never"
            ),
            token_budget=Number("The most that it reads of the passages, in tokens", *LIMITS["token_budget"], 100),
            summarise=Switch("Summarise", "Have it summarise passages that exceed that (slow)"),
            reasoning=Switch("Reasoning", "Let a reasoning model think before it answers"),
            gpu=Switch("GPU", "Use the GPU, if this build can"),
        )
        toggle = button("Advanced model settings", lambda: form.setVisible(form.isHidden()), "cited")
        self.setLayout(column(row(toggle, None), form))
        form.hide()
        self._reload()

    def _change(self, name: str, value: Any) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.models.change_options(backend.user, **{name: value}))
        self._reload()

    def _reload(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: asdict(backend.workspace.models.options(backend.user)), self.form.show_values)

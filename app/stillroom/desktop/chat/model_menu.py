"""The header's choice among the installed models."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QListView

from stillroom.desktop.backend import Backend
from stillroom.llm.shelf import ModelInfo


class ModelMenu(QComboBox):
    more_wanted = Signal()
    listed = Signal(object, object)
    """Every model, and the one in use or None."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(placeholderText="No chat model", minimumContentsLength=16)
        self._backend = backend
        self._current = -1
        self.setAccessibleName("Chat model")
        self.setView(QListView())
        self.activated.connect(self._choose)
        backend.models_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        models, user = self._backend.workspace.models, self._backend.user
        self._backend.tasks.run(lambda: (models.all(user), models.current(user)), lambda found: self._show(*found))

    def _show(self, models: list[ModelInfo], current: ModelInfo | None) -> None:
        self.clear()
        for model in models:
            if model.ready:
                self.addItem(model.name, model.id)
        self.addItem("More models…")
        self._current = self.findData(current.id) if current else -1
        self.setCurrentIndex(self._current)
        self.listed.emit(models, current)

    def _choose(self, index: int) -> None:
        backend = self._backend
        if id := self.itemData(index):
            backend.tasks.run(lambda: backend.workspace.models.use(backend.user, id))
        else:
            self.setCurrentIndex(self._current)
            self.more_wanted.emit()

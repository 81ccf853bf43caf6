"""Name and describe a source, in place."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, field, label, row, shortcut, show_text, styled
from stillroom.desktop.tasks import describe
from stillroom.desktop.theme import MARGIN
from stillroom.knowledge.records import Source


class SourceForm(QFrame):
    saved = Signal(str)
    """The source's id."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._source: Source | None = None
        self._title = label(role="heading")
        self.name = field("Name")
        self.description = field("What it holds (optional)")
        self._problem = label(role="error")
        buttons = row(button("Save", self._save, "primary"), button("Cancel", self.hide), None)
        layout = column(self._title, self.name, self.description, self._problem, buttons, margin=MARGIN)
        styled(self, "card").setLayout(layout)
        for entry in (self.name, self.description):
            entry.returnPressed.connect(self._save)
        shortcut(self, "Esc", self.hide, local=True)
        self.hide()

    def begin(self, source: Source | None) -> None:
        """Edit a source, or with None create one."""
        self._source = source
        self._title.setText("Edit source" if source else "New source")
        self.name.setText(source.name if source else "")
        self.description.setText(source.description if source else "")
        self._problem.hide()
        self.show()
        self.name.setFocus()

    def _save(self) -> None:
        sources, user = self._backend.workspace.sources, self._backend.user
        source, name, description = self._source, self.name.text(), self.description.text()

        def save() -> str:
            if source is None:
                return sources.create(user, name, description).id
            sources.edit(user, source.id, name, description)
            return source.id

        self._backend.tasks.run(save, self._done, lambda error: show_text(self._problem, describe(error)))

    def _done(self, id: str) -> None:
        self.hide()
        self.saved.emit(id)

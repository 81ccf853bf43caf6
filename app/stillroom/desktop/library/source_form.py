"""A source's name, description, chunking and search model, edited in place."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QSpinBox

from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, field, label, row, shortcut, show_text, styled
from stillroom.desktop.forms import Choice
from stillroom.desktop.library.embedder import EmbedderFields
from stillroom.desktop.theme import MARGIN
from stillroom.encoders.profile import EmbedderChoice
from stillroom.knowledge.records import CHUNK_SIZES, Chunking, Method, Source


class SourceForm(QFrame):
    saved = Signal(str)
    """The source's id."""
    embedder_chosen = Signal(str, EmbedderChoice)

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._source: Source | None = None
        self.offers_team = False
        self.in_team = QCheckBox("Keep it on the team's server")
        self.in_team.setAccessibleName(self.in_team.text())
        self._title = label(role="heading")
        self.name = field("Name")
        self.description = field("What it holds (optional)")
        self.method = Choice("Chunking", {method: method.capitalize() for method in Method})
        self.chunk_size = _characters("Chunk size", CHUNK_SIZES[0])
        self.overlap = _characters("Overlap", 0)
        self.embedder = EmbedderFields()
        self._problem = label(role="error")
        names = (label(name, wrap=False) for name in ("Chunking", "Size", "Overlap"))
        pairs = zip(names, (self.method, self.chunk_size, self.overlap), strict=True)
        chunking = row(*(part for pair in pairs for part in pair), None)
        self._hint = label("A change indexes the documents again. The old index serves until then.", "muted")
        buttons = row(button("Save", self._save, "primary"), button("Cancel", self.hide), None)
        parts = (self._title, self.name, self.description, self.in_team, chunking, self.embedder, self._hint)
        styled(self, "card").setLayout(column(*parts, self._problem, buttons, margin=MARGIN))
        self.method.activated.connect(lambda _: self._show_chunking(Chunking.usual(self.method.get())))
        for entry in (self.name, self.description):
            entry.returnPressed.connect(self._save)
        shortcut(self, "Esc", self.hide, local=True)
        self.hide()

    def begin(self, source: Source | None) -> None:
        """Edit a source, or with None create one."""
        self._source = source
        self._title.setText("Source settings" if source else "New source")
        self.name.setText(source.name if source else "")
        self.description.setText(source.description if source else "")
        self._show_chunking(source.chunking if source else Chunking())
        self.embedder.put(source.embedder if source else EmbedderChoice())
        self._hint.setVisible(source is not None)
        self.in_team.setChecked(False)
        self.in_team.setVisible(self.offers_team and source is None)
        if not (source and source.personal):
            self._backend.tasks.run(self._backend.workspace.model_server.offer, self.embedder.offer_remote)
        self._problem.hide()
        self.show()
        self.name.setFocus()

    def _show_chunking(self, chunking: Chunking) -> None:
        self.method.put(chunking.method)
        self.chunk_size.setValue(chunking.size)
        self.overlap.setValue(chunking.overlap)

    def _save(self) -> None:
        workspace, user = self._backend.workspace, self._backend.user
        source, name, description = self._source, self.name.text(), self.description.text()
        settings = self.method.get(), self.chunk_size.value(), self.overlap.value()
        in_team = self.in_team.isChecked()

        def save() -> str:
            chunking = Chunking(*settings)
            if source:
                workspace.sources.edit(user, source.id, name, description)
            id = (source or workspace.sources.create(user, name, description, in_team=in_team)).id
            workspace.indexing.set_chunking(user, id, chunking)
            return id

        self._backend.tasks.run(save, self._done, lambda error: show_text(self._problem, describe(error)))

    def _done(self, id: str) -> None:
        self.hide()
        self.saved.emit(id)
        if (choice := self.embedder.get()) != (self._source.embedder if self._source else EmbedderChoice()):
            self.embedder_chosen.emit(id, choice)


def _characters(name: str, least: int) -> QSpinBox:
    box = QSpinBox(suffix=" characters", minimum=least, maximum=CHUNK_SIZES[-1], singleStep=50)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setAccessibleName(name)
    return box

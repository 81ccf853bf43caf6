"""The reader at full width."""

from functools import partial

from PySide6.QtWidgets import QWidget

from stillroom.core.citation import Citation
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import Action, button, column, label, row
from stillroom.desktop.theme import MARGIN
from stillroom.desktop.viewer.viewer import Viewer


class ReaderPage(QWidget):
    def __init__(self, backend: Backend, close: Action) -> None:
        super().__init__()
        self._backend, self._id = backend, ""
        self.viewer, self._name = Viewer(backend, is_wide=True), label(role="heading", selectable=True)
        ask = button("Ask about it", lambda: backend.asking_wanted.emit([self._id], ""), icon_name="search")
        header = row(button("Close", close, icon_name="chevron-left"), self._name, ask)
        header.setStretch(1, 1)
        self.setLayout(column(header, self.viewer, margin=MARGIN))

    def open(self, wanted: Citation | str) -> None:
        """At a citation, or at the beginning of the document with this id."""
        if isinstance(wanted, Citation):
            self._id = wanted.passage.document_id
            self._name.setText(wanted.passage.document)
            self.viewer.open(wanted.passage, wanted.spans)
        else:
            self._id = wanted
            find = partial(self._backend.workspace.documents.find, self._backend.user, wanted)
            self._backend.tasks.run(find, lambda document: self._name.setText(document.name))
            self.viewer.open_document(wanted)

"""A document's title, authors and year: correct them, import them for a whole source, and export them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout, QWidget

from stillroom.core.bib_record import BibRecord
from stillroom.core.errors import InvalidInput
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, field, label, row
from stillroom.desktop.editing import Status
from stillroom.desktop.saving import export_file
from stillroom.desktop.theme import GAP
from stillroom.knowledge.bibliography.bibliography import FORMATS, authors_to_type, typed_authors
from stillroom.knowledge.records import Document

_IN_ROWS = (("Title",), ("Authors",), ("Year", "Venue"), ("DOI", "arXiv id"))


class Details(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend, self._id = backend, ""
        self.fields, self._status, form = (
            {name: field(name) for names in _IN_ROWS for name in names},
            Status(),
            QFormLayout(),
        )
        self.fields["Authors"].setPlaceholderText("Lee, Ann; Kim, Bo")
        self.fields["Year"].setMaximumWidth(80)
        for names in _IN_ROWS:
            form.addRow(label(", ".join(names), wrap=False), row(*(self.fields[name] for name in names)))
        for each in self.fields.values():
            each.returnPressed.connect(self._save)
        self.setAccessibleName("Details")
        self.setLayout(
            layout := column(form, last := row(button("Save the details", self._save), self._status, None), None, gap=4)
        )
        last.setStretch(1, 1)
        layout.setContentsMargins(0, GAP, 0, 0)

    def show_document(self, document: Document) -> None:
        def show(record: BibRecord) -> None:
            texts = record.title, authors_to_type(record.authors), str(record.year or ""), record.venue
            for entry, text in zip(self.fields.values(), (*texts, record.doi, record.arxiv), strict=True):
                if document.id == self._id and not entry.isModified():
                    entry.setText(text)
                    entry.setCursorPosition(0)

        if document.id != self._id:
            self._status.say(None)
            for entry in self.fields.values():
                entry.setText("")
        self._id, backend = document.id, self._backend
        backend.tasks.run(partial(backend.workspace.bibliography.record, backend.user, document.id), show, bool)

    def _save(self) -> None:
        (title, authors, year, *rest), id, backend = (
            [each.text().strip() for each in self.fields.values()],
            self._id,
            self._backend,
        )

        def save() -> None:
            if year and not (year.isdecimal() and len(year) == 4):
                raise InvalidInput("The year must have four digits, such as 2019.")
            record = BibRecord(title, typed_authors(authors), int(year) if year else None, *rest)
            backend.workspace.bibliography.correct(backend.user, id, record)

        backend.tasks.run(save, lambda _: self._status.say("Saved."), self._status.fail, slow=True)


def import_references(backend: Backend, source_id: str, parent: QWidget) -> None:
    name, _ = QFileDialog.getOpenFileName(parent, "Import references", "", "BibTeX or RIS (*.bib *.ris *.txt)")
    if name:
        take_over = partial(backend.workspace.bibliography.take_over, backend.user, source_id, Path(name))
        backend.tasks.run(take_over, lambda done: backend.notices.post("references", str(done)), slow=True)


def export_references(backend: Backend, documents: Sequence[Document], parent: QWidget) -> None:
    write = partial(backend.workspace.bibliography.export, backend.user, [each.id for each in documents])
    export_file(parent, backend, "References", FORMATS, write)

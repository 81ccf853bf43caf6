"""The chosen document: what is known of it, its tags, its text, and what can be done with it."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from stillroom.builtin.each_document import Proposal
from stillroom.core.citation import Passage
from stillroom.core.structure import Section
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, frame, icon_button, label, row, show_text, styled
from stillroom.desktop.library.details import Details, export_references
from stillroom.desktop.library.originals import open_original, save_original
from stillroom.desktop.library.status import status_text
from stillroom.desktop.library.tagging import Tagging
from stillroom.desktop.library.text_view import TextView
from stillroom.desktop.passwords import secret_field, taken
from stillroom.desktop.theme import GAP
from stillroom.knowledge.records import Document
from stillroom.state.comparing import earlier_first


class DocumentPane(QWidget):
    def __init__(self, backend: Backend, delete: Callable[[], None]) -> None:
        super().__init__()
        self._backend = backend
        self._chosen: list[Document] = []
        self._name = label(role="heading", selectable=True)
        self._facts = label(role="muted", selectable=True)
        self._problem = label(role="error", selectable=True)
        self.password = secret_field("Password", self._retry_documents)
        self._unlock = frame(row(self.password, button("Unlock", self._retry_documents, "primary"), None))
        self.preview, self.text = TextView("How it is indexed"), TextView("Extracted text")
        self.outline = TextView("Outline")
        self.tabs, self.details = styled(QTabWidget(), "compact"), Details(backend)
        for view in (self.text, self.outline, self.preview, self.details):
            self.tabs.addTab(view, view.accessibleName())
        self.tabs.currentChanged.connect(self._load)
        self._retry = button("Retry", self._retry_documents, icon_name="refresh-cw")
        self.tagging = Tagging(backend)
        self._compare = button(
            "Compare", lambda: backend.comparing_wanted.emit(earlier_first(self._chosen)), icon_name="columns-2"
        )
        self._for_one = [
            button("Read", lambda: backend.reading_wanted.emit(self._ids[0]), "primary"),
            icon_button("external-link", "Open the original", lambda: open_original(backend, self._chosen[0])),
            icon_button("download", "Save the original", lambda: save_original(backend, self._chosen[0], self)),
        ]
        self.changes = frame(row(self._retry, button("Delete…", delete, icon_name="trash-2")))
        ask = button("Ask", lambda: backend.asking_wanted.emit(self._ids, ""), icon_name="search")
        ask.setAccessibleName("Ask about the selection")
        review = button("Review", self._review, icon_name="table")
        review.setAccessibleName("Review the selection")
        self._cite = icon_button(
            "graduation-cap", "Export references", lambda: export_references(backend, self._chosen, self)
        )
        others = self._cite, *self._for_one[1:], self.changes
        actions = row(self._for_one[0], ask, review, self._compare, None, *others, gap=4)
        layout = column(self._name, self._facts, self._problem, self._unlock, actions, self.tagging, self.tabs, gap=4)
        layout.setContentsMargins(0, GAP, 0, 0)
        layout.setStretchFactor(self.tabs, 1)
        layout.addStretch()
        self.setLayout(layout)
        self.hide()

    @property
    def _ids(self) -> list[str]:
        return [document.id for document in self._chosen]

    def _review(self) -> None:
        self._backend.reviewing_wanted.emit(Proposal((), (self._chosen[0].source_id,), tuple(self._ids)))

    def show_documents(self, chosen: list[Document]) -> None:
        self.setVisible(bool(chosen))
        if chosen == self._chosen:
            return
        if [document.id for document in chosen] != [document.id for document in self._chosen]:
            self.password.clear()
            self.preview.show_text("")
            self.text.show_text("")
            self.outline.show_text("")
        self._chosen = chosen
        only = chosen[0] if len(chosen) == 1 else None
        self._name.setText(only.name if only else f"{counted(len(chosen), 'document')} selected")
        show_text(self._facts, _facts(only) if only else None)
        show_text(self._problem, status_text(only) if only and (only.error or only.warning) else None)
        self._unlock.setVisible(
            any(document.locked and document.status.settled and not document.rebuilding for document in chosen)
        )
        self._retry.setVisible(any(document.error or document.warning for document in chosen))
        for each in self._for_one:
            each.setVisible(bool(only))
        self._cite.setVisible(any(document.record for document in chosen))
        self._compare.setVisible(len(chosen) <= 2)
        self.tabs.setVisible(bool(only and only.chunks))
        self._load()

    def _load(self) -> None:
        if len(chosen := self._chosen) != 1 or not chosen[0].chunks:
            return
        if self.tabs.currentWidget() is self.details:
            self.details.show_document(chosen[0])
            return
        documents, user, id = self._backend.workspace.documents, self._backend.user, chosen[0].id
        view = next(each for each in (self.preview, self.text, self.outline) if each is self.tabs.currentWidget())

        def load() -> str:
            if view is self.outline:
                return _outline(self._backend.workspace.contents.outline(user, id))
            return documents.text(user, id) if view is self.text else _chunks(documents.preview(user, id))

        # It may have been replaced or deleted meanwhile, and then it is about to leave the table too.
        self._backend.tasks.run(load, lambda text: view.show_text(text) if chosen == self._chosen else None, bool)

    def _retry_documents(self) -> None:
        backend, chosen, password = self._backend, self._chosen, taken(self.password)

        def retry() -> None:
            for document in chosen:
                backend.workspace.documents.retry(backend.user, document.id, password if document.locked else None)

        backend.tasks.run(retry, slow=True)


def _facts(document: Document) -> str:
    about = (document.title, document.author, document.shown_date, document.pages and counted(document.pages, "page"))
    return "\n".join(filter(None, ("  ·  ".join(fact for fact in (document.kind, *about) if fact), document.path)))


def _outline(sections: list[Section]) -> str:
    lines = ("      " * (section.level - 1) + section.name for section in sections)
    return "\n".join(lines) or "No headings or numbered clauses were found."


def _chunks(passages: list[Passage]) -> str:
    def title(number: int, passage: Passage) -> str:
        facts = (f"Chunk {number}", passage.page and f"page {passage.page_name}", f"{len(passage.text):,} characters")
        return "  ·  ".join(fact for fact in facts if fact)

    return "\n\n".join(f"── {title(n, passage)} ──\n{passage.text}" for n, passage in enumerate(passages, 1))

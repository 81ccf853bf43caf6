"""The form for a new review: its name, its documents, and the columns that it begins with."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from stillroom.builtin.each_document import Proposal
from stillroom.core.faults import describe
from stillroom.core.naming import DocumentName
from stillroom.core.text import counted, fold, shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, field, icon_button, label, row, shortcut, show_text, styled
from stillroom.desktop.forms import Choice
from stillroom.desktop.reviews.column_form import TRY
from stillroom.knowledge.records import Source
from stillroom.reviews.records import Review
from stillroom.reviews.templates import Template

_NO_COLUMNS = Template("No columns yet", ())


class NewReview(QFrame):
    created = Signal(Review)

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._proposal = Proposal()
        self._taken: set[str] = set()
        self._name, self._problem, self._columns = field("Name"), label(role="error"), label(role="muted")
        self._documents, self._template = Choice("Documents", {}), Choice("Columns", {})
        self._forget = icon_button("trash-2", "Delete this template", self._delete_template)
        choices = row(
            label("Documents", wrap=False), self._documents, label("Columns", wrap=False), self._template, self._forget
        )
        for each in (self._documents, self._template):
            each.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choices.setStretchFactor(each, 1)
        starting = (button("Fill all", self._create, "primary"), button(TRY, lambda: self._create(on_trial=True)))
        actions = row(*starting, button("Cancel", self.hide), None)
        styled(self, "card").setLayout(
            card_layout("New review", self._name, choices, self._columns, self._problem, actions)
        )
        self._template.edited.connect(self._show_columns)
        self._name.returnPressed.connect(self._create)
        shortcut(self, "Esc", self.hide, local=True)
        self.hide()

    def begin(self, proposal: Proposal) -> None:
        workspace, user = self._backend.workspace, self._backend.user
        self._proposal = proposal
        self._backend.tasks.run(
            lambda: (
                workspace.sources.all(user),
                workspace.review_templates.all(user),
                workspace.reviews.all(user),
                workspace.tags.all(user),
            ),
            lambda found: self._show(*found),
        )

    def _show(
        self,
        sources: list[Source],
        templates: list[Template],
        reviews: list[Review],
        tags: dict[str, list[DocumentName]],
    ) -> None:
        if not sources:
            self._backend.notices.error("Add some documents to the library first.")
            return
        proposal, self._taken = self._proposal, {fold(each.name) for each in reviews}
        scopes = {Proposal(source_ids=(each.id,)): each.label(self._backend.user) for each in sources}
        for tag, documents in tags.items():
            source_ids = tuple(dict.fromkeys(each.source_id for each in documents))
            scopes[Proposal((), source_ids, tuple(each.id for each in documents))] = f"Tagged {tag}"
        if (own := replace(proposal, columns=())).source_ids and own not in scopes:
            names = shorten(", ".join(each.name for each in sources if each.id in own.source_ids), 60)
            scopes[own] = f"{counted(len(own.document_ids), 'document')} of {names}" if own.document_ids else names
        proposed = [Template("As proposed", proposal.columns)] if proposal.columns else []
        offered = [*proposed, *templates, _NO_COLUMNS]
        self._documents.offer(scopes)
        self._documents.put(own if own in scopes else next(iter(scopes)))
        self._template.offer({each: each.name for each in offered})
        self._template.put(offered[0])
        self._name.clear()
        self._problem.hide()
        self._show_columns()
        self.show()
        self._name.setFocus()

    def _show_columns(self) -> None:
        template: Template = self._template.get()
        show_text(self._columns, "\n".join(each.question for each in template.columns[:15]))
        self._forget.setVisible(template.is_own)

    def _create(self, *, on_trial: bool = False) -> None:
        backend, scope, columns = self._backend, self._documents.get(), self._template.get().columns
        name = self._name.text().strip() or self._free_name()
        create = partial(
            backend.workspace.reviews.create, backend.user, name, scope.source_ids, columns, scope.document_ids
        )

        def done(review: Review) -> None:
            self.hide()
            self.created.emit(review)

        backend.tasks.run(partial(create, on_trial=on_trial), done, lambda e: show_text(self._problem, describe(e)))

    def _free_name(self) -> str:
        name = self._documents.currentText()
        names = (f"{name} {number}" if number > 1 else name for number in range(1, len(self._taken) + 2))
        return next(each for each in names if fold(each) not in self._taken)

    def _delete_template(self) -> None:
        backend, name = self._backend, self._template.get().name
        delete = partial(backend.workspace.review_templates.delete, backend.user, name)
        backend.notices.confirm(
            f"Delete the template “{name}”? Its reviews stay.",
            "Delete",
            lambda: backend.tasks.run(delete, lambda _: self.begin(self._proposal)),
        )

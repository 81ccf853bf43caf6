"""How searches rank, and how much they return."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QFrame

from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, frame, label, row, show_text, styled
from stillroom.desktop.passwords import secret_field, taken
from stillroom.desktop.settings.declared import form_for
from stillroom.desktop.theme import MARGIN
from stillroom.knowledge.search.options import Reranker
from stillroom.state.settings import SETTINGS, Group, change, values

_ABOUT_COHERE = "The question and up to 40 passages go to Cohere, once you approve. Your personal vault never does."


class SearchCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        names = [each.name for each in SETTINGS if each.group is Group.SEARCH and each.name != "cohere_key"]
        self.usual, self.advanced = form_for(self._change, names[0]), form_for(self._change, *names[1:])
        self.key = secret_field("Cohere API key", self._save_key)
        entry = row(self.key, button("Save key", self._save_key))
        self._cohere = frame(column(label(_ABOUT_COHERE, "muted"), entry))
        self._status = label(role="muted")
        more = frame(column(self.advanced, self._cohere))
        more.hide()
        toggle = button("Advanced search settings", lambda: more.setVisible(more.isHidden()), "cited")
        parts = (label("Search", "heading"), self.usual, row(toggle, None), more, self._status)
        styled(self, "card").setLayout(column(*parts, margin=MARGIN))
        self._save(lambda: None)

    def _change(self, name: str, value: Any) -> None:
        workspace, user = self._backend.workspace, self._backend.user

        def save() -> None:
            change(workspace, user, name, value)
            if name == "preset":  # Or a top k would go on taking its place.
                change(workspace, user, "top_k", 0)

        show_text(self._status, "Indexing the words again…" if name == "stemming" else None)
        self._save(save, slow=name == "stemming")

    def _save_key(self) -> None:
        backend, key = self._backend, taken(self.key).strip()
        self._save(lambda: change(backend.workspace, backend.user, "cohere_key", key), slow=True)

    def _save(self, work: Callable[[], object], *, slow: bool = False) -> None:
        workspace, user = self._backend.workspace, self._backend.user

        def save() -> tuple[dict[str, Any], str | None]:
            problem = None
            try:
                work()
            except Exception as error:
                problem = describe(error)
            return values(workspace, user), problem

        self._backend.tasks.run(save, lambda saved: self._show(*saved), slow=slow)

    def _show(self, values: dict[str, Any], problem: str | None) -> None:
        self.usual.show_values(values)
        self.advanced.show_values(values)
        self._cohere.setVisible(values["reranker"] is Reranker.COHERE)
        self.key.setPlaceholderText(
            "A key is saved. Save an empty one to remove it" if values["cohere_key"] else "API key"
        )
        show_text(self._status, problem)

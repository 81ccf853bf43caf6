"""How searches rank, and how much they return."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from PySide6.QtWidgets import QFrame

from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, frame, label, row, show_text, styled
from stillroom.desktop.forms import Choice, Form, Number, Switch
from stillroom.desktop.passwords import secret_field, taken
from stillroom.desktop.theme import MARGIN
from stillroom.evidence.reranking import COHERE_KEY
from stillroom.knowledge.search.options import PRESETS, Expansion, Fusion, Mode, Reranker

MODES = {Mode.HYBRID: "Hybrid", Mode.VECTOR: "Vector", Mode.FULLTEXT: "Full text"}
_RERANKERS = {
    Reranker.NONE: "None",
    Reranker.CROSS_ENCODER: "A small local model (English)",
    Reranker.CHAT_MODEL: "The chat model (very slow)",
    Reranker.COHERE: "Cohere, over the network",
}
_EXPANSIONS = {Expansion.OFF: "Never", Expansion.WHEN_WEAK: "When the results are weak", Expansion.ALWAYS: "Always"}
_ABOUT_COHERE = "The question and up to 40 passages go to Cohere, once you approve. Your personal vault never does."


class SearchCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        presets = {preset: f"{preset.capitalize()}: up to {count} passages" for preset, (count, _) in PRESETS.items()}
        self.usual = Form(self._change, preset=Choice("Results", presets))
        self.advanced = Form(
            self._change,
            top_k=Number("Top k, however weak the passages", 0, 50, 1, zero="As the preset has it"),
            min_score=Number("Minimum score", 0, 1, 0.05),
            mode=Choice("Mode", MODES),
            fusion=Choice("Fusion", {Fusion.WEIGHTED: "Weighted scores", Fusion.RRF: "Reciprocal ranks"}),
            vector_weight=Number("Weight of meaning", 0, 1, 0.05),
            keyword_weight=Number("Weight of keywords", 0, 1, 0.05),
            expansion=Choice("Have the model try other wordings", _EXPANSIONS),
            reranker=Choice("Reranker", _RERANKERS),
            stemming=Switch("Stemming", "Match other forms of an English word: “renew” finds “renewal”"),
        )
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
        if name == "stemming":
            show_text(self._status, "Indexing the words again…")
            self._save(lambda: workspace.indexing.set_stemming(user, value), slow=True)
        else:
            values = {name: value} | ({"top_k": 0} if name == "preset" else {})
            self._save(lambda: workspace.finder.change_options(user, **values))

    def _save_key(self) -> None:
        backend, key = self._backend, taken(self.key).strip()
        self._save(lambda: backend.workspace.account.set_secret(backend.user, COHERE_KEY, key), slow=True)

    def _save(self, change: Callable[[], object], *, slow: bool = False) -> None:
        workspace, user = self._backend.workspace, self._backend.user

        def save() -> tuple[dict[str, Any], str | None]:
            problem = None
            try:
                change()
            except Exception as error:
                problem = describe(error)
            has_key = workspace.preferences(user).secrets.has(COHERE_KEY)
            more = {"stemming": workspace.indexing.stemming(user), "has_key": has_key}
            return asdict(workspace.finder.options(user)) | more, problem

        self._backend.tasks.run(save, lambda saved: self._show(*saved), slow=slow)

    def _show(self, values: dict[str, Any], problem: str | None) -> None:
        self.usual.show_values(values)
        self.advanced.show_values(values)
        self._cohere.setVisible(values["reranker"] is Reranker.COHERE)
        self.key.setPlaceholderText(
            "A key is saved. Save an empty one to remove it" if values["has_key"] else "API key"
        )
        show_text(self._status, problem)

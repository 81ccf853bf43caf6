"""Choose the model that makes a source's vectors."""

import threading
from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from stillroom.core.progress import Progress
from stillroom.core.remote import REMOTE
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, field, frame, label, row, show_text
from stillroom.desktop.forms import Choice
from stillroom.encoders.profile import DEFAULT_MODEL, MULTILINGUAL_MODEL, Distance, EmbedderChoice
from stillroom.knowledge.records import Source
from stillroom.network.model_server import Offer

_MODELS = {DEFAULT_MODEL: "English", MULTILINGUAL_MODEL: "Multilingual", "": "A sentence-transformers model"}
_DISTANCES = {
    None: "Its own distance",
    Distance.COSINE: "Cosine",
    Distance.L2: "L2",
    Distance.INNER_PRODUCT: "Inner product",
}
_SUGGESTION = "Much of this source is not in English. The multilingual search model finds it by meaning too."


class EmbedderFields(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.model, self.distance = Choice("Search model", _MODELS), Choice("Distance", _DISTANCES)
        self.other = field("Its name on the hub, or its folder")
        self.prefixes = field("Query prefix"), field("Passage prefix")
        self._details = frame(column(self.other, row(*self.prefixes, self.distance)))
        self.setLayout(column(row(label("Search model", wrap=False), self.model, None), self._details))
        self.model.edited.connect(lambda _: self._show_details())
        self._shown = EmbedderChoice()

    def put(self, choice: EmbedderChoice) -> None:
        self._shown = choice
        self.offer_remote(None)
        is_listed = choice.model in _MODELS or choice.is_remote
        self.model.put(choice.model if is_listed else "")
        self.other.setText("" if is_listed else choice.model)
        for entry, prefix in zip(self.prefixes, (choice.query_prefix, choice.passage_prefix), strict=True):
            entry.setText(prefix)
        self.distance.put(choice.distance)
        self._show_details()

    def offer_remote(self, offer: Offer | None) -> None:
        ids = [
            *[self._shown.model] * self._shown.is_remote,
            *(REMOTE + name for name in (offer.models if offer else ())),
        ]
        self.model.offer(_MODELS | {id: f"{id.removeprefix(REMOTE)} (remote)" for id in ids})

    def get(self) -> EmbedderChoice:
        model, (query, passage) = self.model.get(), (entry.text() for entry in self.prefixes)
        if model.startswith(REMOTE):
            return EmbedderChoice(model, query, passage)
        if model:
            return self._shown if model == self._shown.model else EmbedderChoice(model)
        return EmbedderChoice(self.other.text().strip(), query, passage, self.distance.get())

    def _show_details(self) -> None:
        is_remote = (model := self.model.get()).startswith(REMOTE)
        self._details.setVisible(is_remote or not model)
        for part in (self.other, self.distance):
            part.setVisible(not is_remote)


class EmbedderLine(QWidget):
    """Suggests the multilingual model where it would help, and shows a change of model while it is under way."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._source: Source | None = None
        self._stop: threading.Event | None = None
        self._text = label(role="muted")
        self._accept = button("Use the multilingual model", self._use_multilingual)
        self._cancel = button("Cancel the change", lambda: self._stop.set() if self._stop else None)
        self.setLayout(line := row(self._text, self._accept, self._cancel))
        line.setStretch(0, 1)
        self.hide()

    def suggest_for(self, source: Source | None) -> None:
        self._source = source
        if not self._stop:
            self._show(_SUGGESTION if source else None)

    def change(self, source_id: str, choice: EmbedderChoice) -> None:
        workspace, user = self._backend.workspace, self._backend.user

        def work(stop: threading.Event) -> Iterator[Progress]:
            yield from workspace.embedders[choice].install(stop)
            yield Progress("Loading the search model")
            workspace.indexing.set_embedder(user, source_id, choice, stop)

        def advance(progress: Progress) -> None:
            self._show(progress.activity + (f": {progress.done / progress.total:.0%}" if progress.total else "…"))

        self._stop = self._backend.tasks.stream(work, advance, self._finish)
        self._show("Changing the search model…")

    def _use_multilingual(self) -> None:
        if self._source:
            self.change(self._source.id, EmbedderChoice(MULTILINGUAL_MODEL))

    def _finish(self) -> None:
        self._stop = None
        self.hide()

    def _show(self, text: str | None) -> None:
        show_text(self._text, text)
        self._accept.setVisible(not self._stop)
        self._cancel.setVisible(bool(self._stop))
        self.setVisible(bool(text))

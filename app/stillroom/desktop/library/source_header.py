"""The top of the library: a source's name, what it holds, and what can be done with the whole of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import column, frame, icon_button, label, row, show_text
from stillroom.desktop.library.embedder import EmbedderLine
from stillroom.desktop.library.watching import WatchLine
from stillroom.knowledge.records import Counts, Source
from stillroom.knowledge.watching.records import Watch


@dataclass(frozen=True)
class Overview:
    source: Source
    counts: Counts
    kinds: dict[str, int]
    watch: Watch | None
    left_out: dict[str, str] = field(default_factory=dict)
    not_english: bool = False


class SourceHeader(QWidget):
    def __init__(self, backend: Backend, edit: Callable[[], None]) -> None:
        super().__init__()
        self._backend = backend
        self._shown: Overview | None = None
        self._name = label(role="title")
        self._summary = label(role="muted")
        self._contents = label(role="muted")
        self._watch = WatchLine(backend)
        self.embedder = EmbedderLine(backend)
        self._tools = frame(
            row(
                icon_button("settings", "Source settings", edit),
                icon_button("refresh-cw", "Rebuild index", self._rebuild),
                icon_button("trash-2", "Delete source", self._delete),
            )
        )
        title = row(self._name, self._tools)
        title.setStretch(0, 1)
        self.setLayout(column(title, self._summary, self._contents, self._watch, self.embedder, gap=2))
        self.show_overview(None)

    def show_overview(self, overview: Overview | None) -> None:
        self._shown = overview
        self._name.setText(overview.source.name if overview else "Library")
        self._tools.setVisible(bool(overview))
        show_text(self._summary, _summary(overview) if overview else None)
        show_text(self._contents, _contents(overview) if overview else None)
        self.embedder.suggest_for(overview.source if overview and overview.not_english else None)
        self._watch.show_watch(overview.watch if overview else None, overview.left_out if overview else {})

    def _rebuild(self) -> None:
        backend = self._backend
        if shown := self._shown:
            backend.tasks.run(lambda: backend.workspace.indexing.rebuild(backend.user, shown.source.id), slow=True)

    def _delete(self) -> None:
        backend = self._backend
        if shown := self._shown:
            what = f"“{shown.source.name}” and its {counted(shown.counts.total, 'document')}"
            confirm_deletion(backend, what, lambda: backend.workspace.sources.delete(backend.user, shown.source.id))


def confirm_deletion(backend: Backend, what: str, delete: Callable[[], None]) -> None:
    text = f"Delete {what} from your library? Your own files stay where they are."
    backend.notices.confirm(text, "Delete", lambda: backend.tasks.run(delete, slow=True))


def _summary(overview: Overview) -> str:
    counts = overview.counts
    facts = (
        overview.source.description,
        f"{counts.ready:,} of {counted(counts.total, 'document')} ready",
        counts.indexing and f"{counts.indexing:,} being indexed",
        counts.failed and f"{counts.failed:,} could not be read",
    )
    return "  ·  ".join(fact for fact in facts if fact)


def _contents(overview: Overview) -> str:
    chunking = overview.source.chunking
    kinds = ", ".join(f"{kind} {count:,}" for kind, count in overview.kinds.items())
    cut = f"{chunking.method.capitalize()} chunks of {chunking.size:,} characters, overlap {chunking.overlap:,}"
    return "  ·  ".join(filter(None, (kinds, cut, f"Search model: {overview.source.embedder.model}")))

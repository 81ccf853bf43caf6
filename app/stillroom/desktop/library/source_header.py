"""The top of the library: a source's name, what it holds, and what can be done with the whole of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from stillroom.access.rules import Level
from stillroom.core.principal import Principal
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import column, icon_button, label, row, show_text
from stillroom.desktop.library.details import import_references
from stillroom.desktop.library.embedder import EmbedderLine
from stillroom.desktop.library.originals import export_originals
from stillroom.desktop.library.publishing import offer_to_publish
from stillroom.desktop.library.watching import WatchLine
from stillroom.desktop.privacy.quotes import confirm_deletion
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
    may_delete: bool = False
    may_publish: bool = False
    held_up: str | None = None
    """Why this computer is not indexing it."""


class SourceHeader(QWidget):
    def __init__(self, backend: Backend, edit: Callable[[], None], share: Callable[[], None]) -> None:
        super().__init__()
        self._backend = backend
        self._shown: Overview | None = None
        self._name = label(role="title")
        self._summary = label(role="muted")
        self._contents = label(role="muted")
        self._held_up = label(role="error")
        self._watch = WatchLine(backend)
        self.embedder = EmbedderLine(backend)
        self._tools = {
            "share": icon_button("users", "Share", share),
            "publish": icon_button("cloud-upload", "Publish to the team", self._publish),
            "export": icon_button("download", "Export the original files", self._export),
            "references": icon_button("graduation-cap", "Import references", self._import_references),
            "edit": icon_button("settings", "Source settings", edit),
            "rebuild": icon_button("refresh-cw", "Rebuild index", self._rebuild),
            "delete": icon_button("trash-2", "Delete source", self._delete),
        }
        title = row(self._name, *self._tools.values())
        title.setStretch(0, 1)
        self.setLayout(column(title, self._summary, self._contents, self._held_up, self._watch, self.embedder, gap=2))
        self.show_overview(None)

    def show_overview(self, overview: Overview | None) -> None:
        self._shown = overview
        self._name.setText(overview.source.name if overview else "Library")
        for name, tool in self._tools.items():
            tool.setVisible(overview is not None and _may(overview)[name])
        show_text(self._summary, _summary(overview, self._backend.user) if overview else None)
        show_text(self._held_up, overview.held_up if overview else None)
        show_text(self._contents, _contents(overview) if overview else None)
        self.embedder.suggest_for(
            overview.source if overview and overview.not_english and _may(overview)["edit"] else None
        )
        self._watch.show_watch(overview.watch if overview else None, overview.left_out if overview else {})

    def _publish(self) -> None:
        if shown := self._shown:
            offer_to_publish(self._backend, shown.source)

    def _export(self) -> None:
        if shown := self._shown:
            export_originals(self._backend, shown.source, self)

    def _import_references(self) -> None:
        if shown := self._shown:
            import_references(self._backend, shown.source.id, self)

    def _rebuild(self) -> None:
        backend = self._backend
        if shown := self._shown:
            backend.tasks.run(lambda: backend.workspace.indexing.rebuild(backend.user, shown.source.id), slow=True)

    def _delete(self) -> None:
        backend = self._backend
        if shown := self._shown:
            what = f"“{shown.source.name}” and its {counted(shown.counts.total, 'document')}"
            confirm_deletion(backend, what, lambda: backend.workspace.sources.delete(backend.user, shown.source.id))


def _may(overview: Overview) -> dict[str, bool]:
    """Only for what to offer. The workspace decides."""
    source, manages = overview.source, overview.source.level is Level.MANAGE
    changes = {"edit": manages, "rebuild": source.level.allows(Level.WRITE), "delete": overview.may_delete}
    giving = manages and not source.personal
    return {
        "share": giving,
        "publish": giving and overview.may_publish,
        "export": True,
        "references": changes["rebuild"],
        **changes,
    }


def _summary(overview: Overview, viewer: Principal) -> str:
    counts = overview.counts
    facts = (
        overview.source.description,
        overview.source.in_team and "On the team's server",
        not overview.source.is_of(viewer) and f"Created by {overview.source.creator}",
        overview.source.level is Level.READ and "You can only read it",
        f"{counts.ready:,} of {counted(counts.total, 'document')} ready",
        counts.indexing and f"{counts.indexing:,} being indexed",
        counts.failed and f"{counts.failed:,} could not be read",
    )
    return "  ·  ".join(fact for fact in facts if fact)


def _contents(overview: Overview) -> str:
    return ", ".join(f"{kind} {count:,}" for kind, count in overview.kinds.items())

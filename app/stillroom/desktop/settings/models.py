"""The list of chat models, to download or to choose."""

from PySide6.QtWidgets import QFrame, QWidget

from stillroom.core.text import size_in_words
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, clear, column, frame, icon_button, label, row, rule, styled
from stillroom.desktop.downloads import Downloads, DownloadStatus
from stillroom.desktop.settings.model_options import ModelOptionsForm
from stillroom.desktop.theme import MARGIN
from stillroom.llm.shelf import ModelInfo


def model_facts(model: ModelInfo) -> str:
    if model.host:
        return f"Runs in a server on {model.place}, which gets your questions and the passages found"
    fit = "Fits this computer's memory" if model.suits_memory else "Best with more memory"
    fit = "Recommended for this computer" if model.recommended else fit
    badges = ", ".join(map(str.capitalize, model.badges))
    facts = "  ·  ".join(filter(None, (badges, size_in_words(model.size), model.licence, fit)))
    return f"{facts}\nExpect {model.wait}" if model.wait else facts


class ModelsCard(QFrame):
    def __init__(self, backend: Backend, downloads: Downloads) -> None:
        super().__init__()
        self._backend = backend
        self._downloads = downloads
        self._rows = column(gap=6)
        self._listing = frame(self._rows)
        own = button("Use my own GGUF…", lambda: downloads.choose_own_file(self))
        about = label("Larger models answer better, and more slowly. Downloads come from huggingface.co.", "muted")
        heading = row(column(label("Chat model", "heading"), about, gap=2), own)
        heading.setStretch(0, 1)
        self._get_checker = button("Get it", lambda: downloads.get_checker(multilingual=True))
        self._get_checker.setAccessibleName("Get the multilingual checker")
        what = label("Reads answers against documents in other languages than English. 574 MB.", "muted")
        checker = row(column(label("Multilingual claim checker"), what, gap=0), self._get_checker)
        checker.setStretch(0, 1)
        parts = (heading, DownloadStatus(downloads), self._listing, rule(), checker, rule(), ModelOptionsForm(backend))
        styled(self, "card").setLayout(column(*parts, margin=MARGIN))
        backend.models_changed.connect(self._reload)
        downloads.changed.connect(self._follow_download)
        self._follow_download()
        self._reload()
        backend.measure_speed()

    def _follow_download(self) -> None:
        self._listing.setEnabled(not self._downloads.progress)
        is_there = self._backend.workspace.checker.multilingual.installed
        self._get_checker.setText("Installed" if is_there else "Get it")
        self._get_checker.setEnabled(not (is_there or self._downloads.progress))

    def _reload(self) -> None:
        models, user = self._backend.workspace.models, self._backend.user
        self._backend.tasks.run(lambda: (models.all(user), models.current(user)), lambda found: self._show(*found))

    def _show(self, models: list[ModelInfo], current: ModelInfo | None) -> None:
        clear(self._rows)
        for model in models:
            self._rows.addWidget(rule())
            self._rows.addWidget(self._row(model, in_use=model == current))

    def _row(self, model: ModelInfo, *, in_use: bool) -> QWidget:
        verb = "In use" if in_use else "Use" if model.ready else "Download"
        action = button(verb, lambda: self._downloads.get(model))
        action.setAccessibleName(f"{verb} {model.name}")
        action.setEnabled(not in_use)
        action.setMinimumWidth(100)
        delete = [icon_button("trash-2", f"Delete {model.name}", lambda: self._delete(model))] if model.path else []
        layout = row(column(label(model.name), label(model_facts(model), "muted"), gap=0), *delete, action)
        layout.setStretch(0, 1)
        return frame(layout)

    def _delete(self, model: ModelInfo) -> None:
        backend = self._backend
        backend.notices.confirm(
            f"Delete {model.name}? A download can be made again. A file of your own stays where it is.",
            "Delete",
            lambda: backend.tasks.run(lambda: backend.workspace.models.delete(backend.user, model.id), slow=True),
        )

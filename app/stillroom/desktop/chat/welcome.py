"""What an empty chat shows: the first-run steps that remain, and then an invitation to ask."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card, centred, column, frame, label, row, scrolling
from stillroom.desktop.downloads import Downloads, DownloadStatus
from stillroom.desktop.icons import icon
from stillroom.desktop.settings.models import model_facts
from stillroom.desktop.settings.recovery import RecoveryCard
from stillroom.desktop.theme import MARGIN
from stillroom.knowledge import sample
from stillroom.knowledge.records import Counts
from stillroom.llm.shelf import ModelInfo

_RECOVERY_OFFERED = "recovery_offered"


class Welcome(QWidget):
    files_wanted = Signal()
    models_wanted = Signal()
    sample_wanted = Signal()
    question_chosen = Signal(str)

    def __init__(self, backend: Backend, downloads: Downloads) -> None:
        super().__init__()
        self._backend = backend
        self._downloads = downloads
        self._recommended: ModelInfo | None = None
        self._has_measured = False
        self._subtitle = label(role="muted")
        self._model_facts = label(role="muted")
        self._download = button("Download", self._download_recommended, "primary")
        self._model_choices = frame(
            row(
                self._download,
                button("Other models", self.models_wanted.emit),
                button("Use my own GGUF…", lambda: downloads.choose_own_file(self)),
                None,
            )
        )
        self._model_step = card("Choose a model", self._model_facts, self._model_choices, DownloadStatus(downloads))
        self._files_step = card(
            "Add your documents",
            label(
                "Drop files or folders here: PDFs, scans, Office files, mail. There is no need to wait for the model.",
                "muted",
            ),
            frame(
                row(
                    button("Add files…", self.files_wanted.emit),
                    button("Try the sample library", self.sample_wanted.emit),
                    None,
                )
            ),
        )
        questions = (button(each, partial(self.question_chosen.emit, each), "cited") for each in sample.QUESTIONS)
        self._suggestions = card("Ask the sample library", column(*questions, gap=0))
        self._get_checker = frame(row(button("Get the claim checker", downloads.get_checker), None))
        about_checker = label(
            "It reads each sentence of an answer against its source, on this computer. A second model comes with it, "
            "which makes answers quicker. 460 MB in all.",
            "muted",
        )
        self._checker_step = card("Have answers checked", about_checker, self._get_checker, DownloadStatus(downloads))
        self._has_model = False
        self._recovery = RecoveryCard(backend, dismiss=self._dismiss_recovery)

        logo, title = QLabel(), label("Ask your documents", "title")
        logo.setPixmap(icon("stillroom").pixmap(40))
        for part in (logo, title, self._subtitle):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        steps = (self._model_step, self._checker_step, self._files_step, self._suggestions, self._recovery)
        content = column(None, column(logo, title, self._subtitle, gap=4), *steps, None, gap=MARGIN - 4)
        self.setLayout(column(scrolling(centred(frame(content)))))
        for step in steps:
            step.hide()
        downloads.changed.connect(self._follow_download)
        backend.tasks.run(self._needs_recovery_key, self._recovery.setVisible)

    def show_models(self, models: list[ModelInfo], current: ModelInfo | None) -> None:
        self._recommended = next(model for model in models if model.recommended)
        self._model_facts.setText(f"{self._recommended.name}  ·  {model_facts(self._recommended)}")
        if current is None and not self._has_measured:
            self._has_measured = True
            self._backend.measure_speed()
        self._model_step.setVisible(current is None)
        self._has_model = current is not None
        self._follow_download()

    def show_counts(self, counts: Counts, ticked: int) -> None:
        """`ticked` is how many of the documents that are ready the chat would use."""
        self._files_step.setVisible(not counts.total)
        whole = f"your {counted(counts.ready, 'document')}"
        which = whole if ticked == counts.ready else f"{ticked:,} of {whole}"
        self._subtitle.setText(
            f"Type a question below. Answers come from {which}, with citations."
            if counts.ready
            else "Every answer cites its source, and is checked against it."
        )

    def show_sources(self, names: list[str]) -> None:
        """Those that are ready."""
        self._suggestions.setVisible(names == [sample.SOURCE])

    def _download_recommended(self) -> None:
        if self._recommended:
            self._downloads.get(self._recommended)

    def _follow_download(self) -> None:
        self._model_choices.setVisible(not self._downloads.progress)
        self._download.setVisible(not self._downloads.offer)
        self._get_checker.setVisible(not self._downloads.progress)
        self._checker_step.setVisible(self._has_model and not self._backend.workspace.answer_models.installed)

    def _needs_recovery_key(self) -> bool:
        workspace, user = self._backend.workspace, self._backend.user
        return not (
            workspace.account.key_status(user).has_recovery_key or workspace.preferences(user).get(_RECOVERY_OFFERED)
        )

    def _dismiss_recovery(self) -> None:
        self._recovery.hide()
        self._backend.remember(_RECOVERY_OFFERED, True)

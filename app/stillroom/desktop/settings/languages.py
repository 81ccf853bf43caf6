"""The languages that OCR reads."""

import threading
from functools import partial

from PySide6.QtWidgets import QFrame

from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, clear, column, frame, label, row, show_text, styled
from stillroom.desktop.theme import MARGIN
from stillroom.extract.ocr.languages import BUILT_IN, Language


class LanguagesCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._rows = column(gap=4)
        self._problem = label(role="error")
        self._problem.hide()
        about = label(f"Scans are read in {BUILT_IN}. Each further language is a download of a few megabytes.", "muted")
        parts = (label("Languages of scans", "heading"), about, self._rows, self._problem)
        styled(self, "card").setLayout(column(*parts, margin=MARGIN))
        self._reload()

    def _reload(self, busy: Language | None = None) -> None:
        self._backend.tasks.run(self._backend.workspace.languages.offered, lambda offered: self._show(offered, busy))

    def _show(self, offered: dict[Language, bool], busy: Language | None) -> None:
        clear(self._rows)
        for language, installed in offered.items():
            verb = "Installing…" if language == busy else "Remove" if installed else "Install"
            action = button(verb, partial(self._change, language, install=not installed))
            action.setAccessibleName(f"{verb} {language.name}")
            action.setEnabled(busy is None)
            self._rows.addWidget(frame(row(label(language.name), None, action)))

    def _change(self, language: Language, *, install: bool) -> None:
        languages = self._backend.workspace.languages
        self._problem.hide()
        self._reload(language if install else None)

        def work(stop: threading.Event) -> list[Language]:
            if install:
                return [languages.install(language.code, stop)]
            languages.remove(language.code)
            return []

        self._backend.tasks.stream(work, bool, self._reload, lambda error: show_text(self._problem, describe(error)))

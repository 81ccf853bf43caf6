"""Settings: the chat model, search, OCR, web tools, and how the library is protected."""

from PySide6.QtWidgets import QWidget

from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import centred, column, frame, label, scrolling
from stillroom.desktop.downloads import Downloads
from stillroom.desktop.notices import Notice
from stillroom.desktop.settings.languages import LanguagesCard
from stillroom.desktop.settings.models import ModelsCard
from stillroom.desktop.settings.recovery import RecoveryCard
from stillroom.desktop.settings.search import SearchCard
from stillroom.desktop.settings.web import WebCard
from stillroom.desktop.theme import MARGIN
from stillroom.storage.keys import KeyStatus


class SettingsPage(QWidget):
    def __init__(self, backend: Backend, downloads: Downloads) -> None:
        super().__init__()
        where = f"Your documents and chats are stored, encrypted, in {backend.workspace.folders.home}"
        self._encryption = column(label("Encryption", "heading"), label(where, "muted", selectable=True), margin=MARGIN)
        cards = (
            ModelsCard(backend, downloads),
            SearchCard(backend),
            LanguagesCard(backend),
            WebCard(backend),
            frame(self._encryption, "card"),
            RecoveryCard(backend),
        )
        content = column(label("Settings", "title"), *cards, None, gap=MARGIN - 4)
        self.setLayout(column(scrolling(centred(frame(content), margin=MARGIN + 8))))
        backend.tasks.run(lambda: backend.workspace.data.key_status(backend.user), self._show_key)

    def _show_key(self, status: KeyStatus) -> None:
        self._encryption.addWidget(Notice(status.description, caution=bool(status.file)))

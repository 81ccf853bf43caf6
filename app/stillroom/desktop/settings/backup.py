"""Write a backup, or ask to have one restored."""

import threading
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFrame

from stillroom.core.errors import InvalidInput
from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, label, row, show_text, styled
from stillroom.desktop.passwords import NewSecret
from stillroom.storage.sealing import check_password

_ABOUT = (
    "One file with the whole library, and your vault and chats. Other users' go in still locked. "
    "Nothing opens it without the passphrase."
)


class BackupCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self.passphrase = NewSecret("Passphrase", self._back_up)
        self._problem = label(role="error")
        self._problem.hide()
        buttons = row(button("Back up…", self._back_up), button("Restore a backup…", self._restore), None)
        parts = (label(_ABOUT, "muted"), self.passphrase, self._problem, buttons)
        styled(self, "card").setLayout(card_layout("Backup", *parts))

    def _back_up(self) -> None:
        try:
            check_password(passphrase := self.passphrase.take(), "passphrase")
        except InvalidInput as error:
            show_text(self._problem, describe(error))
            return
        self._problem.hide()
        backend, (name, _) = self._backend, QFileDialog.getSaveFileName(self, "Back up", f"{date.today()}.stillroom")

        def write(stop: threading.Event) -> str:
            for _ in backend.workspace.backups.write(backend.user, Path(name), passphrase, stop):
                pass
            return f"The backup is in {name}."

        if name:
            backend.wait_for("Writing the backup", write, lambda done: backend.notices.post("backup", done))

    def _restore(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Restore a backup")[0]:
            self._backend.restoring_wanted.emit(Path(name))

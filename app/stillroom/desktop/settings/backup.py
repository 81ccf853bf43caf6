"""Write a backup, or ask to have one restored."""

import threading
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QFrame

from stillroom.core.errors import InvalidInput
from stillroom.core.faults import describe
from stillroom.core.progress import outcome_of
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, label, row, show_text, styled
from stillroom.desktop.notices import listing
from stillroom.desktop.passwords import NewSecret
from stillroom.storage.sealing import check_password

if TYPE_CHECKING:
    from stillroom.storage.backup import Doubt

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

        def write(stop: threading.Event) -> list["Doubt"]:
            return outcome_of(backend.workspace.backups.write(backend.user, Path(name), passphrase, stop))

        def tell(doubts: list["Doubt"]) -> None:
            text = listing(f"The backup is in {name}.", [doubt.description for doubt in doubts], most=10)
            backend.notices.post("backup", text, caution=bool(doubts))

        if name:
            backend.wait_for("Writing the backup", write, tell)

    def _restore(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Restore a backup")[0]:
            self._backend.restoring_wanted.emit(Path(name))

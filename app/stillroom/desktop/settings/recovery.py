"""Offer a recovery key, and show it once."""

from PySide6.QtWidgets import QApplication, QFrame

from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import Action, button, column, frame, label, row, show_text, styled
from stillroom.desktop.theme import MARGIN
from stillroom.storage.key_holder import KeyStatus

_WHY = "A recovery key opens your encrypted library on another computer, or if its key or your password is lost."
_HAS_ONE = "You have made a recovery key. Making a new one cancels it."
_KEEP_IT = "Write it down, or put it in a password manager. It cannot be shown again."


class RecoveryCard(QFrame):
    """With `dismiss`, it is an offer that can be put aside."""

    def __init__(self, backend: Backend, dismiss: Action | None = None) -> None:
        super().__init__()
        self._backend = backend
        self._dismiss = dismiss
        self._has_one = False
        self._about = label(_WHY, "muted")
        self.key = label(role="key", selectable=True)
        later = [button("Not now", dismiss)] if dismiss else []
        self._offer = frame(row(button("Make a recovery key", self._ask), *later, None))
        copy = button("Copy", lambda: QApplication.clipboard().setText(self.key.text()))
        self._shown = frame(row(button("I have saved it", self._done, "primary"), copy, None))
        parts = (label("Keep a recovery key", "heading"), self._about, self.key, self._offer, self._shown)
        styled(self, "card").setLayout(column(*parts, margin=MARGIN))
        self._show_key(None)
        backend.privacy_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.account.key_status(backend.user), self._show_status)

    def _show_status(self, status: KeyStatus) -> None:
        self._has_one = status.has_recovery_key
        if not self.key.text():
            self._about.setText(_HAS_ONE if self._has_one else _WHY)
            if self._has_one and self._dismiss:
                self.hide()

    def _ask(self) -> None:
        if self._has_one:
            self._backend.notices.confirm("Your present recovery key will stop working.", "Make a new one", self._make)
        else:
            self._make()

    def _make(self) -> None:
        backend = self._backend
        self._offer.hide()
        backend.tasks.run(lambda: backend.workspace.account.new_recovery_key(backend.user), self._show_key)

    def _show_key(self, key: str | None) -> None:
        show_text(self.key, key)
        self._offer.setVisible(not key)
        self._shown.setVisible(bool(key))
        if key:
            self._about.setText(_KEEP_IT)

    def _done(self) -> None:
        self._show_key(None)
        self._reload()

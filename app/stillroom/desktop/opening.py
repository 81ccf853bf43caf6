"""The page shown while the library is not open. It asks for whatever is needed to open it."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QLabel, QWidget

from stillroom.core.errors import AccessDenied, InvalidInput
from stillroom.core.faults import describe
from stillroom.core.progress import Progress
from stillroom.desktop.controls import Action, button, centred, column, field, frame, label, row, show_text
from stillroom.desktop.icons import icon
from stillroom.desktop.passwords import NewSecret, secret_field, taken
from stillroom.desktop.theme import MARGIN
from stillroom.storage.unlocking import Credentials, Locked, NewPasswordNeeded, PasswordNeeded

_WIDTH = 480
_AFTER_RESET = "Your earlier vault and chats open only to your earlier password or your recovery key."
_ABOUT_RESTORING = "A library that is here now is not deleted. It is moved into a folder inside the data folder."


class OpeningPage(QWidget):
    opening_wanted = Signal(Credentials)
    restoring_wanted = Signal(Path, str)
    """With the passphrase."""
    stop_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._tried = Credentials()
        self._submit: Action = self._sign_in
        self._backup = Path()
        self._renewing: tuple[QWidget, ...] = ()
        self._title = label(role="title")
        self._about = label(role="muted", selectable=True)
        self._problem = label(role="error", selectable=True)
        self.name = field("Name")
        self.password = secret_field("Password", lambda: self._submit())
        self.key = field("Recovery key")
        self.earlier = secret_field("Earlier password or recovery key, if you have one", lambda: self._submit())
        self.new = NewSecret("New password", lambda: self._submit())
        self.passphrase = secret_field("The backup's passphrase", lambda: self._submit())
        self._go = button("Sign in", lambda: self._submit(), "primary")
        self._forgot = button("Use a recovery key", self._ask_for_key, "cited")
        self._restore = button("Restore a backup…", self.ask_for_backup, "cited")
        self._cancel = button("Cancel", self.stop_wanted.emit)
        self._back = button("Back", self._try_again)
        self.name.returnPressed.connect(self.name.focusNextChild)
        self.key.returnPressed.connect(lambda: self._submit())
        fields = (self.name, self.password, self.key, self.new, self.earlier, self.passphrase)
        buttons, links = (self._go, self._back, self._cancel), (self._forgot, self._restore)
        self._parts = (*fields, *buttons, *links)
        logo = QLabel(pixmap=icon("stillroom").pixmap(40))
        form = column(*fields, self._problem, row(*buttons, None, *links))
        content = frame(column(logo, column(self._title, self._about, gap=4), form, gap=MARGIN))
        self.setLayout(column(None, centred(content), None))
        content.setMaximumWidth(_WIDTH)

    def open_with(self, credentials: Credentials) -> None:
        self._tried = credentials
        self._show("Opening your library…")
        self.opening_wanted.emit(credentials)

    def forget_secrets(self) -> None:
        self._tried = Credentials(self._tried.user)

    def ask_to_sign_in(self, about: str = "") -> None:
        self.forget_secrets()
        self.name.setText(self._tried.user)
        self._show("Stillroom is locked", about, "Sign in", self._sign_in, self.password, self.name, self._forgot)

    def show_about(self, text: str) -> None:
        if self.password.isVisible():
            show_text(self._about, text)

    def ask_for_backup(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Restore a backup")[0]:
            self.ask_for_passphrase(Path(name))

    def ask_for_passphrase(self, backup: Path, error: Exception | None = None) -> None:
        self._backup = backup
        self._show(
            f"Restore {backup.name}", _ABOUT_RESTORING, "Restore", self._start_restoring, self.passphrase, self._back
        )
        show_text(self._problem, describe(error) if error else None)

    def show_progress(self, progress: Progress) -> None:
        share = f": {100 * progress.done // progress.total}%" if progress.total else "…"
        show_text(self._about, progress.activity + share)

    def show_error(self, error: Exception) -> None:
        tried = self._tried
        if isinstance(error, NewPasswordNeeded):
            about = f"{error} {_AFTER_RESET}" if error.after_reset else str(error)
            parts = (self.new, *[self.earlier] * error.after_reset, self._back)
            self._show("Choose your password", about, "Save and open", self._renew, *parts)
            self._renewing = parts
        elif isinstance(error, InvalidInput) and tried.new_password:
            self._show("Choose your password", "", "Save and open", self._renew, *self._renewing)
            show_text(self._problem, str(error))
        elif isinstance(error, PasswordNeeded | AccessDenied):
            self.ask_to_sign_in()
            show_text(self._problem, str(error) if tried.password else None)
        elif isinstance(error, Locked):
            self._ask_for_key()
            show_text(self._problem, str(error))
        else:
            self._show("Your library cannot be opened", describe(error), "Try again", self._try_again, self._restore)

    def _ask_for_key(self) -> None:
        self.name.setText(self.name.text() or self._tried.user)
        parts = (self.key, self.name, self._back, self._restore)
        self._show("Your library is locked", "Type your recovery key.", "Unlock", self._recover, *parts)

    def _sign_in(self) -> None:
        self.open_with(Credentials(self.name.text(), taken(self.password)))

    def _recover(self) -> None:
        self.open_with(Credentials(self.name.text(), recovery_key=taken(self.key)))

    def _renew(self) -> None:
        try:
            self.open_with(replace(self._tried, new_password=self.new.take(), earlier_secret=taken(self.earlier)))
        except InvalidInput as error:
            show_text(self._problem, str(error))

    def _try_again(self) -> None:
        self.open_with(Credentials(self._tried.user))

    def _start_restoring(self) -> None:
        self._show(f"Restoring {self._backup.name}", "", "", bool, self._cancel)
        self.restoring_wanted.emit(self._backup, taken(self.passphrase))

    def _show(self, title: str, about: str = "", verb: str = "", submit: Action = bool, *parts: QWidget) -> None:
        """The first part gets the focus."""
        self._submit = submit
        self._title.setText(title)
        show_text(self._about, about)
        self._problem.hide()
        if verb:
            self._go.setText(verb)
            self._go.setAccessibleName(verb)
        for part in self._parts:
            part.setVisible(part in parts or (part is self._go and bool(verb)))
        if parts:
            parts[0].setFocus()

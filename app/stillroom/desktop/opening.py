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
from stillroom.storage.data_folder import WITHOUT_A_KEYRING
from stillroom.storage.sealing import check_password
from stillroom.storage.unlocking import Credentials, Locked, NewPasswordNeeded, PasswordNeeded

_WIDTH = 480
_AFTER_RESET = "Your earlier vault and chats open only to your earlier password or your recovery key."
_ABOUT_RESTORING = "A library that is here now is not deleted. It is moved into a folder inside the data folder."
_ONLY_AN_ADMIN = "One of its admins has to sign in for that."


class OpeningPage(QWidget):
    opening_wanted = Signal(Credentials)
    restoring_wanted = Signal(Path, str, Credentials)
    """With the passphrase, and who of the present library asks for it."""
    rescue_wanted = Signal(Path, Credentials)
    key_file_chosen = Signal()
    stop_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._tried = Credentials()
        self._submit: Action = self._sign_in
        self._backup = Path()
        self._needs_admin = False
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
        self._rescue = button("Rescue what is intact…", self._ask_for_folder, "cited")
        self._key_file = button("Keep the key in a file", self.key_file_chosen.emit, "cited")
        self._cancel = button("Cancel", self.stop_wanted.emit)
        self._back = button("Back", self._try_again)
        self.name.returnPressed.connect(self.name.focusNextChild)
        self.key.returnPressed.connect(lambda: self._submit())
        fields = (self.passphrase, self.name, self.password, self.key, self.new, self.earlier)
        buttons, links = (
            (self._go, self._back, self._cancel),
            (self._forgot, self._rescue, self._restore, self._key_file),
        )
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

    def ask_for_passphrase(self, backup: Path, error: Exception | None = None, *, signs_in: bool = False) -> None:
        """Also for a sign-in, if the library that is here is known to need one, or turns out to."""
        self._needs_admin = signs_in or isinstance(error, Locked | AccessDenied) or bool(error and self._needs_admin)
        self._backup, about = backup, f"{_ABOUT_RESTORING} {_ONLY_AN_ADMIN}" if self._needs_admin else _ABOUT_RESTORING
        self.name.setText(self.name.text() or self._tried.user)
        signing_in = (self.name, self.password) if self._needs_admin else ()
        self._show(
            f"Restore {backup.name}", about, "Restore", self._start_restoring, self.passphrase, *signing_in, self._back
        )
        show_text(self._problem, describe(error) if error else None)

    def ask_for_a_first_password(self) -> None:
        self._renewing = (self.new, self._key_file)
        self._show("Choose your password", WITHOUT_A_KEYRING, "Create the library", self._found, *self._renewing)

    def show_rescued(self, description: str) -> None:
        self._show("The rescue has ended", description, "Try to open the library", self._try_again, self._restore)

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
            remedies = (self._rescue, self._restore)
            self._show("Your library cannot be opened", describe(error), "Try again", self._try_again, *remedies)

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

    def _found(self) -> None:
        try:
            check_password(password := self.new.take())
            self.open_with(Credentials(password=password, new_password=password))
        except InvalidInput as error:
            show_text(self._problem, str(error))

    def _ask_for_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Rescue into a folder"):
            self._show("Rescuing what is intact…", "", "", bool, self._cancel)
            self.rescue_wanted.emit(Path(name), self._tried)

    def _try_again(self) -> None:
        self.open_with(Credentials(self._tried.user))

    def _start_restoring(self) -> None:
        self._show(f"Restoring {self._backup.name}", "", "", bool, self._cancel)
        given = Credentials(self.name.text(), taken(self.password)) if self._needs_admin else self._tried
        self.restoring_wanted.emit(self._backup, taken(self.passphrase), given)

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

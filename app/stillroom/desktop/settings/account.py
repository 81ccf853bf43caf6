"""Where the data is, the user's password, and when the window locks."""

from PySide6.QtWidgets import QFrame

from stillroom.core.errors import InvalidInput
from stillroom.core.faults import describe
from stillroom.core.principal import OWNER
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, label, row, show_text, styled
from stillroom.desktop.passwords import NewSecret, secret_field, taken
from stillroom.desktop.settings.declared import form_for
from stillroom.storage.key_holder import KeyStatus


class AccountCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._account, self._user = account, user = backend.workspace.account, backend.user
        self._status = label(role="muted", selectable=True)
        self.new = NewSecret("New password", self._save)
        self.current = secret_field("Current password", self.new.setFocus)
        self._remove = button("Remove password", lambda: self._set(None))
        self._problem = label(role="error")
        self.idle = form_for(
            lambda _, minutes: backend.tasks.run(lambda: account.set_lock_minutes(user, minutes)), "lock_minutes"
        )
        where = f"Your documents and chats are stored, encrypted, in {backend.workspace.folders.home}"
        buttons = row(button("Set password", self._save), self._remove, None)
        parts = (label(where, "muted", selectable=True), self._status, self.current, self.new, self._problem, buttons)
        styled(self, "card").setLayout(card_layout(f"Password of {user.user}", *parts, self.idle))
        self._problem.hide()
        backend.privacy_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        account, user = self._account, self._user
        self._backend.tasks.run(
            lambda: (account.key_status(user), account.lock_minutes(user)), lambda f: self._show(*f)
        )

    def _show(self, status: KeyStatus, minutes: int) -> None:
        self._status.setText(status.description)
        self.idle.show_values({"lock_minutes": minutes})
        for part in (self.current, self.idle):
            part.setVisible(status.has_password)
        self._remove.setVisible(status.has_password and self._user.user == OWNER)

    def _save(self) -> None:
        try:
            self._set(self.new.take())
        except InvalidInput as error:
            self._fail(error)

    def _set(self, new: str | None) -> None:
        current = taken(self.current)
        done = "Your password is set. If you forget it, only your recovery key can stand in for it."
        self._problem.hide()
        self._backend.tasks.run(
            lambda: self._account.set_password(self._user, current, new),
            lambda _: self._backend.notices.post("password", done if new else "Your password has been removed."),
            self._fail,
            slow=True,
        )

    def _fail(self, error: Exception) -> None:
        show_text(self._problem, describe(error))

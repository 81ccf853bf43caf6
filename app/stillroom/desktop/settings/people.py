"""An admin's list of users, and the form that adds one or resets a password."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from stillroom.accounts.users import User
from stillroom.core.faults import describe
from stillroom.core.principal import OWNER, Principal, Role
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import (
    Action,
    button,
    card_layout,
    clear,
    column,
    field,
    frame,
    label,
    row,
    rule,
    show_text,
    styled,
    tooltip,
)
from stillroom.desktop.forms import Choice
from stillroom.desktop.passwords import secret_field, taken

_ROLES = {role: role.capitalize() for role in Role}
_ABOUT = "Each has a vault and chats that nobody else can open, and chooses a password at the first sign-in."
_NO_PASSWORD = "Set a password under Account before you add anyone. Without one, they could open your vault."
_ABOUT_RESET = "Their vault and chats will open only to their old password or their recovery key. Their API keys end."


class PeopleCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._users, self._admin = backend.workspace.users, backend.user
        self._rows = column(gap=4)
        self.name, self.organisation = field("User's name"), field("Organisation")
        self.organisation.setToolTip(tooltip("Leave it empty for your own."))
        self.password = secret_field("First password", self._add)
        self.role = Choice("Role", _ROLES)
        self._problem = label(role="error")
        form = row(self.name, self.password, self.organisation, self.role, button("Add user", self._add))
        parts = (label(_ABOUT, "muted"), self._rows, rule(), form, self._problem)
        styled(self, "card").setLayout(card_layout("People", *parts))
        self.organisation.setVisible(backend.user.user == OWNER)
        backend.privacy_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        account, admin = self._backend.workspace.account, self._admin
        self._backend.tasks.run(
            lambda: (self._users.all(admin), account.key_status(admin).has_password), lambda found: self._show(*found)
        )

    def _show(self, users: list[User], has_password: bool) -> None:
        clear(self._rows)
        for user in users:
            self._rows.addWidget(self._row(user))
        show_text(self._problem, None if has_password else _NO_PASSWORD)

    def _row(self, user: User) -> QWidget:
        name, users, admin = user.name, self._users, self._admin
        line = row(label(name, wrap=False), label(user.standing, "muted"), None)
        if name in (admin.user, OWNER):
            line.addWidget(label(_ROLES[user.role], "muted"))
            return frame(line)
        role = Choice(f"Role of {name}", _ROLES)
        role.put(user.role)
        role.edited.connect(lambda: self._do(partial(users.set_role, admin, name, role.get())))
        password = secret_field(f"New first password of {name}", lambda: self._reset(name, taken(password)))
        password.hide()

        def ask_for_password() -> None:
            if password.text():
                self._reset(name, taken(password))
            password.show()
            password.setFocus()

        toggle = partial(self._do, partial(users.set_disabled, admin, name, not user.disabled))
        actions: dict[str, Action] = {"Reset password": ask_for_password}
        actions["Enable" if user.disabled else "Disable"] = toggle
        for part in (password, role):
            line.addWidget(part)
        for verb, action in actions.items():
            line.addWidget(each := button(verb, action))
            each.setAccessibleName(f"{verb} of {name}" if " " in verb else f"{verb} {name}")
        return frame(line)

    def _add(self) -> None:
        given = (self.name.text(), taken(self.password), self.organisation.text().strip(), self.role.get())

        def done(new: Principal) -> None:
            self.name.clear()
            self._backend.notices.post("people", f"Added {new.user} to the organisation “{new.organisation}”.")

        self._backend.tasks.run(partial(self._users.add, self._admin, *given), done, self._fail, slow=True)

    def _reset(self, name: str, password: str) -> None:
        reset = partial(self._do, partial(self._users.reset_password, self._admin, name, password))
        self._backend.notices.confirm(f"Reset the password of {name}? {_ABOUT_RESET}", "Reset", reset)

    def _do(self, change: Callable[[], None]) -> None:
        self._backend.tasks.run(change, on_error=self._fail, slow=True)

    def _fail(self, error: Exception) -> None:
        show_text(self._problem, describe(error))

"""The card on which a user enters their keys and accounts for outside services."""

from functools import partial

from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit

from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, field, frame, icon_button, label, row, styled
from stillroom.desktop.editing import Status
from stillroom.desktop.passwords import secret_field, taken
from stillroom.tools.credentials import FIELDS

_ABOUT = "For the search services and email. They are yours alone, and are kept in the keyring or your encrypted store."


class CredentialsCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._inputs: dict[str, QLineEdit] = {}
        self._status = Status()
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for number, (name, each) in enumerate(FIELDS.items()):
            title = f"{each.service}: {each.label}"
            self._inputs[name] = secret_field(title, self._save) if each.is_secret else field(title)
            grid.addWidget(label(name, wrap=False), number, 0)
            grid.addWidget(self._inputs[name], number, 1)
            grid.addWidget(icon_button("x", f"Remove {name}", partial(self._store, {name: ""})), number, 2)
        grid.addLayout(row(button("Save credentials", self._save), None), len(FIELDS), 1)
        (more := frame(grid)).hide()
        toggle = button("Enter credentials", lambda: more.setVisible(more.isHidden()), "cited")
        styled(self, "card").setLayout(
            card_layout("Credentials", label(_ABOUT, "muted"), row(toggle, None), more, self._status)
        )
        self._store({})

    def _save(self) -> None:
        typed = {name: taken(each) if FIELDS[name].is_secret else each.text() for name, each in self._inputs.items()}
        self._store({name: value for name, value in typed.items() if value})

    def _store(self, values: dict[str, str]) -> None:
        credentials, user = self._backend.workspace.credentials, self._backend.user

        def store() -> dict[str, str]:
            for name, value in values.items():
                if FIELDS[name].is_secret or value != credentials.get(user, name):
                    credentials.set(user, name, value)
            present = (name for name in FIELDS if credentials.has(user, name))
            return {name: "" if FIELDS[name].is_secret else credentials.get(user, name) for name in present}

        self._backend.tasks.run(store, partial(self._show, bool(values)), self._status.fail, slow=True)

    def _show(self, changed: bool, saved: dict[str, str]) -> None:
        self._status.say("Saved." if changed else None)
        for name, each in self._inputs.items():
            each.setPlaceholderText("Saved. Type to replace it" if name in saved else each.accessibleName())
            if not FIELDS[name].is_secret and (changed or not each.text()):
                each.setText(saved.get(name, ""))

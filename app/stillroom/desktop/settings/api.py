"""The card of the local API: its switch, and the user's keys."""

from functools import partial

from PySide6.QtWidgets import QApplication, QFrame

from stillroom.accounts.api_keys import ApiKey
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, clear, column, field, frame, label, row, styled
from stillroom.desktop.editing import Status
from stillroom.desktop.forms import Form, Number, Switch
from stillroom.desktop.serving import Serving


class ApiCard(QFrame):
    def __init__(self, backend: Backend, serving: Serving) -> None:
        super().__init__()
        self._backend = backend
        switch = Switch("Local API", "Let programs on this computer ask questions, with a key of yours")
        self._form = Form(lambda name, value: serving.change(**{name: value}), on=switch)
        self._port = Form(
            lambda name, value: serving.change(**{name: value}), port=Number("Port", 0, 65535, 1, zero="Any free one")
        )
        self._status, self._keys = Status(), column(gap=4)
        self._name = field("Name of a new key")
        self._allows = field("Tools whose calls it approves, or * for all")
        self._vault = Switch("Key reads the vault", "It may read my personal vault too")
        self.new_key = label(role="key", selectable=True)
        copy = button("Copy the key", lambda: QApplication.clipboard().setText(self.new_key.text()))
        self._made = frame(
            column(label("This is the key. It is not shown again.", "muted"), self.new_key, row(copy, None))
        )
        adding = (row(self._name, self._allows), row(self._vault, None, button("Add the key", self._add)))
        self._more = frame(column(self._port, self._keys, *adding, self._made))
        styled(self, "card").setLayout(card_layout("Local API", self._form, self._status, self._more))
        self._made.hide()
        self._more.hide()
        serving.known.connect(self._show_state)
        backend.privacy_changed.connect(self._reload)
        serving.change()
        self._reload()

    def hideEvent(self, event: object) -> None:
        self.new_key.clear()
        self._made.hide()

    def _show_state(self, on: bool, port: int, told: str) -> None:
        self._form.show_values({"on": on})
        self._port.show_values({"port": port})
        self._status.say(told)
        self._more.setVisible(on or bool(self._keys.count()))

    def _reload(self) -> None:
        self._backend.tasks.run(lambda: self._backend.workspace.api_keys.all(self._backend.user), self._show_keys)

    def _show_keys(self, keys: list[ApiKey]) -> None:
        clear(self._keys)
        for key in keys:
            line = row(label(f"{key.name}: {key.rights}"), button("Revoke", partial(self._revoke, key.name)))
            line.setStretch(0, 1)
            self._keys.addWidget(frame(line))
            self._more.show()

    def _add(self) -> None:
        workspace, user, tools = (
            self._backend.workspace,
            self._backend.user,
            self._allows.text().replace(",", " ").split(),
        )
        add = partial(workspace.api_keys.add, user, self._name.text(), tools, opens_vault=self._vault.get())
        self._backend.tasks.run(add, self._show_new_key)

    def _show_new_key(self, key: str) -> None:
        self._name.clear()
        self.new_key.setText(key)
        self._made.show()

    def _revoke(self, name: str) -> None:
        self._backend.tasks.run(partial(self._backend.workspace.api_keys.revoke, self._backend.user, name))

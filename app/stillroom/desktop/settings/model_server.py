"""Connect a model server, or give one's own key for it."""

from functools import partial

from PySide6.QtWidgets import QFrame

from stillroom.core.faults import describe
from stillroom.core.principal import Role
from stillroom.core.text import counted, shorten
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, clear, column, field, frame, label, row, show_text, styled
from stillroom.desktop.passwords import secret_field, taken
from stillroom.network.model_server import NONE_NEARBY, Offer

_ABOUT = (
    "Use larger models on llama-server, vLLM, Ollama or LM Studio. Even on this computer, they "
    "are not used in Vault Mode, and read your vault only if you approve."
)


class ModelServerCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._server, self._is_admin = backend.workspace.model_server, backend.user.role is Role.ADMIN
        self._shown: Offer | None = None
        self.address = field("Model server's address, such as http://server:8080/v1")
        self.key = secret_field("Its API key, if any", self._connect)
        self.status, self.problem = label(), label(role="error")
        self._connecting, self._leaving = button("Connect", self._connect), button("Disconnect", self._disconnect)
        self._form = frame(form := row(self.address, self.key, self._connecting, self._leaving))
        form.setStretch(0, 2)
        self._looking = button("Look for Ollama or LM Studio on this computer", self._look, "cited")
        self._nearby = column()
        styled(self, "card").setLayout(
            card_layout(
                "Model server",
                label(_ABOUT, "muted"),
                self.status,
                self._form,
                row(self._looking, None),
                self._nearby,
                self.problem,
            )
        )
        self.address.setReadOnly(not self._is_admin)
        self.address.returnPressed.connect(self._connect)
        for part in (self.status, self.problem, self._leaving):
            part.hide()
        backend.models_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        self._backend.tasks.run(self._server.offer, self._show)

    def _show(self, offer: Offer | None) -> None:
        if offer != self._shown:
            self.address.setText(offer.url if offer else "")
        self._shown, none = (
            offer,
            None if self._is_admin else "An admin chooses the models, and has connected no server.",
        )
        show_text(
            self.status, f"It offers {counted(len(offer.models), 'model')}. {offer.description}" if offer else none
        )
        self._leaving.setVisible(bool(offer) and self._is_admin)
        self._looking.setVisible(self._is_admin)
        self._form.setVisible(bool(offer) or self._is_admin)

    def _look(self) -> None:
        self._backend.tasks.run(
            lambda: self._server.look_nearby(self._backend.user), self._show_nearby, self._end, slow=True
        )

    def _show_nearby(self, found: dict[str, Offer]) -> None:
        clear(self._nearby)
        show_text(self.problem, None if found else NONE_NEARBY)
        for program, offer in found.items():
            about = label(f"{program}, on this computer: {shorten(', '.join(offer.models), 200)}")
            line = row(about, button(f"Connect to {program}", partial(self._connect_to, offer.url)))
            line.setStretch(0, 1)
            self._nearby.addWidget(frame(line))

    def _connect_to(self, url: str) -> None:
        clear(self._nearby)
        self.address.setText(url)
        self._connect()

    def _connect(self) -> None:
        user, url, key = self._backend.user, self.address.text(), taken(self.key)
        self._connecting.setEnabled(False)
        self._backend.tasks.run(
            lambda: self._server.connect(user, url, key), lambda _: self._end(None), self._end, slow=True
        )

    def _disconnect(self) -> None:
        self._backend.tasks.run(
            lambda: self._server.disconnect(self._backend.user), lambda _: self._end(None), self._end
        )

    def _end(self, error: Exception | None) -> None:
        self._connecting.setEnabled(True)
        show_text(self.problem, describe(error) if error else None)

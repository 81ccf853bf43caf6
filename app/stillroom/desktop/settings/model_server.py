"""Connect a model server, or give one's own key for it."""

from PySide6.QtWidgets import QFrame

from stillroom.core.faults import describe
from stillroom.core.principal import Role
from stillroom.core.text import counted
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, field, frame, label, row, show_text, styled
from stillroom.desktop.passwords import secret_field, taken
from stillroom.network.model_server import Offer

_ABOUT = (
    "Use larger models on llama-server, vLLM, Ollama or LM Studio. They are marked as remote, "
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
        styled(self, "card").setLayout(
            card_layout("Model server", label(_ABOUT, "muted"), self.status, self._form, self.problem)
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
        self._form.setVisible(bool(offer) or self._is_admin)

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

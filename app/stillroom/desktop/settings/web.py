"""The web tools' switch, the private hosts that they may read, and where they may send without asking."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QFrame

from stillroom.core.principal import Role
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, clear, column, field, frame, label, row, styled


class WebCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self.switch = QCheckBox("Let the model search the web and read pages, after asking you")
        self.switch.setAccessibleName("Web tools")
        self.hosts = field("Private hosts that it may read, such as wiki.internal")
        self._allowed = column(gap=4)
        for_admins = frame(column(self.switch, row(self.hosts, button("Save hosts", self._save_hosts))))
        for_admins.setEnabled(backend.user.role is Role.ADMIN)
        styled(self, "card").setLayout(card_layout("Web tools", for_admins, self._allowed))
        self.switch.clicked.connect(self._save_switch)
        self.hosts.returnPressed.connect(self._save_hosts)
        backend.privacy_changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        switches, permissions, user = (
            self._backend.workspace.switches,
            self._backend.workspace.permissions,
            self._backend.user,
        )
        self._backend.tasks.run(
            lambda: (switches.web_tools(user), switches.private_hosts(user), permissions.all(user)),
            lambda found: self._show(*found),
        )

    def _show(self, on: bool, hosts: list[str], allowed: list[tuple[str, str, bool]]) -> None:
        self.switch.setChecked(on)
        if not self.hosts.isModified():
            self.hosts.setText(", ".join(hosts))
        clear(self._allowed)
        for tool, host, always in allowed:
            text = f"{tool} sends to {host} without asking{'' if always else ' in some chats'}."
            line = row(label(text, "muted"), button("Ask again", partial(self._revoke, tool, host)))
            line.setStretch(0, 1)
            self._allowed.addWidget(frame(line))

    def _save_switch(self, on: bool) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.switches.set_web_tools(backend.user, on))

    def _save_hosts(self) -> None:
        backend, hosts = self._backend, self.hosts.text().replace(",", " ").split()
        self.hosts.setModified(False)
        backend.tasks.run(lambda: backend.workspace.switches.set_private_hosts(backend.user, hosts))

    def _revoke(self, tool: str, host: str) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.permissions.revoke(backend.user, tool, host))

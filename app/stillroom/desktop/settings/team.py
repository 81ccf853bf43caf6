"""Found a team, join one, or leave it."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from stillroom.core.faults import describe
from stillroom.core.principal import Role
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, frame, label, row, show_text, styled
from stillroom.desktop.passwords import secret_field
from stillroom.desktop.settings.team_people import TeamPeopleList
from stillroom.knowledge.team.membership import Standing

_ABOUT = (
    "Share sources with colleagues on your own PostgreSQL server. Searches of those sources go there. "
    "Your vault and your chats stay on this computer."
)
_UPGRADING = "Upgrade the team's store? Everyone in the team needs this version of Stillroom afterwards."
_LEAVING = "Leave the team? Its sources stay on the server. To come back, you need your address again."


class TeamCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._team, self._user = backend.workspace.team, backend.user
        self.address = secret_field("Team's address: postgresql://user:password@host/database", self._join)
        self.status, self.problem = label(), label(role="error")
        self.people = TeamPeopleList(backend)
        self._joining = frame(row(self.address, button("Join", self._join), button("Create a team store", self._found)))
        self._upgrade = button("Upgrade the store…", self._ask_to_upgrade)
        self._belonging = frame(line := row(self.status, self._upgrade, button("Leave the team", self._leave)))
        line.setStretch(0, 1)
        parts = (label(_ABOUT, "muted"), self._belonging, self._joining, self.problem, self.people)
        styled(self, "card").setLayout(card_layout("Team", *parts))
        for part in (self._belonging, self.problem, self.people):
            part.hide()
        backend.team_changed.connect(lambda: self._reload() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        self._backend.tasks.run(lambda: self._team.standing(self._user), self._show)

    def _show(self, standing: Standing) -> None:
        self.status.setText(standing.description)
        self._belonging.setVisible(bool(standing.server))
        self._upgrade.setVisible(standing.needs_upgrade)
        self._joining.setVisible(standing.me is None)  # Also to join again, with a new password.
        self.people.show_for(standing.me if standing.me and standing.me.role is Role.ADMIN else None)

    def _join(self) -> None:
        url = self.address.text()
        self._do(lambda: self._team.join(self._user, url))

    def _found(self) -> None:
        url = self.address.text()
        self._do(lambda: self._team.found(self._user, url))

    def _ask_to_upgrade(self) -> None:
        self._backend.notices.confirm(_UPGRADING, "Upgrade", lambda: self._do(lambda: self._team.upgrade(self._user)))

    def _leave(self) -> None:
        self._backend.notices.confirm(_LEAVING, "Leave", lambda: self._do(lambda: self._team.leave(self._user)))

    def _do(self, work: Callable[[], object]) -> None:
        self._joining.setEnabled(False)
        self._backend.tasks.run(work, lambda _: self._end(None), self._end, slow=True)

    def _end(self, error: Exception | None) -> None:
        self._joining.setEnabled(True)
        show_text(self.problem, describe(error) if error else None)
        if error is None:
            self.address.clear()

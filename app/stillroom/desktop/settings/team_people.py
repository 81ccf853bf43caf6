"""An admin's list of the team's people."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from stillroom.core.faults import describe
from stillroom.core.principal import Principal, Role
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, clear, column, field, frame, label, row, rule, show_text
from stillroom.desktop.forms import Choice
from stillroom.knowledge.team.people import Person

_ROLES = {role: role.capitalize() for role in Role}


class TeamPeopleList(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._people, self._user = backend.workspace.team_people, backend.user
        self._shown: list[Person] = []
        self._rows = column(gap=4)
        self.name, self.role = field("Colleague's name"), Choice("Role in the team", _ROLES)
        self.invitation, self._for_whom = field("The address that they join with"), label(role="muted")
        self.invitation.setReadOnly(True)
        copy = button("Copy", lambda: QApplication.clipboard().setText(self.invitation.text()), icon_name="copy")
        self._inviting = frame(column(self._for_whom, row(self.invitation, copy, button("Done", self._put_away))))
        self.problem = label(role="error")
        form = row(self.name, self.role, button("Add colleague", self._add))
        self.setLayout(column(rule(), self._rows, form, self._inviting, self.problem))
        self.name.returnPressed.connect(self._add)
        self._inviting.hide()
        self.problem.hide()

    def show_for(self, admin: Principal | None) -> None:
        self.setVisible(admin is not None)
        if admin:
            self._backend.tasks.run(partial(self._people.all, self._user), partial(self._show, admin), self._fail)

    def _show(self, admin: Principal, people: list[Person]) -> None:
        if people != self._shown:
            self._shown = people
            clear(self._rows)
            for person in people:
                self._rows.addWidget(self._row(person, is_fixed=person.is_founder or person.name == admin.user))

    def _row(self, person: Person, *, is_fixed: bool) -> QWidget:
        name, change = person.name, partial(self._people.change, self._user, person.name)
        line = row(label(name, wrap=False), label("Disabled" if person.disabled else "", "muted"), None)
        if is_fixed:
            line.addWidget(label(_ROLES[person.role], "muted"))
            return frame(line)
        line.addWidget(role := Choice(f"Team role of {name}", _ROLES))
        role.put(person.role)
        role.edited.connect(lambda: self._do(partial(change, role=role.get())))
        renew = partial(self._invite, name, partial(self._people.reset, self._user, name))
        asked = f"Give {name} a new password? Their computers have to join again."
        actions = {"New password": partial(self._backend.notices.confirm, asked, "Replace the password", renew)}
        actions["Enable" if person.disabled else "Disable"] = partial(
            self._do, partial(change, disabled=not person.disabled)
        )
        for verb, action in actions.items():
            line.addWidget(each := button(verb, action))
            each.setAccessibleName(f"{verb}: {name}")
        return frame(line)

    def _add(self) -> None:
        name = self.name.text().strip()
        self._invite(name, partial(self._people.add, self._user, name, self.role.get()))

    def _invite(self, name: str, make: Callable[[], str]) -> None:
        def show(url: str) -> None:
            self.name.clear()
            self.problem.hide()
            self._for_whom.setText(
                f"Give this address to {name} alone. It holds their password, and is shown only now."
            )
            self.invitation.setText(url)
            self.invitation.setCursorPosition(0)
            self._inviting.show()

        self._backend.tasks.run(make, show, self._fail, slow=True)

    def _put_away(self) -> None:
        self.invitation.clear()
        self._inviting.hide()

    def _do(self, change: Callable[[], None]) -> None:
        self._backend.tasks.run(change, lambda _: self.problem.hide(), self._fail, slow=True)

    def _fail(self, error: Exception) -> None:
        show_text(self.problem, describe(error))

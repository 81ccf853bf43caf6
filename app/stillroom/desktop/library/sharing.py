"""Who may read a source, or write to it, edited in place."""

from functools import partial

from PySide6.QtWidgets import QFrame

from stillroom.access.rules import EVERYONE, Level
from stillroom.core.principal import Principal, Role
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, clear, column, label, row, scrolling, shortcut, styled
from stillroom.desktop.forms import Choice, Form
from stillroom.knowledge.records import Source

_LEVELS = {Level.NONE: "Not shared", Level.READ: "Can read", Level.WRITE: "Can read, add and delete"}
_ABOUT = "Its creator and the admins can always use it. A change holds from the next question on."
_MOST_HEIGHT = 200


class SharingCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._title = label(role="heading")
        self._body = column()
        parts = (self._title, label(_ABOUT, "muted"), self._body, row(button("Done", self.hide), None))
        styled(self, "card").setLayout(card_layout("", *parts))
        shortcut(self, "Esc", self.hide, local=True)
        self.hide()

    def begin(self, source: Source) -> None:
        sharing, user = self._backend.workspace.sharing, self._backend.user
        self._backend.tasks.run(
            lambda: (sharing.colleagues(user, source.id), sharing.grants(user, source.id)),
            lambda f: self._show(source, *f),
        )

    def _show(self, source: Source, colleagues: list[Principal], grants: dict[str, Level]) -> None:
        members = (each.user for each in colleagues if each.role is Role.MEMBER and each.user != source.creator)
        names = dict.fromkeys([EVERYONE, *members, *grants])
        controls = {name: Choice(name or "Everyone in the organisation", _LEVELS) for name in names}
        self.form = Form(partial(self._share, source), **controls)
        self.form.show_values({name: grants.get(name, Level.NONE) for name in names})
        self._title.setText(f"Share {source.name}")
        clear(self._body)
        self._body.addWidget(area := scrolling(self.form))
        area.setFixedHeight(min(self.form.sizeHint().height(), _MOST_HEIGHT))
        self.show()
        controls[EVERYONE].setFocus()

    def _share(self, source: Source, name: str, level: Level) -> None:
        backend = self._backend
        backend.tasks.run(lambda: backend.workspace.sharing.share(backend.user, source.id, name, level))

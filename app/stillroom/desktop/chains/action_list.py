"""A chain's actions as forms that can be added, moved and removed. A loop or a parallel action holds such a list."""

import itertools
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QFormLayout, QFrame, QMenu, QWidget

from stillroom.chains.actions import installed
from stillroom.chains.definition import LOOP, PARALLEL, Action
from stillroom.chains.kinds import Kind
from stillroom.core.errors import InvalidInput
from stillroom.desktop.chains.settings import Surroundings, control_for
from stillroom.desktop.controls import Part, button, caption, column, field, icon_button, label, row, styled
from stillroom.desktop.editing import Status
from stillroom.desktop.theme import GAP


class ActionList(QWidget):
    def __init__(self, actions: Sequence[Action], around: Surroundings) -> None:
        super().__init__()
        self.cards: list[ActionCard] = []
        self.menu = QMenu(self)
        self._around = around
        self._column = column()
        for kind in installed()[0].values():
            self.menu.addAction(caption(kind.title), partial(self._add_new, kind))
        (add := button("Add an action", bool, icon_name="plus")).setMenu(self.menu)
        self.setLayout(column(self._column, row(add, None)))
        for action in actions:
            self._add(action)

    def get(self) -> tuple[Action, ...]:
        return tuple(card.get() for card in self.cards)

    def every_card(self) -> list["ActionCard"]:
        return [each for card in self.cards for each in (card, *(card.inner.every_card() if card.inner else ()))]

    def show_problems(self, problems: Mapping[str, list[str]]) -> None:
        for card in self.every_card():
            card.status.say("\n".join(problems.get(card.name.text().strip(), ())), "error")

    def _add_new(self, kind: Kind) -> None:
        stem, taken = kind.name if kind.name != LOOP else "rounds", self._around.names_before("")
        name = next(each for n in itertools.count(1) if (each := stem if n == 1 else f"{stem}{n}") not in taken)
        self._add(Action(name, kind.name, {"max": 3} if kind.name == LOOP else {})).name.setFocus()
        self._around.edited()

    def _add(self, action: Action) -> "ActionCard":
        self.cards.append(card := ActionCard(action, self._around, self))
        self._column.addWidget(card)
        return card

    def move_card(self, card: "ActionCard", by: int) -> None:
        if 0 <= (place := self.cards.index(card) + by) < len(self.cards):
            self.cards.remove(card)
            self.cards.insert(place, card)
            self._column.removeWidget(card)
            self._column.insertWidget(place, card)
            self._around.edited()

    def remove_card(self, card: "ActionCard") -> None:
        def undo() -> None:
            self.cards.insert(at := min(place, len(self.cards)), card)
            self._column.insertWidget(at, card)
            card.show()
            self._around.edited()

        self.cards.pop(place := self.cards.index(card))
        self._column.removeWidget(card)
        card.hide()
        self._around.backend.notices.post("action", f"Removed the action {card.name.text()}.", {"Undo": undo})
        self._around.edited()


class ActionCard(QFrame):
    def __init__(self, action: Action, around: Surroundings, owner: ActionList) -> None:
        super().__init__(owner)
        kind = installed()[0].get(action.type, Kind(action.type, action.type, "", ()))
        self._action = action
        self.name = field("Name of the action", action.name)
        self.name.setMaximumWidth(200)
        self.name.textChanged.connect(around.edited)
        self.status = Status()
        self.inner = ActionList(action.actions, around) if action.type in (LOOP, PARALLEL) else None
        self.controls = {f.key: control_for(f, action.settings.get(f.key), around, self.name.text) for f in kind.fields}
        form = QFormLayout()
        for key, control in self.controls.items():
            form.addRow(label(key, wrap=False), control.widget)
        moves = (
            icon_button("chevron-up", "Move up", lambda: owner.move_card(self, -1)),
            icon_button("chevron-down", "Move down", lambda: owner.move_card(self, 1)),
            icon_button("trash-2", "Remove the action", lambda: owner.remove_card(self)),
        )
        head = row(self.name, label(kind.title, "heading", wrap=False), None, *moves)
        parts: list[Part] = [head, label(kind.about, "muted"), form, self.status, *([self.inner] if self.inner else [])]
        styled(self, "card").setLayout(column(*parts, margin=GAP + 4))

    def get(self) -> Action:
        """The settings of a type that is not installed are kept as they are."""
        name = self.name.text().strip()
        try:
            settings = {key: value for key, each in self.controls.items() if (value := each.get()) is not None}
        except InvalidInput as error:
            raise InvalidInput(f"{name}: {error}") from None
        if self._action.type not in installed()[0]:
            settings = dict(self._action.settings)
        return Action(name, self._action.type, settings, self.inner.get() if self.inner else ())

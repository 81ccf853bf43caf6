"""The audit viewer's filters."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from stillroom.audit.entries import STATUSES, AuditFilter
from stillroom.core.text import parsed_day
from stillroom.desktop.controls import field, row
from stillroom.desktop.forms import Choice


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.user = Choice("User", {"": "Every user"})
        self.action = Choice("Action", {"": "Every action"})
        self.status = Choice("Status", {"": "Every status"} | {status: status for status in STATUSES})
        self.since, self.until = field("From (YYYY-MM-DD)"), field("To (YYYY-MM-DD)")
        self.setLayout(layout := row(self.user, self.action, self.status, self.since, self.until))
        for number in range(layout.count()):
            layout.setStretch(number, 1)
        for choice in (self.user, self.action, self.status):
            choice.edited.connect(lambda: self.changed.emit())
        for day in (self.since, self.until):
            day.editingFinished.connect(self.changed)

    def offer(self, users: list[str], actions: list[str]) -> None:
        self.user.offer({"": "Every user"} | {user: user for user in users})
        self.action.offer({"": "Every action"} | {action: action for action in actions})

    def get(self) -> AuditFilter:
        days = (parsed_day(day.text()) for day in (self.since, self.until))
        return AuditFilter(self.user.get(), self.action.get(), self.status.get(), *days)

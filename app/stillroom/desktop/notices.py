"""Messages and questions shown in place, instead of in a modal box."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from stillroom.desktop.controls import Action, button, column, discard, icon_button, label, row, styled
from stillroom.desktop.icons import icon
from stillroom.desktop.theme import GAP, MARGIN, WARNING


def listing(heading: str, lines: list[str], most: int = 4) -> str:
    more = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return "\n".join([heading, *lines[:most], *more])


class Notice(QFrame):
    def __init__(self, text: str, *, caution: bool = False, sign: str = "info") -> None:
        super().__init__()
        styled(self, "caution" if caution else "notice")
        self.label = label(text, selectable=True)
        picture = QLabel()
        picture.setPixmap((icon("triangle-alert", WARNING) if caution else icon(sign)).pixmap(16))
        self.row = row(picture, margin=GAP + 2)
        self.row.addWidget(self.label, 1)
        self.setLayout(self.row)
        self.setAccessibleName(text)


class Notices(QWidget):
    """The strip above the pages. A notice stays until it is answered, dismissed, or replaced by one of its topic.

    Plain news, with no warning and nothing to choose, also gives way to other such news, and to another page.
    """

    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self._layout.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        self.setLayout(self._layout)
        self._shown: dict[str, Notice] = {}
        self._news: str | None = None
        self.hide()

    @property
    def texts(self) -> list[str]:
        return [notice.label.text() for notice in self._shown.values()]

    def post(
        self, topic: str, text: str, choices: Mapping[str, Action] | None = None, *, caution: bool = False
    ) -> Notice:
        self.withdraw(topic)
        if not (choices or caution):
            self.withdraw_news()
            self._news = topic
        notice = self._shown[topic] = Notice(text, caution=caution)
        for name, action in (choices or {}).items():
            notice.row.addWidget(button(name, self._answer(topic, action)))
        notice.row.addWidget(icon_button("x", "Dismiss", lambda: self.withdraw(topic)))
        self._layout.addWidget(notice)
        notice.show()
        self.show()
        return notice

    def error(self, text: str) -> None:
        self.post("error", text, caution=True)

    def confirm(self, text: str, verb: str, action: Action) -> None:
        """Ask before something that cannot be undone. The focus goes to Cancel."""
        notice = self.post("confirm", text, {verb: action, "Cancel": lambda: None}, caution=True)
        if (item := notice.row.itemAt(notice.row.count() - 2)) and (cancel := item.widget()):
            cancel.setFocus(Qt.FocusReason.TabFocusReason)

    def withdraw_news(self) -> None:
        if self._news:
            self.withdraw(self._news)

    def withdraw(self, topic: str) -> None:
        if topic == self._news:
            self._news = None
        if notice := self._shown.pop(topic, None):
            discard(notice)
        self.setVisible(bool(self._shown))

    def _answer(self, topic: str, action: Action) -> Action:
        def answer() -> None:
            self.withdraw(topic)
            action()

        return answer

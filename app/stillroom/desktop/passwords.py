"""Fields for secrets."""

from PySide6.QtWidgets import QLineEdit, QWidget

from stillroom.core.errors import InvalidInput
from stillroom.desktop.controls import Action, field, row


def secret_field(name: str, on_enter: Action) -> QLineEdit:
    widget = field(name)
    widget.setEchoMode(QLineEdit.EchoMode.Password)
    widget.returnPressed.connect(lambda: on_enter())
    return widget


def taken(widget: QLineEdit) -> str:
    """`clear` would leave the secret to be had back by Undo."""
    text = widget.text()
    widget.setText("")
    return text


class NewSecret(QWidget):
    """It is typed twice, since a slip would lock its owner out."""

    def __init__(self, name: str, on_enter: Action) -> None:
        super().__init__()
        self.second = secret_field(f"{name}, again", on_enter)
        self.first = secret_field(name, self.second.setFocus)
        self.setLayout(row(self.first, self.second))
        self.setFocusProxy(self.first)

    def take(self) -> str:
        if (text := taken(self.first)) != taken(self.second):
            self.first.setFocus()
            raise InvalidInput("The two are not the same. Type them again.")
        return text

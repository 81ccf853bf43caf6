"""The version, where things are kept, and whose work Stillroom is built on."""

from importlib.metadata import version

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame

from stillroom.core.faults import LOG
from stillroom.core.licences import third_party_parts
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, card_layout, label, row, rule, styled
from stillroom.desktop.editing import text_box
from stillroom.desktop.table import Column, Table

_COLUMNS = (
    Column("Part", lambda part: part.name, 240),
    Column("Version", lambda part: part.version, 110),
    Column("Licence", lambda part: part.licence),
)


class AboutCard(QFrame):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        home = backend.workspace.folders.home
        self.parts, self.text = Table("Third-party licences", _COLUMNS), text_box("The licence's text", lines=9)
        self.parts.setFixedHeight(240)
        self.text.setReadOnly(True)
        self.text.setPlaceholderText("Choose a part to read its licence.")
        show = button("Open the data folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(home)))
        where = f"Your library is in {home}. Unexpected errors go to {LOG} there, which holds none of your text."
        own = (
            label("Free software under the AGPL, version 3 or later. It comes with no warranty."),
            label(where, "muted", selectable=True),
        )
        others = (rule(), label("Third-party licences", "heading"), self.parts, self.text)
        styled(self, "card").setLayout(card_layout(f"Stillroom {version('stillroom')}", *own, row(show, None), *others))
        self.parts.selectionModel().selectionChanged.connect(self._show_text)
        backend.tasks.run(third_party_parts, self.parts.rows.replace, slow=True)

    def _show_text(self) -> None:
        self.text.setPlainText(next((part.text for part in self.parts.selected()), ""))

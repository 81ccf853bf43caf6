"""One hit of a search, which expands to its whole chunk."""

from PySide6.QtWidgets import QFrame

from stillroom.core.citation import Passage
from stillroom.core.text import shorten
from stillroom.desktop.controls import column, icon_button, label, row, styled
from stillroom.desktop.icons import icon
from stillroom.desktop.theme import GAP

_OPENING = 200


class HitCard(QFrame):
    def __init__(self, hit: Passage) -> None:
        super().__init__()
        self._hit = hit
        self._text = label(selectable=True)
        self._toggle = icon_button("chevron-right", f"The whole chunk of {hit.place}", self._show_text)
        self._toggle.setCheckable(True)
        title = row(self._toggle, label(hit.place, "heading"), label(f"{hit.score:.2f}", "muted", wrap=False), gap=2)
        title.setStretch(1, 1)
        section = [label(" › ".join(hit.headings), "muted")] if hit.heading else []
        styled(self, "card").setLayout(column(title, *section, self._text, margin=GAP + 2, gap=2))
        self._show_text()

    def _show_text(self) -> None:
        whole, hit = self._toggle.isChecked(), self._hit
        self._toggle.setIcon(icon("chevron-down" if whole else "chevron-right"))
        self._text.setText(hit.text if whole else shorten(hit.body, _OPENING))

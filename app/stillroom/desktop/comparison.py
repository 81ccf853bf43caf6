"""Two documents side by side, section against section."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.answer_text import SafeBrowser
from stillroom.desktop.controls import Action, button, column, label, row, shortcut
from stillroom.desktop.forms import Switch
from stillroom.desktop.theme import MARGIN
from stillroom.desktop.viewer.text_pages import marked_up
from stillroom.evidence.comparison import Pair, Section, compare

_AT_ONCE = 100


class ComparisonPage(QWidget):
    def __init__(self, backend: Backend, back: Action) -> None:
        self._pairs: list[Pair] = []
        super().__init__()
        self._backend = backend
        self._names = ["", ""]
        self._most = _AT_ONCE
        self._status = label(role="muted")
        self.only_changes = Switch("Only what differs", "Only what differs")
        self.text = SafeBrowser("Comparison")
        self._more = button("Show more sections", self._show_more)
        title = row(
            label("What changed", "title", wrap=False), None, self.only_changes, button("Back to the chat", back)
        )
        self.setLayout(column(title, self._status, self.text, row(self._more, None), margin=MARGIN + 8))
        self.only_changes.edited.connect(lambda: self._fill())
        shortcut(self, "Esc", back, local=True)

    def open(self, ids: Sequence[str]) -> None:
        documents, user = self._backend.workspace.documents, self._backend.user

        def work() -> tuple[list[str], list[Pair]]:
            return [documents.find(user, id).name for id in ids], compare(*(documents.sections(user, id) for id in ids))

        self._show(["", ""], [])
        self._status.setText("Comparing…")
        failed = "They cannot be shown. One may have been changed or deleted."
        self._backend.tasks.run(
            work, lambda found: self._show(*found), lambda e: self._status.setText(f"{failed} {describe(e)}"), slow=True
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._pairs:
            self._fill()

    def _show(self, names: list[str], pairs: list[Pair]) -> None:
        self._names, self._pairs, self._most = names, pairs, _AT_ONCE
        self._status.setText(f"{sum(map(_differs, pairs)):,} of {len(pairs):,} sections differ.")
        self._fill()

    def _show_more(self) -> None:
        self._most, position = self._most + _AT_ONCE, self.text.verticalScrollBar().value()
        self._fill()
        self.text.verticalScrollBar().setValue(position)

    def _fill(self) -> None:
        pairs = [pair for pair in self._pairs if _differs(pair) or not self.only_changes.get()]
        head = "".join(f'<th width="50%" align="left">{html.escape(name)}</th>' for name in self._names)
        self.text.show_html(f'<table width="100%"><tr>{head}</tr>{"".join(map(_row, pairs[: self._most]))}</table>')
        self._more.setVisible(len(pairs) > self._most)


def _differs(pair: Pair) -> bool:
    return bool(pair.changes or pair.moved or pair.renamed or not (pair.first and pair.second))


def _row(pair: Pair) -> str:
    remarks = ", ".join(["renamed"] * pair.renamed + ["moved"] * pair.moved + ["new"] * (not pair.first))
    before = _cell(
        pair.first,
        [c.before for c in pair.changes] if pair.second else None,
        "removed",
        "" if pair.second else "dropped",
    )
    after = _cell(pair.second, [c.after for c in pair.changes] if pair.first else None, "added", remarks)
    return f"<tr>{before}{after}</tr>"


def _cell(section: Section | None, spans: list[tuple[int, int]] | None, kind: str, remark: str) -> str:
    """Without `spans`, all of it has changed."""
    if section is None:
        return "<td></td>"
    ranges = [(*span, kind) for span in ([(0, len(section.text))] if spans is None else spans)]
    title = f"<b>{html.escape(section.title)}</b> " * section.titled + f'<span class="remark">{remark}</span>' * bool(
        remark
    )
    return f"<td>{title}{'<br>' * bool(title)}{marked_up(section.text, ranges)}</td>"

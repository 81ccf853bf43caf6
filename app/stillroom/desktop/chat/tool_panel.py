"""The Tool Use panel above an answer, and the receipts for what was really changed."""

import json
from collections.abc import Sequence

from PySide6.QtWidgets import QLabel, QWidget

from stillroom.agent.events import changes_in_words
from stillroom.core.text import counted
from stillroom.desktop.chat.fold import Fold
from stillroom.desktop.controls import caption, column, frame, icon_button, label, row
from stillroom.desktop.icons import icon
from stillroom.desktop.notices import Notice
from stillroom.desktop.theme import GAP, WARNING
from stillroom.tools.capping import capped
from stillroom.tools.tool import ToolResult, ToolStatus

_DETAIL_CHARACTERS = 2500


class ToolPanel(Fold):
    def __init__(self) -> None:
        super().__init__("Tool Use", rows := column(margin=GAP + 2))
        self._rows = rows
        self._results: list[ToolResult] = []
        self._running: str | None = None
        self._finished = False

    @property
    def headline(self) -> str:
        return self._toggle.accessibleName()

    def start(self, tool_name: str) -> None:
        self._running = tool_name
        self._refresh()

    def add(self, result: ToolResult) -> None:
        self._running = None
        self._results.append(result)
        if result.changed:
            self._layout.addWidget(Notice(result.summary, sign="circle-check"))
        self._refresh()

    def finish(self, results: Sequence[ToolResult]) -> None:
        self._finished, self._running = True, None
        for result in results[len(self._results) :]:
            self.add(result)
        self._refresh()

    def _refresh(self) -> None:
        unsuccessful = [result.status for result in self._results if result.status is not ToolStatus.OK]
        facts = [
            f"Tool Use: {counted(len(self._results) + bool(self._running), 'call')}",
            *(f"{unsuccessful.count(status)} {status}" for status in dict.fromkeys(unsuccessful)),
            *([f"{self._running}…"] if self._running else []),
            *([changes_in_words(self._results)] if self._finished else []),
        ]
        self._toggle.setText(caption(" " + "  ·  ".join(facts)))
        self._toggle.setAccessibleName(", ".join(facts))
        self.setVisible(bool(self._results or self._running))
        if not self._body.isHidden():  # Rows are built only when they are looked at.
            for result in self._results[self._rows.count() :]:
                self._rows.addWidget(_call_row(result))


def _call_row(result: ToolResult) -> QWidget:
    sign = QLabel()
    sign.setPixmap(
        (icon("circle-check") if result.status is ToolStatus.OK else icon("triangle-alert", WARNING)).pixmap(16)
    )
    facts = capped({"arguments": result.arguments, "result": result.result}, _DETAIL_CHARACTERS)
    details = label(json.dumps(facts, indent=2, ensure_ascii=False), "key", selectable=True)
    more = icon_button("info", f"Details of {result.tool_name}", lambda: details.setVisible(details.isHidden()))
    words = column(label(f"{result.tool_name}: {result.status}", "heading"), label(result.summary, "muted"), gap=0)
    top = row(sign, words, more)
    top.setStretch(1, 1)
    whole = frame(column(top, details))
    details.hide()
    return whole

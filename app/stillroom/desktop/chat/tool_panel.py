"""The Tool Use panel above an answer, and the receipts for what was really changed."""

import json

from PySide6.QtWidgets import QLabel, QWidget

from stillroom.agent.events import changes_in_words
from stillroom.desktop.chat.fold import Fold
from stillroom.desktop.controls import caption, column, frame, icon_button, label, row
from stillroom.desktop.icons import icon
from stillroom.desktop.notices import Notice
from stillroom.desktop.theme import GAP, WARNING
from stillroom.state.turn import TurnState
from stillroom.tools.capping import capped
from stillroom.tools.tool import ToolResult, ToolStatus

_DETAIL_CHARACTERS = 2500
_LEAST_WIDTH = 120


class ToolPanel(Fold):
    def __init__(self) -> None:
        super().__init__("Tool Use", column(rows := column(), changes := label(role="muted"), margin=GAP + 2))
        self._rows, self._changes = rows, changes
        self._state = TurnState("")
        self._seen = 0

    @property
    def headline(self) -> str:
        return self._toggle.accessibleName()

    def show_state(self, state: TurnState) -> None:
        self._state = state
        for result in state.calls[self._seen :]:
            if result.changed:
                self._layout.addWidget(Notice(result.summary, sign="circle-check"))
        self._seen = len(state.calls)
        self._refresh()

    def _refresh(self) -> None:
        state = self._state
        self._toggle.setText(caption(f" Tool Use: {'  ·  '.join(state.tool_use)}"))
        self._toggle.setAccessibleName(f"Tool Use: {', '.join(state.tool_use)}")
        self._toggle.setMinimumWidth(_LEAST_WIDTH)
        self.setVisible(bool(state.calls or state.running))
        if not self._body.isHidden():  # Rows are built only when they are looked at.
            self._changes.setText(f"{changes_in_words(state.calls).capitalize()}.")
            for result in state.calls[self._rows.count() :]:
                self._rows.addWidget(_call_row(result))


def _call_row(result: ToolResult) -> QWidget:
    sign = QLabel()
    sign.setPixmap(
        (icon("circle-check") if result.status is ToolStatus.OK else icon("triangle-alert", WARNING)).pixmap(16)
    )
    facts = capped(
        {"tool": result.tool_name, "status": result.status, "arguments": result.arguments, "result": result.result},
        _DETAIL_CHARACTERS,
    )
    details = label(json.dumps(facts, indent=2, ensure_ascii=False), "key", selectable=True)
    more = icon_button("info", f"Details of {result.tool_name}", lambda: details.setVisible(details.isHidden()))
    top = row(sign, label(result.summary), more)
    top.setStretch(1, 1)
    whole = frame(column(top, details))
    details.hide()
    return whole

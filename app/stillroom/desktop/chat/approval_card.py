"""The card that asks before a tool deletes, publishes or sends."""

import contextlib
import queue
import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from stillroom.core.errors import Cancelled
from stillroom.desktop.controls import button, clear, column, label, row, styled
from stillroom.desktop.tasks import Tasks
from stillroom.desktop.theme import MARGIN
from stillroom.tools.approval import Approval, Decision

_CAPTIONS = {
    Decision.DENY: "Don't allow",
    Decision.ONCE: "Allow once",
    Decision.FOR_CHAT: "Allow for this chat",
    Decision.ALWAYS: "Always allow",
}
_MOST_LINES = 8


Decide = Callable[[Decision], object]


def wait_for_decision(tasks: Tasks, ask: Callable[[Decide], object], stop: threading.Event) -> Decision:
    """Runs on the call's thread, which waits here while `ask` puts the question on the UI thread."""
    decisions: queue.SimpleQueue[Decision] = queue.SimpleQueue()
    tasks.post(lambda: ask(decisions.put))
    while not stop.is_set():
        with contextlib.suppress(queue.Empty):
            return decisions.get(timeout=0.05)
    raise Cancelled


class ApprovalCard(QFrame):
    """It does not take the focus, so a key meant for the composer cannot answer it."""

    def __init__(self, approval: Approval, decide: Decide) -> None:
        super().__init__()
        layout = column(label(f"Stillroom wants to {approval.action}", "heading"), margin=MARGIN)
        if approval.host:
            layout.addWidget(label(f"This text will be sent to {approval.host}:"))
        self.text = styled(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "exact")
        self.text.setPlainText(approval.text)
        self.text.setAccessibleName("What this covers")
        lines = sum(1 + len(line) // 70 for line in approval.text.split("\n"))
        self.text.setFixedHeight(min(lines, _MOST_LINES) * (self.fontMetrics().lineSpacing() + 1) + 24)
        layout.addWidget(self.text)
        layout.addLayout(row(*(button(_CAPTIONS[each], partial(decide, each)) for each in approval.choices), None))
        styled(self, "caution").setLayout(layout)
        self.text.setVisible(bool(approval.text))


class Approvals(QWidget):
    """Where a call that is made outside a chat shows its card."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._cards = column()
        self.setLayout(self._cards)

    def ask(self, stop: threading.Event, approval: Approval) -> Decision:
        """On the call's thread."""
        return wait_for_decision(self._tasks, partial(self._show, approval), stop)

    def clear(self) -> None:
        clear(self._cards)

    def _show(self, approval: Approval, decide: Decide) -> None:
        def answer(decision: Decision) -> None:
            self.clear()
            decide(decision)

        self._cards.addWidget(ApprovalCard(approval, answer))

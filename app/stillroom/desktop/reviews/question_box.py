"""Ask the open review a question, like a sheet."""

import threading
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from stillroom.core.citation import CitedText
from stillroom.core.text import as_markdown
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.answer_text import AnswerText
from stillroom.desktop.controls import column, field, frame, icon_button, row, scrolling
from stillroom.reviews.query_tool import QUERY_REVIEW
from stillroom.tools.tool import Caller, ToolResult, ToolStatus

_ANSWER_HEIGHT = 150


class QuestionBox(QWidget):
    def __init__(self, backend: Backend, review_id: Callable[[], str | None]) -> None:
        super().__init__()
        self._backend, self._review_id = backend, review_id
        self._stop = threading.Event()
        self.question, self.answer = field("Ask about this table"), AnswerText()
        reading = scrolling(frame(column(self.answer, None)))
        self._result = frame(row(reading, column(icon_button("x", "Close the answer", self.reset), None)))
        self._result.setFixedHeight(_ANSWER_HEIGHT)
        self.setLayout(column(self._result, self.question, gap=4))
        self.question.returnPressed.connect(self._ask)
        self.reset()

    def reset(self) -> None:
        self._stop.set()
        self._result.hide()

    def _ask(self) -> None:
        backend, asked = self._backend, {"review": self._review_id(), "question": self.question.text().strip()}
        if not asked["question"]:
            return

        def work(stop: threading.Event) -> list[ToolResult]:
            with backend.workspace.foreground.hold():
                sources = backend.workspace.reviews.find(backend.user, str(asked["review"])).source_ids
                caller = Caller(backend.user, stop=stop, sources=lambda: sources)
                return [backend.workspace.toolbox.call(caller, QUERY_REVIEW, asked)]

        self._stop.set()
        self.answer.show_markdown(CitedText("Going through the rows…"))
        self._result.show()
        self._stop = backend.tasks.stream(work, self._show, lambda: None)

    def _show(self, result: ToolResult) -> None:
        if result.status is not ToolStatus.CANCELLED:
            self.answer.show_markdown(
                result.written or CitedText(as_markdown(result.result.get("error", result.summary)))
            )

"""The turn that is being answered. It goes on while the user looks at something else."""

import threading
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from stillroom.agent.events import AgentEvent, Answer, Finished, Outcome, PassagesFound, Text, Working
from stillroom.chat.chat import Started
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.turn_view import TurnView
from stillroom.desktop.tasks import describe


class Asking(QObject):
    started = Signal()
    """The question is saved, and `chat` is known."""
    passages_found = Signal(object)
    finished = Signal(Answer)
    refused = Signal(str)
    """Nothing was saved. Follows instead of all the other signals."""

    def __init__(
        self, backend: Backend, view: TurnView, chat: str | None, sources: Sequence[str] | None, replacing: int | None
    ) -> None:
        super().__init__(backend)
        self.view = view
        self.chat = chat
        self.stop: threading.Event = backend.tasks.stream(
            lambda stop: backend.workspace.chat.ask(
                backend.user, view.question, chat=chat, sources=sources, replacing=replacing, stop=stop
            ),
            self._handle,
            lambda: None,
            self._fail,
        )

    def _handle(self, event: Started | AgentEvent) -> None:
        match event:
            case Started():
                self.chat, self.view.turn = event.chat, event.turn
                self.started.emit()
            case Working():
                self.view.show_activity(event.activity)
            case PassagesFound():
                self.passages_found.emit(event.passages)
            case Text():
                self.view.append(event.text)
            case Finished():
                self.view.finish(event.answer)
                self.finished.emit(event.answer)

    def _fail(self, error: Exception) -> None:
        if self.view.turn is None:
            self.refused.emit(describe(error))
        else:
            self._handle(Finished(Answer("", Outcome.FAILED, notice=describe(error))))

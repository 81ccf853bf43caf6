"""The turn that is being answered. It goes on while the user looks at something else."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from stillroom.agent.events import (
    AgentEvent,
    Answer,
    Finished,
    Outcome,
    PassagesFound,
    Working,
)
from stillroom.chat.chat import Started
from stillroom.core.faults import describe
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.approval_card import Decide, wait_for_decision
from stillroom.desktop.chat.turn_view import TurnView
from stillroom.solvers.question import OpenPage
from stillroom.tools.approval import Approval, Decision


@dataclass(frozen=True)
class Asked:
    """How the window stood when the question was sent. The fields are those of `Chat.ask`."""

    sources: Sequence[str] | None
    documents: Sequence[str]
    agent: str | None
    skills: Sequence[str]
    replacing: int | None
    open_page: OpenPage | None
    look_further: bool


class Asking(QObject):
    started = Signal()
    """The question is saved, and `chat` is known."""
    passages_found = Signal(object)
    approval_wanted = Signal()
    finished = Signal(Answer)
    refused = Signal(str)
    """Nothing was saved. Follows instead of all the other signals."""

    def __init__(self, backend: Backend, view: TurnView, chat: str | None, asked: Asked) -> None:
        super().__init__(backend)
        self.view = view
        self.chat = chat
        self._tasks = backend.tasks

        def ask(stop: threading.Event) -> Iterator[Started | AgentEvent]:
            approve = partial(self._approve, stop)
            return backend.workspace.chat.ask(
                backend.user,
                view.question,
                chat=chat,
                sources=asked.sources,
                documents=asked.documents,
                agent=asked.agent,
                skills=asked.skills,
                replacing=asked.replacing,
                open_page=asked.open_page,
                look_further=asked.look_further,
                images=view.images,
                is_draft=view.is_draft,
                approve=approve,
                progress=lambda progress: self._tasks.post(partial(view.follow, Working(progress.activity))),
                may_defer=True,
                stop=stop,
            )

        self.stop = backend.tasks.stream(ask, self._handle, lambda: None, self._fail)

    def _approve(self, stop: threading.Event, approval: Approval) -> Decision:
        def ask(decide: Decide) -> None:
            self.view.ask_approval(approval, decide)
            self.approval_wanted.emit()

        return wait_for_decision(self._tasks, ask, stop)

    def _handle(self, event: Started | AgentEvent) -> None:
        self.view.follow(event)
        match event:
            case Started():
                self.chat = event.chat
                self.started.emit()
            case PassagesFound():
                self.passages_found.emit(event.passages)
            case Finished():
                self.finished.emit(event.answer)

    def _fail(self, error: Exception) -> None:
        if self.view.turn is None:
            self.refused.emit(describe(error))
        else:
            self._handle(Finished(Answer("", Outcome.FAILED, notice=describe(error))))

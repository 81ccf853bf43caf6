"""What a turn is asked, and what it has so far."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

from stillroom.agent.events import AgentEvent, Exchange, Outcome, Text, ToolFinished, ToolStarted
from stillroom.core.citation import Passage
from stillroom.core.errors import Cancelled
from stillroom.evidence.excerpts import Sentence
from stillroom.llm.model import ChatModel
from stillroom.tools.tool import Caller, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Request:
    caller: Caller
    question: str
    history: Sequence[Exchange]
    model: ChatModel | None
    temperature: float


@dataclass
class Draft:
    """Enough to finish the turn at any point."""

    started: float = field(default_factory=time.monotonic)
    first_token: float | None = None
    text: str = ""
    calls: list[ToolResult] = field(default_factory=list)
    passages: tuple[Passage, ...] = ()
    shown: list[Sentence] = field(default_factory=list)
    listings: list[str] = field(default_factory=list)
    needs_citations: bool = False
    outcome: Outcome = Outcome.ANSWERED
    notices: list[str] = field(default_factory=list)

    def write(self, text: str) -> Text:
        if self.first_token is None:
            self.first_token = time.monotonic() - self.started
        self.text += text
        return Text(text)

    def call(
        self, toolbox: Toolbox, caller: Caller, name: str, arguments: Any
    ) -> Generator[AgentEvent, None, ToolResult]:
        yield ToolStarted(name)
        self.calls.append(result := toolbox.call(caller, name, arguments))
        self.notices += [notice for notice in result.notices if notice not in self.notices]
        yield ToolFinished(result)
        if result.status is ToolStatus.CANCELLED:
            raise Cancelled
        return result

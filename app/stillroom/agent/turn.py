"""What a turn is asked, and what it has so far."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

from stillroom.agent.events import AgentEvent, Exchange, Outcome, Text, Timing, ToolFinished, ToolStarted
from stillroom.agent.specs.setup import Setup
from stillroom.core.citation import CitedText, Passage
from stillroom.core.errors import Cancelled
from stillroom.core.parts import Part
from stillroom.core.table import Table
from stillroom.evidence.excerpts import Sentence
from stillroom.llm.model import ChatModel, Ending
from stillroom.llm.options import ModelOptions
from stillroom.tools.tool import Caller, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Request:
    caller: Caller
    question: str
    history: Sequence[Exchange]
    model: ChatModel | None
    options: ModelOptions
    setup: Setup
    images: tuple[bytes, ...] = ()
    is_draft: bool = False
    """The question is a text whose claims are to be checked."""
    call: tuple[str, Any] | None = None
    """A tool and its arguments, if all that is left of the turn is a call that was deferred."""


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
    by_model: bool = False
    """Whether the model has written `text`, so that it needs a check."""
    reported: list[ToolResult] = field(default_factory=list)
    written: CitedText | None = None
    """In place of `text`, if its citations are known already."""
    table: Table | None = None
    attachments: tuple[Part, ...] = ()
    ended: float | None = None
    outcome: Outcome = Outcome.ANSWERED
    notices: list[str] = field(default_factory=list)
    reasoning: str = ""
    ending: Ending = field(default_factory=Ending)
    stages: dict[str, float] = field(default_factory=dict)
    _stage: tuple[str, float] | None = None

    def begin(self, stage: str | None) -> None:
        """The time from now on counts for this stage."""
        now = time.monotonic()
        if self._stage:
            name, since = self._stage
            self.stages[name] = self.stages.get(name, 0) + now - since
        self._stage = (stage, now) if stage else None

    def timing(self) -> Timing:
        self.begin(None)
        end = self.ending
        return Timing(self.stages, end.tokens_reused, end.tokens_read, end.tokens_written, end.tokens_per_second)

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

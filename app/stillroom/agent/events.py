"""What happens during a turn, in order. A turn ends in exactly one `Finished`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from stillroom.core.citation import Citation, Passage
from stillroom.core.text import counted
from stillroom.tools.tool import ToolResult


class Outcome(StrEnum):
    ANSWERED = "answered"
    NOT_FOUND = "not found"
    PASSAGES_ONLY = "passages only"
    STOPPED = "stopped"
    FAILED = "failed"


@dataclass(frozen=True)
class Timing:
    """Where a turn's time went."""

    stages: dict[str, float] = field(default_factory=dict)
    """In seconds, in order."""
    tokens_reused: int = 0
    tokens_read: int = 0
    tokens_written: int = 0
    tokens_per_second: float = 0.0


@dataclass(frozen=True)
class Answer:
    text: str
    """Markdown. A marker such as `[1]` stands for the citation of that number."""
    outcome: Outcome
    citations: tuple[Citation, ...] = ()
    passages: tuple[Passage, ...] = ()
    """All that the search found, cited or not."""
    notice: str | None = None
    """A caution or an error. Written by code, never by the model."""
    model: str | None = None
    first_token_seconds: float = 0.0
    """From the question to the first word, leaving out the loading of the model."""
    seconds: float = 0.0
    tools: tuple[ToolResult, ...] = ()
    reasoning: str = ""
    timing: Timing = field(default_factory=Timing)


@dataclass(frozen=True)
class Exchange:
    """An earlier question of the chat, and its answer."""

    question: str
    answer: str


@dataclass(frozen=True)
class Working:
    activity: str


@dataclass(frozen=True)
class PassagesFound:
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class ToolStarted:
    tool_name: str


@dataclass(frozen=True)
class ToolFinished:
    result: ToolResult


@dataclass(frozen=True)
class Text:
    """More of the answer. `Finished` has the whole of it, with its markers."""

    text: str


@dataclass(frozen=True)
class Reasoning:
    """More of what the model thinks before it answers."""

    text: str


@dataclass(frozen=True)
class Finished:
    answer: Answer


AgentEvent = Working | PassagesFound | ToolStarted | ToolFinished | Reasoning | Text | Finished


def changes_in_words(results: Sequence[ToolResult]) -> str:
    """Said of every answer, so that a model's "Saved!" can be seen to be untrue."""
    changes = sum(result.changed for result in results)
    return counted(changes, "change") if changes else "nothing saved or changed"

"""What happens during a turn, in order. A turn ends in exactly one `Finished`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from stillroom.core.calculation import Calculation, Term
from stillroom.core.citation import Citation, Mark, Passage
from stillroom.core.naming import DocumentName
from stillroom.core.parts import Part
from stillroom.core.table import Table
from stillroom.core.text import counted
from stillroom.evidence.attribution import strip_markers
from stillroom.solvers.question import OpenPage
from stillroom.solvers.steps import ToolFinished as ToolFinished
from stillroom.solvers.steps import ToolStarted as ToolStarted
from stillroom.solvers.steps import Working as Working
from stillroom.tools.tool import ToolResult


class Outcome(StrEnum):
    ANSWERED = "answered"
    NOT_FOUND = "not found"
    UNCLEAR = "unclear"
    """Several documents fit the question equally, and the user is asked which is meant."""
    PASSAGES_ONLY = "passages only"
    UNDER_WAY = "under way"
    """A long reading goes on in the background, and its result will take the place of this."""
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
class Coverage:
    """How many documents, of the sources in scope."""

    searched: int = 0
    read_in_full: int = 0
    unreadable: int = 0
    partly_unreadable: int = 0
    indexing: int = 0
    team_left_out: bool = False
    """Its server was away, or Vault Mode was on."""

    @property
    def has_gaps(self) -> bool:
        return bool(self.unreadable or self.partly_unreadable or self.indexing or self.team_left_out)

    def __str__(self) -> str:
        further = {"read in full": self.read_in_full, "unreadable": self.unreadable}
        further |= {"partly unreadable": self.partly_unreadable, "still being indexed": self.indexing}
        facts = [f"Searched {counted(self.searched, 'document')}"]
        facts += (f"{count:,} {state}" for state, count in further.items() if count)
        return "; ".join(facts + ["team sources were left out"] * self.team_left_out)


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
    marks: tuple[Mark, ...] = ()
    """One for each sentence that was checked."""
    coverage: Coverage | None = None
    """None if the library had no part in it."""
    table: Table | None = None
    of_draft: bool = False
    """The question was a draft, and this is that draft with each claim checked."""
    attachments: tuple[Part, ...] = ()
    """Files and images."""
    documents: tuple[DocumentName, ...] = ()
    """Those that it was about. If the outcome is unclear, those among which the user is to choose."""
    is_cut_off: bool = False
    """It reached its length limit."""
    calculation: Calculation | None = None

    @property
    def flagged_text(self) -> str:
        """For where nothing can be underlined: a word after each sentence that did not pass."""
        text = self.text
        for mark in reversed([mark for mark in self.marks if mark.word]):
            text = f"{text[: mark.end]} ({mark.word}){text[mark.end :]}"
        return text


@dataclass(frozen=True)
class Exchange:
    """An earlier question of the chat, and its answer."""

    question: str
    answer: str
    last_cited: OpenPage | None = None
    formula: Term | None = None
    was_marked: bool = False

    @property
    def own_words(self) -> str:
        """The answer without its markers, and without the quotes below it."""
        text = strip_markers(self.answer)
        return "\n".join(line for line in text.splitlines() if not line.startswith(">")).strip() or text


@dataclass(frozen=True)
class PassagesFound:
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Text:
    """More of the answer. `Finished` has the whole of it, with its markers."""

    text: str


@dataclass(frozen=True)
class Reasoning:
    """More of what the model thinks before it answers."""

    text: str


@dataclass(frozen=True)
class Written:
    """The answer is whole, with its markers. Its sentences are checked next."""

    answer: Answer


@dataclass(frozen=True)
class Finished:
    answer: Answer


AgentEvent = Working | PassagesFound | ToolStarted | ToolFinished | Reasoning | Text | Written | Finished


def changes_in_words(results: Sequence[ToolResult]) -> str:
    """Said of every answer, so that a model's "Saved!" can be seen to be untrue."""
    changes = sum(result.changed for result in results)
    words = counted(changes, "change") if changes else "nothing saved or changed"
    if outside := sum(result.acted_outside for result in results):
        return f"{words} here, and {counted(outside, 'call')} that may have changed another system"
    return words

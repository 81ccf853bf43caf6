"""Take down what happens in a turn. It only appends, and an answer can be made from it at any point."""

import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from stillroom.agent.events import AgentEvent, Outcome, PassagesFound, Reasoning, Text, Timing, ToolFinished
from stillroom.core.calculation import Calculation
from stillroom.core.citation import CitedText, Passage
from stillroom.core.naming import DocumentName
from stillroom.core.parts import Part
from stillroom.core.table import Table
from stillroom.evidence.excerpts import Sentence
from stillroom.llm.model import Ending
from stillroom.solvers.findings import Form
from stillroom.solvers.steps import Stage
from stillroom.tools.tool import ToolResult

LOADING = Stage("Loading the model")
"""Its time is left out of the answer's."""


@dataclass(frozen=True)
class Notice:
    """A caution or an error, in words that code has written."""

    text: str


@dataclass(frozen=True)
class Ended:
    """The turn has been stopped, or has failed."""

    outcome: Outcome


@dataclass(frozen=True)
class Grounds:
    """What a model's words rest on, and are checked against."""

    shown: tuple[Sentence, ...] = ()
    reported: tuple[ToolResult, ...] = ()
    form: Form = Form.USUAL
    is_quoted: bool = False
    doubt: str = ""
    is_a_chain: bool = False
    thread: tuple[Passage, ...] = ()


@dataclass(frozen=True)
class Composition:
    """What the answer is made of, in this order: `written`, the text that follows this record, and `listings`."""

    written: CitedText = field(default_factory=CitedText)
    grounds: Grounds | None = None
    """Of the text that follows. Without them, there is none."""
    listings: tuple[str, ...] = ()
    outcome: Outcome = Outcome.ANSWERED
    passages: tuple[Passage, ...] = ()
    documents: tuple[DocumentName, ...] = ()
    """Those that the question was put to, unless that was the whole library."""
    table: Table | None = None
    attachments: tuple[Part, ...] = ()
    calculation: Calculation | None = None


Private = Stage | Notice | Ended | Composition | Ending
Record = AgentEvent | Private
T = TypeVar("T")
Recorded = Generator[Record, None, T]
"""A stage of a turn. It yields what happens, and returns its result."""


class Recorder:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._log: list[tuple[float, Record]] = []

    def note(self, record: Record) -> None:
        self._log.append((time.monotonic() - self._started, record))

    def follow(self, records: Iterator[Record]) -> Iterator[AgentEvent]:
        """Take them all down, and pass on those that a front end shows."""
        for record in records:
            self.note(record)
            if not isinstance(record, Private):
                yield record

    def of_kind(self, kind: type[T]) -> list[T]:
        return [record for _, record in self._log if isinstance(record, kind)]

    @property
    def composition(self) -> Composition:
        found = [Composition(passages=each.passages) for each in self.of_kind(PassagesFound)]
        return [Composition(), *found, *self.of_kind(Composition)][-1]

    @property
    def outcome(self) -> Outcome:
        return next((each.outcome for each in self.of_kind(Ended)), self.composition.outcome)

    @property
    def prose(self) -> str:
        """The text since the last composition."""
        texts: list[str] = []
        for _, record in self._log:
            if isinstance(record, Composition):
                texts.clear()
            elif isinstance(record, Text):
                texts.append(record.text)
        return "".join(texts) if self.composition.grounds else ""

    @property
    def reasoning(self) -> str:
        return "".join(each.text for each in self.of_kind(Reasoning)).strip()

    @property
    def calls(self) -> list[ToolResult]:
        return [each.result for each in self.of_kind(ToolFinished)]

    @property
    def notices(self) -> list[str]:
        told = (
            [record.text] if isinstance(record, Notice) else record.result.notices
            for _, record in self._log
            if isinstance(record, Notice | ToolFinished)
        )
        return list(dict.fromkeys(text for each in told for text in each))

    @property
    def ending(self) -> Ending:
        return [Ending(), *self.of_kind(Ending)][-1]

    def seconds(self) -> tuple[float, float]:
        """Until the first word, and until now."""
        loading, now = self.timing().stages.get(LOADING.name, 0), time.monotonic() - self._started
        first = next((at for at, record in self._log if isinstance(record, Text)), now)
        return first - loading, now - loading

    def timing(self) -> Timing:
        begun = [(at, record.name) for at, record in self._log if isinstance(record, Stage)]
        begun[:1] = [(0.0, name) for _, name in begun[:1]]  # So that they add up to the whole turn.
        ends, stages = [*(at for at, _ in begun[1:]), time.monotonic() - self._started], dict[str, float]()
        for (start, name), end in zip(begun, ends, strict=False):
            stages[name] = stages.get(name, 0) + end - start
        last = self.ending
        return Timing(stages, last.tokens_reused, last.tokens_read, last.tokens_written, last.tokens_per_second)

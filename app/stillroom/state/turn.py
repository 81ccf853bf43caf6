"""A turn as it is shown: what has happened so far, in words that a newcomer knows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from stillroom.agent.events import (
    AgentEvent,
    Answer,
    Finished,
    Outcome,
    PassagesFound,
    Reasoning,
    Text,
    ToolFinished,
    ToolStarted,
    Working,
    Written,
    changes_in_words,
)
from stillroom.chat.chat import Started
from stillroom.core.citation import CitedText, Passage
from stillroom.core.text import as_markdown, counted, shorten
from stillroom.solvers.library import SEARCH_DOCUMENT, SEARCHES
from stillroom.tools.tool import ToolResult, ToolStatus

_LONGEST_DEED = 60


@dataclass
class TurnState:
    question: str
    turn: int | None = None
    images: Sequence[bytes] = ()
    is_draft: bool = False
    activity: str = ""
    """What the user is waiting for. Empty while the answer comes in."""
    found: Sequence[Passage] = ()
    """Something to read until the answer begins."""
    reasoning: str = ""
    calls: list[ToolResult] = field(default_factory=list)
    running: str = ""
    """The name of the tool that is being called."""
    text: CitedText = field(default_factory=CitedText)
    written: Answer | None = None
    """Its citations can be opened while its sentences are being checked."""
    answer: Answer | None = None

    def apply(self, event: Started | AgentEvent) -> None:
        match event:
            case Started():
                self.turn = event.turn
            case Working():
                self.activity = event.activity
            case PassagesFound():
                self.found = event.passages
            case ToolStarted():
                self.running = event.tool_name
            case ToolFinished():
                self.running, self.calls = "", [*self.calls, event.result]
            case Reasoning():
                self.activity, self.reasoning = "Thinking", self.reasoning + event.text
            case Text():
                self.activity, self.found, self.text = "", (), CitedText(self.text.text + event.text)
            case Written(answer):
                self.activity, self.written = "Checking each sentence", answer
                self.text = CitedText(answer.text, answer.citations)
            case Finished(answer):
                self.answer, self.activity, self.found, self.running = answer, "", (), ""
                self.calls, self.reasoning = list(answer.tools), answer.reasoning
                self.text = CitedText(_own_text(answer), answer.citations, answer.marks)

    @property
    def tool_use(self) -> list[str]:
        """What the tools have done, in brief. A change has a receipt of its own, and is only counted here."""
        done = [each for each in self.calls if each.status is ToolStatus.OK]
        searched = {
            each.arguments["documentId"] for each in done if each.tool_name == SEARCH_DOCUMENT and each.arguments
        }
        others = [each for each in done if each.tool_name not in SEARCHES]
        facts = (
            [f"Searched {counted(len(searched), 'document') if searched else 'your documents'}"]
            if done != others
            else []
        )
        facts += dict.fromkeys(
            shorten(each.summary.partition(". ")[0], _LONGEST_DEED).rstrip(".") for each in others if not each.changed
        )
        failed = [each.status for each in self.calls if each.status is not ToolStatus.OK]
        facts = [*facts[-2:], *(f"{failed.count(status)} {status}" for status in dict.fromkeys(failed))]
        if self.running:
            facts.append("searching…" if self.running in SEARCHES else f"{self.running.replace('_', ' ')}…")
        if self.answer and any(each.changed or each.acted_outside for each in self.calls):
            facts.append(changes_in_words(self.calls))
        return facts


def _own_text(answer: Answer) -> str:
    """Without what stands beside it: the receipts, and the buttons for the documents that a question could mean."""
    if answer.outcome is Outcome.UNCLEAR:
        return answer.text.partition("\n")[0]
    receipts = {as_markdown(each.summary) for each in answer.tools if each.changed}
    return (
        answer.text if answer.marks else "\n\n".join(each for each in answer.text.split("\n\n") if each not in receipts)
    )

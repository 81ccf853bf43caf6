"""The verdict on an answer as a whole, in one plain line. It follows from the answer's marks, and so is not saved."""

from dataclasses import dataclass
from enum import StrEnum

from stillroom.agent.events import Answer, Outcome
from stillroom.core.citation import Mark, Verdict
from stillroom.core.text import counted
from stillroom.tools.tool import ToolStatus

UNEXPLAINED = "Nothing that was found in your documents bears this out."
_NOT_CHECKED = "These are the model's own words, and were not held against your documents."
_NOT_ALL_READ = "Some documents are unreadable, in whole or in part, or are still being indexed."


class Standing(StrEnum):
    CONFIRMED = "Confirmed by the quoted words"
    WORKED_OUT = "Worked out by code from the rows and cells that are named"
    REPORTED = "Told by code, from what the tools returned"
    CHECK = "Check this"
    NOT_CHECKED = "Not checked"
    NOT_FOUND = "Not found"


@dataclass(frozen=True)
class Assessment:
    standing: Standing
    verdict: Verdict = Verdict.EVIDENCE_FOUND
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.standing}. {self.reason}".strip()


def assess(answer: Answer) -> Assessment | None:
    """None for a draft, whose claims stand each for itself, and for a turn that has come to no answer."""
    if answer.of_draft or not answer.text or answer.outcome not in (Outcome.ANSWERED, Outcome.NOT_FOUND):
        return None
    flagged = sorted((each for each in answer.marks if each.word), key=lambda m: m.verdict is not Verdict.CONTRADICTED)
    if answer.outcome is Outcome.NOT_FOUND:
        reason = flagged[0].reason if flagged else _NOT_ALL_READ * _has_gaps(answer)
        return Assessment(Standing.NOT_FOUND, Verdict.UNCERTAIN if reason else Verdict.EVIDENCE_FOUND, reason)
    if flagged:
        return Assessment(Standing.CHECK, flagged[0].verdict, _why(flagged, len(answer.marks)))
    if unread := next((each for each in answer.marks if each.is_unchecked), None):
        return Assessment(Standing.NOT_CHECKED, Verdict.UNCERTAIN, unread.reason)
    if answer.marks:
        is_worked_out = answer.calculation or any(call.result.get("sql") for call in answer.tools)
        return Assessment(Standing.WORKED_OUT if is_worked_out else Standing.CONFIRMED)
    if any(call.conclusive or call.changed or call.status is ToolStatus.DENIED for call in answer.tools):
        return Assessment(Standing.REPORTED)
    return Assessment(Standing.NOT_CHECKED, Verdict.UNCERTAIN, _NOT_CHECKED)


def _why(flagged: list[Mark], marks: int) -> str:
    count = f"{len(flagged):,} of {counted(marks, 'sentence')} did not pass. " * (marks > 1)
    return count + (flagged[0].reason or UNEXPLAINED)


def _has_gaps(answer: Answer) -> bool:
    """A search of named documents has its own mark if one of them has."""
    read = answer.coverage
    return bool(read and not answer.documents and (read.unreadable or read.partly_unreadable or read.indexing))

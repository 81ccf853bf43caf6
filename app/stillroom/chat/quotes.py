"""The one rule for all that reads saved chats: no word of a document that is deleted or closed to the user is shown."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

from stillroom.agent.events import Answer
from stillroom.evidence.attribution import strip_markers
from stillroom.knowledge.terms import stems, telling_words
from stillroom.tools.tool import ToolResult

REMOVED = "This answer quoted a document that has been deleted, and was removed."
WITHHELD = "This answer draws on a document that is no longer shared with you, or whose team cannot be asked just now."
_HIDDEN_CALL = "Its details are not shown."


@dataclass(frozen=True)
class Saved:
    """A turn as it is stored."""

    id: int
    question: str
    answer: Answer
    history: frozenset[int] | None
    """The earlier turns that the model was shown. None stands for all of them."""
    source_ids: frozenset[str]


@dataclass(frozen=True)
class Closed:
    deleted: Set[str] = frozenset()
    withheld: Set[str] = frozenset()
    sources: Set[str] = frozenset()
    """Those that the user may no longer read. Even a tool's error can name what is in them."""


def quoted_documents(answer: Answer) -> set[str]:
    worked = answer.calculation
    figures = (*worked.formula.figures, *worked.candidates) if worked else ()
    citations = (*answer.citations, *(each.citation for each in figures if each.citation))
    passages = (*answer.passages, *(citation.passage for citation in citations))
    found = {passage.document_id for passage in passages if passage.source_id}
    return found.union((each.id for each in answer.documents), *(call.quoted for call in answer.tools))


def whereabouts(answer: Answer) -> dict[str, tuple[str, str]]:
    """The source and the name of each document that it has a passage of."""
    passages = [
        *answer.passages,
        *(c.passage for c in answer.citations),
        *(p for t in answer.tools for p in t.citations),
    ]
    return {passage.document_id: (passage.source_id, passage.document) for passage in passages if passage.source_id}


def screened(turns: Sequence[Saved], closed: Closed) -> list[Answer]:
    """The answers of one chat, in order, as they may be shown. One that loses nothing is returned as it is.

    A turn is touched if it found a closed document, or if the model was shown an earlier answer that has been taken.
    It then loses its tools' details and its reasoning. It keeps its text only if that rests on open documents.
    """
    documents, answers = closed.deleted | closed.withheld, list[Answer]()
    taken: dict[int, tuple[str, str]] = {}
    """The text of each answer that has been taken, and why."""
    for turn in turns:
        answer, hit = turn.answer, documents & quoted_documents(turn.answer)
        shown = [each for id, each in taken.items() if turn.history is None or id in turn.history]
        # Format 1 left a removed answer's words in the queries that followed it.
        follows_a_removal = turn.history is None and any(each.notice == REMOVED for each in answers)
        if hit or shown or follows_a_removal or closed.sources & turn.source_ids:
            answer = _without_details(answer, documents)
        if (hit or shown) and not _stands_without(turn, hit, (text for text, _ in shown)):
            is_for_good = hit & closed.deleted or any(why == REMOVED for _, why in shown)
            taken[turn.id] = answer.text, (notice := REMOVED if is_for_good else WITHHELD)
            answer = replace(answer, text="", citations=(), marks=(), table=None, attachments=(), notice=notice)
        answers.append(answer)
    return answers


def _without_details(answer: Answer, documents: Set[str]) -> Answer:
    """Only the fields that are named here are kept of a call, so that a new field is hidden until it is added."""
    calls = tuple(
        ToolResult(
            call.tool_name,
            call.status,
            _HIDDEN_CALL,
            citations=tuple(passage for passage in call.citations if passage.document_id not in documents),
            changed=call.changed,
            documents=tuple(id for id in call.documents if id not in documents),
            acted_outside=call.acted_outside,
        )
        for call in answer.tools
    )
    passages = tuple(passage for passage in answer.passages if passage.document_id not in documents)
    about = tuple(each for each in answer.documents if each.id not in documents)
    return replace(answer, passages=passages, reasoning="", tools=calls, documents=about, calculation=None)


def _stands_without(turn: Saved, documents: Set[str], earlier_answers: Iterable[str]) -> bool:
    """Whether the answer cites only other documents, and has no word that only the closed texts could have given it."""
    answer = turn.answer
    resting_on = {citation.passage.document_id for citation in answer.citations}
    if not resting_on or documents & resting_on.union(*(call.documents for call in answer.tools)):
        return False
    passages = {*answer.passages, *(passage for call in answer.tools for passage in call.citations)}
    passages.update(citation.passage for citation in answer.citations)
    texts = {passage: f"{passage.document} {passage.heading} {passage.text}" for passage in passages}
    closed = _words([*earlier_answers, *(text for each, text in texts.items() if each.document_id in documents)])
    known = _words([turn.question, *(text for each, text in texts.items() if each.document_id not in documents)])
    return not _words([answer.text]) & (closed - known)


def _words(texts: Iterable[str]) -> set[str]:
    return set(stems([" ".join(telling_words(strip_markers(" ".join(texts))))])[0])

"""Search the library for every message. Left to itself, a small model seldom thinks of it."""

import itertools
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass

from stillroom.agent.events import AgentEvent
from stillroom.agent.turn import Draft, Request
from stillroom.builtin.research import SEARCH
from stillroom.core.citation import Passage
from stillroom.core.errors import StillroomError
from stillroom.core.text import shorten
from stillroom.evidence.attribution import strip_markers
from stillroom.evidence.excerpts import bears_on
from stillroom.knowledge.terms import telling_words
from stillroom.tools.tool import ToolStatus
from stillroom.tools.toolbox import Toolbox

_MOST_PASSAGES = 6
_TOPIC_CHARACTERS = 200
_WHOLE_QUESTION_WORDS, _SURE = 3, 0.5


@dataclass(frozen=True)
class Retrieved:
    queries: list[str]
    passages: tuple[Passage, ...]
    """Empty when nothing bears on the question."""
    stands_alone: bool
    """Something bears on the question even without the ones before it."""


def retrieve(toolbox: Toolbox, request: Request, draft: Draft) -> Generator[AgentEvent, None, Retrieved]:
    """Search for the question alone and with what was just said, since only the model can tell a follow-up."""
    queries = [request.question]
    if SEARCH not in request.setup.tools:
        return Retrieved(queries, (), False)
    if history := request.history:
        topic = [*(exchange.question for exchange in history[-2:]), strip_markers(history[-1].answer)]
        queries.append(" ".join([request.question, *(shorten(text, _TOPIC_CHARACTERS) for text in topic)]))
    relevant = []
    for query in queries:
        result = yield from draft.call(toolbox, request.caller, SEARCH, {"query": query})
        if result.status is not ToolStatus.OK:
            raise StillroomError(result.summary)
        relevant.append(result.citations if bears_on(query, result.citations) else ())
        if _is_answered_alone(query, result.citations):  # What was just said would only draw it back to that.
            del queries[len(relevant) :]
            break
    return Retrieved(queries, interleave(relevant)[:_MOST_PASSAGES], bool(relevant[0]))


def _is_answered_alone(question: str, passages: Sequence[Passage]) -> bool:
    return len(telling_words(question)) >= _WHOLE_QUESTION_WORDS and any(each.relevance >= _SURE for each in passages)


def interleave(results: Iterable[Sequence[Passage]]) -> tuple[Passage, ...]:
    """The best of each result, then the second best, and so on; each passage once."""
    merged: dict[tuple[str, int, str], Passage] = {}
    for passage in filter(None, itertools.chain.from_iterable(itertools.zip_longest(*results))):
        merged.setdefault((passage.document_id, passage.start, passage.text), passage)
    return tuple(merged.values())

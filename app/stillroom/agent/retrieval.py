"""Search the library for every message. Left to itself, a small model seldom thinks of it."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from stillroom.agent.request import Request
from stillroom.core.citation import Passage
from stillroom.core.text import shorten
from stillroom.evidence.excerpts import bears_on
from stillroom.knowledge.terms import telling_words
from stillroom.solvers.library import SEARCH, Library
from stillroom.solvers.steps import Steps
from stillroom.tools.tool import ToolResult

_MOST_PASSAGES = 6
_TOPIC_CHARACTERS = 200
_WHOLE_QUESTION_WORDS, _SURE = 3, 0.5


@dataclass(frozen=True)
class Retrieved:
    wordings: tuple[str, ...]
    passages: tuple[Passage, ...] = ()
    """Empty when nothing bears on the question."""
    first: tuple[Passage, ...] = ()
    """What bears on the question even without the ones before it."""
    calls: tuple[ToolResult, ...] = ()
    compared: tuple[str, ...] = ()
    """The ids of two documents that the model has taken the question to be about."""

    @property
    def stands_alone(self) -> bool:
        return bool(self.first)


def retrieve(library: Library, request: Request) -> Steps[Retrieved]:
    """Search for the question alone and with what was just said, since only the model can tell a follow-up."""
    wordings = [request.question]
    if SEARCH not in request.setup.tools:
        return Retrieved(tuple(wordings))
    if history := request.history:
        topic = [*(exchange.question for exchange in history[-2:]), history[-1].own_words]
        wordings.append(" ".join([request.question, *(shorten(text, _TOPIC_CHARACTERS) for text in topic)]))
    calls, relevant = [], []
    for wording in wordings:
        calls.append(result := (yield from library.search(wording)))
        relevant.append(result.citations if bears_on(wording, result.citations) else ())
        if _is_whole_question(wording, result.citations):  # What was just said would only draw it back to that.
            break
    most = max(_MOST_PASSAGES, len(relevant[0])) if request.looks_further else _MOST_PASSAGES
    return Retrieved(tuple(wordings[: len(calls)]), interleave(relevant)[:most], relevant[0], tuple(calls))


def _is_whole_question(question: str, passages: Sequence[Passage]) -> bool:
    return len(telling_words(question)) >= _WHOLE_QUESTION_WORDS and any(each.relevance >= _SURE for each in passages)


def interleave(results: Iterable[Sequence[Passage]]) -> tuple[Passage, ...]:
    """The best of each result, then the second best, and so on; each passage once."""
    merged: dict[tuple[str, int, str], Passage] = {}
    for passage in filter(None, itertools.chain.from_iterable(itertools.zip_longest(*results))):
        merged.setdefault(passage.identity, passage)
    return tuple(merged.values())

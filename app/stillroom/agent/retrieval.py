"""Find the passages for a question, which may lean on the ones before it."""

import itertools
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.agent.events import Exchange
from stillroom.core.citation import Passage
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.evidence.attribution import strip_markers
from stillroom.evidence.excerpts import bears_on
from stillroom.knowledge.search import Search

PASSAGES = 5
_TOPIC_CHARACTERS = 200


@dataclass(frozen=True)
class Retrieved:
    queries: list[str]
    passages: tuple[Passage, ...]
    """Empty when nothing bears on the question."""


def retrieve(
    search: Search,
    principal: Principal,
    question: str,
    history: Sequence[Exchange],
    sources: Sequence[str] | None,
    stop: threading.Event,
) -> Retrieved:
    """Search for the question alone and with what was just said, since only the model can tell a follow-up."""
    queries = [question]
    if history:
        topic = [*(exchange.question for exchange in history[-2:]), strip_markers(history[-1].answer)]
        queries.append(" ".join([question, *(shorten(text, _TOPIC_CHARACTERS) for text in topic)]))
    results = [search.find(principal, query, sources, PASSAGES, stop=stop) for query in queries]
    relevant = [found for query, found in zip(queries, results, strict=True) if bears_on(query, found)]
    merged: dict[tuple[str, int], Passage] = {}
    for passage in filter(None, itertools.chain.from_iterable(itertools.zip_longest(*relevant))):
        merged.setdefault((passage.document_id, passage.start), passage)
    return Retrieved(queries, tuple(merged.values())[: PASSAGES + len(queries) - 1])

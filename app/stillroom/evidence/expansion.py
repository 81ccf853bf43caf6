"""Have the model put a query in other words, and merge what each wording finds."""

import json
import threading
from collections.abc import Sequence
from dataclasses import replace

from stillroom.core.citation import Passage
from stillroom.core.text import shorten
from stillroom.llm.model import ChatModel, Message
from stillroom.tools.arguments import parameters

_VARIANT = {"type": "string", "minLength": 3, "maxLength": 120}
_SCHEMA = parameters({"first": _VARIANT, "second": _VARIANT})
_INSTRUCTIONS = (
    Message("system", "You write two short search queries for a question, in the words that a document would use."),
    Message("user", "Can I bring my dog to the flat?"),
    Message(
        "assistant", '{"first": "keeping pets on the premises", "second": "animals need the consent of the owner"}'
    ),
)
_VARIANT_SHARE = 0.95
"""Between equals, the user's own words win."""


def variants(model: ChatModel, query: str, stop: threading.Event) -> list[str]:
    written = model.fill([*_INSTRUCTIONS, Message("user", shorten(query, 600), fixed=0)], _SCHEMA, stop)
    return [text for text in dict.fromkeys(json.loads(written).values()) if text != query]


def merged(own: Sequence[Passage], others: Sequence[Passage]) -> list[Passage]:
    """Each passage once, with its best score."""
    every = [*own, *(replace(passage, score=passage.score * _VARIANT_SHARE, exact=0) for passage in others)]
    best: dict[tuple[str, int], Passage] = {}
    for passage in sorted(every, key=lambda passage: (passage.exact, passage.score), reverse=True):
        best.setdefault((passage.document_id, passage.start), passage)
    return list(best.values())

"""Which tools the model is told of. The first are always listed, so that the start of its prompt never changes."""

import threading
from collections.abc import Sequence

from stillroom.encoders.embedder import Embedder
from stillroom.knowledge.terms import keyword_scores
from stillroom.tools.tool import Tool

ALWAYS_LISTED = 23
_RELEVANT = 3
_LEAST_SCORE = 0.25


class Likeness:
    """Similarities to texts that come up again and again, each of which is embedded once."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: dict[str, bytes] = {}

    def to(self, request: str, texts: Sequence[str], stop: threading.Event) -> list[float]:
        from stillroom.encoders.closeness import similarities

        new = [text for text in texts if text not in self._vectors]
        wanted, *vectors = self._embedder.embed([request, *new], stop)
        self._vectors.update(zip(new, vectors, strict=True))
        return similarities(wanted, [self._vectors[text] for text in texts], self._embedder.profile(stop))


def relevant_others(request: str, offered: Sequence[Tool], likeness: Likeness, stop: threading.Event) -> list[Tool]:
    """The few that suit the request, of those that are not always listed."""
    if not (others := offered[ALWAYS_LISTED:]):
        return []
    texts = [f"{tool.name.replace('_', ' ')}: {tool.description}" for tool in others]
    (matches,) = keyword_scores([request], texts)
    scores = likeness.to(request, texts, stop) + 0.2 * matches / (matches.max() or 1)
    return [others[at] for at in (-scores).argsort()[:_RELEVANT] if scores[at] >= _LEAST_SCORE]


def as_menu(tools: Sequence[Tool]) -> str:
    return "\n".join(f"- {tool.name}: {tool.description}" for tool in tools)

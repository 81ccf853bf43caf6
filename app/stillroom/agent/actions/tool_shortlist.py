"""Which tools the model is told of. The usual ones are always listed, so that the start of its prompt never changes."""

import re
import threading
from collections.abc import Mapping, Sequence

from stillroom.core.text import shorten
from stillroom.encoders.base import Embedder
from stillroom.knowledge.terms import keyword_scores
from stillroom.tools.tool import Tool

ALWAYS_LISTED = 23
_RELEVANT = 3
_LEAST_SCORE = 0.3
_DESCRIPTION = 120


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


def always_listed(offered: Sequence[Tool]) -> Sequence[Tool]:
    return offered if len(offered) <= ALWAYS_LISTED else [tool for tool in offered if not tool.is_extra][:ALWAYS_LISTED]


def suitability(request: str, tools: Sequence[Tool], likeness: Likeness, stop: threading.Event) -> dict[str, float]:
    if not tools:
        return {}
    texts = [f"{re.sub('[_-]+', ' ', tool.name)}: {shorten(tool.description, 3 * _DESCRIPTION)}" for tool in tools]
    (matches,) = keyword_scores([request], texts)
    scores = likeness.to(request, texts, stop) + 0.1 * matches / (matches.max() or 1)
    return {tool.name: float(score) for tool, score in zip(tools, scores, strict=True)}


def most_suitable(tools: Sequence[Tool], scores: Mapping[str, float], rivals: Mapping[str, float]) -> list[Tool]:
    """Each costs time to read, so it has to suit the request about as well as its rival does."""
    best = sorted(tools, key=lambda tool: scores[tool.name], reverse=True)[:_RELEVANT]
    least = max(_LEAST_SCORE, scores[best[0].name] - 0.15) if best else 0
    return [tool for tool in best if scores[tool.name] >= max(least, rivals[tool.name])]


def as_menu(tools: Sequence[Tool]) -> str:
    return "\n".join(f"- {tool.name}: {shorten(tool.description, _DESCRIPTION)}" for tool in tools)

"""Decide how much of the passages the model reads. On a CPU, each token is time that the user waits."""

from collections.abc import Sequence

from stillroom.evidence.excerpts import Sentence

CHARACTERS_PER_TOKEN = 4.2
_SECONDS = 1.2
"""What the reading may take when the search is sure."""
_LEAST_TOKENS = 140
"""Below this, too many answers go missing, however slow the machine."""
_SURE, _UNSURE = 0.55, 0.3
"""The best sentence's similarity to the question."""
_WHEN_UNSURE = 2.5


def excerpt_tokens(ranked: Sequence[Sentence], reading_speed: float, most: int) -> int:
    best = max((sentence.similarity for sentence in ranked), default=0)
    doubt = min(1, max(0, (_SURE - best) / (_SURE - _UNSURE)))
    return min(most, int(max(_LEAST_TOKENS, reading_speed * _SECONDS) * (1 + doubt * (_WHEN_UNSURE - 1))))

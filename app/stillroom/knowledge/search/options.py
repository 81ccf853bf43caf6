"""How a search ranks, and how much it returns."""

from dataclasses import dataclass
from enum import StrEnum

from stillroom.core.errors import InvalidInput

MAX_TOP_K = 1000


class Mode(StrEnum):
    HYBRID = "hybrid"
    VECTOR = "vector"
    FULLTEXT = "fulltext"


class Fusion(StrEnum):
    WEIGHTED = "weighted"
    RRF = "rrf"


class Preset(StrEnum):
    PRECISE = "precise"
    BALANCED = "balanced"
    BROAD = "broad"


class Reranker(StrEnum):
    NONE = "none"
    CROSS_ENCODER = "cross-encoder"
    CHAT_MODEL = "chat-model"
    COHERE = "cohere"


class Expansion(StrEnum):
    OFF = "off"
    WHEN_WEAK = "when-weak"
    ALWAYS = "always"


PRESETS = {Preset.PRECISE: (3, 0.4), Preset.BALANCED: (5, 0.3), Preset.BROAD: (10, 0.25)}
"""How many results each has, and their least relevance."""


@dataclass(frozen=True)
class SearchOptions:
    preset: Preset = Preset.BALANCED
    top_k: int = 0
    """Other than 0, it takes the place of the preset, and so lifts its least relevance."""
    min_score: float = 0.0
    mode: Mode = Mode.HYBRID
    fusion: Fusion = Fusion.WEIGHTED
    vector_weight: float = 0.65
    keyword_weight: float = 0.35
    reranker: Reranker = Reranker.NONE
    expansion: Expansion = Expansion.OFF

    def __post_init__(self) -> None:
        if not 0 <= self.top_k <= MAX_TOP_K:
            raise InvalidInput(f"The number of results must be between 1 and {MAX_TOP_K:,}, or 0 for the preset's.")
        if not all(0 <= share <= 1 for share in (self.min_score, self.vector_weight, self.keyword_weight)):
            raise InvalidInput("A score or a weight must be between 0 and 1.")
        if not self.vector_weight + self.keyword_weight:
            raise InvalidInput("The two weights cannot both be 0.")

    @property
    def count(self) -> int:
        return self.top_k or PRESETS[self.preset][0]

    @property
    def min_relevance(self) -> float:
        return 0.0 if self.top_k else PRESETS[self.preset][1]

    @property
    def vector_share(self) -> float:
        hybrid = self.vector_weight / (self.vector_weight + self.keyword_weight)
        return {Mode.HYBRID: hybrid, Mode.VECTOR: 1.0, Mode.FULLTEXT: 0.0}[self.mode]

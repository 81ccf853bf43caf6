"""Which embedder a source uses, and what is known of the vectors that it makes."""

import json
import math
from array import array
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Self

from stillroom.core.from_json import rebuilt
from stillroom.core.remote import REMOTE

DEFAULT_MODEL, MULTILINGUAL_MODEL = "english", "multilingual"
PROBE = "The tenant pays 1,200 euros on the first day of each month, unless the roof is still leaking."
"""Its vector is stored with each index, so this sentence must never change."""
_SAME_PROBE = 0.98
"""Processors round differently, and so do an int8 model and its original."""


class Distance(StrEnum):
    COSINE = "cosine"
    L2 = "l2"
    INNER_PRODUCT = "inner-product"


@dataclass(frozen=True)
class EmbedderChoice:
    model: str = DEFAULT_MODEL
    """One of the two built in; a sentence-transformers model's name on the hub, or its folder; or `remote:NAME`."""
    query_prefix: str = ""
    passage_prefix: str = ""
    distance: Distance | None = None
    """None is the one that the model names."""

    @property
    def is_remote(self) -> bool:
        return self.model.startswith(REMOTE)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return rebuilt(cls, json.loads(text))


@dataclass(frozen=True)
class Profile:
    probe: bytes
    """The vector of `PROBE`."""
    pooling: str = "mean"
    distance: Distance = Distance.COSINE
    unrelated: float = 0.0
    identical: float = 1.0
    """The closeness of two unrelated texts, and of a text to itself. These put all models on one scale."""

    @property
    def dimensions(self) -> int:
        return len(self.probe) // 4

    def made(self, probe: bytes) -> bool:
        """Whether a stored probe came from this very model, with this pooling and prefix."""
        if len(probe) != len(self.probe):
            return False
        ours, theirs = array("f", self.probe), array("f", probe)
        product = sum(a * b for a, b in zip(ours, theirs, strict=True))
        return product >= _SAME_PROBE * math.hypot(*ours) * math.hypot(*theirs)

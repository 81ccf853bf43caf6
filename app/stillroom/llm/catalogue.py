"""The models that Stillroom offers, and which of them suits this machine."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import psutil

from stillroom.core.from_json import rebuilt
from stillroom.core.paths import RESOURCES
from stillroom.llm.model import Randomness
from stillroom.llm.speed import Speed

_RESERVED = 0.9  # A machine sold with 16 GB reports somewhat less.
_PATIENCE_SECONDS = 20
"""For an answer without thinking, which can be switched off."""


@dataclass(frozen=True)
class Recipe:
    """Where to get a model's safetensors, to convert here when the publisher's GGUF cannot be had."""

    repository: str
    revision: str
    quantisation: str
    weights: Mapping[str, str]
    """Each file's SHA-256, by its name."""
    architecture: str
    """As llama.cpp names it. So is the `pre_tokenizer`, which says how text is cut before it is merged into tokens."""
    pre_tokenizer: str
    template_file: str | None = None
    """Without one, the chat template is in the tokenizer's configuration."""


@dataclass(frozen=True)
class Listing:
    id: str
    name: str
    repository: str
    file: str
    size_gb: float
    memory_gb: float
    licence: str
    badges: tuple[str, ...] = ()
    recipe: Recipe | None = None
    projector: str | None = None
    """The file through which it sees images."""
    projector_gb: float = 0.0
    working_gb: float | None = None
    """The weights that each token goes through, if that is not all of them."""
    thinking: Randomness | None = None
    """As its makers advise for its thoughts."""

    @property
    def download_bytes(self) -> int:
        return round((self.size_gb + self.projector_gb) * 1e9)

    def suits(self, memory: int) -> bool:
        return self.memory_gb * 2**30 * _RESERVED <= memory


def read_catalogue() -> list[Listing]:
    """The most capable first."""
    entries = tomllib.loads((RESOURCES / "catalogue.toml").read_text(encoding="utf-8"))["models"]
    return rebuilt(list[Listing], entries)


def machine_memory() -> int:
    return int(psutil.virtual_memory().total)


def recommend(catalogue: Sequence[Listing], memory: int, speed: Speed | None = None) -> Listing:
    """The most capable that fits and is quick enough. A slow computer gets the quickest that can use tools."""
    fitting = [listing for listing in catalogue if listing.suits(memory)] or [catalogue[-1]]
    fitting = [listing for listing in fitting if "tools" in listing.badges] or fitting
    if speed is None:
        return fitting[0]
    waits = [speed.seconds_for(listing.working_gb or listing.size_gb) for listing in fitting]
    return next(
        listing for listing, wait in zip(fitting, waits, strict=True) if wait <= max(_PATIENCE_SECONDS, min(waits))
    )

"""The models that Stillroom offers, and which of them suits this machine."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass

import psutil

from stillroom.core.paths import RESOURCES

_RESERVED = 0.9  # A machine sold with 16 GB reports somewhat less.


@dataclass(frozen=True)
class Recipe:
    """Where to get SmolLM2's safetensors, to convert here when the publisher's GGUF cannot be had."""

    repository: str
    revision: str
    sha256: str
    quantisation: str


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

    def suits(self, memory: int) -> bool:
        return self.memory_gb * 2**30 * _RESERVED <= memory


def read_catalogue() -> list[Listing]:
    """The most capable first."""
    entries = tomllib.loads((RESOURCES / "catalogue.toml").read_text(encoding="utf-8"))["models"]
    for entry in entries:
        entry["badges"] = tuple(entry["badges"])
        entry["recipe"] = Recipe(**entry["recipe"]) if "recipe" in entry else None
    return [Listing(**entry) for entry in entries]


def machine_memory() -> int:
    return int(psutil.virtual_memory().total)


def recommend(catalogue: Sequence[Listing], memory: int) -> Listing:
    return next((listing for listing in catalogue if listing.suits(memory)), catalogue[-1])

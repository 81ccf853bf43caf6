"""Sources and documents as the rest of Stillroom sees them."""

import secrets
from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    QUEUED = "queued"
    EXTRACTING = "extracting"
    CHUNKING = "chunking"
    EMBEDDING = "embedding"
    READY = "ready"
    FAILED = "failed"

    @property
    def settled(self) -> bool:
        return self in (Status.READY, Status.FAILED)


@dataclass(frozen=True)
class Source:
    id: str
    name: str
    description: str
    personal: bool
    """Whether it lives in the user's personal store rather than the library."""


@dataclass(frozen=True)
class Counts:
    ready: int = 0
    indexing: int = 0
    failed: int = 0

    @property
    def total(self) -> int:
        return self.ready + self.indexing + self.failed

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.ready + other.ready, self.indexing + other.indexing, self.failed + other.failed)


@dataclass(frozen=True, slots=True)
class Document:
    status: Status
    id: str
    source_id: str
    name: str
    path: str | None
    sha256: str
    size: int
    added: float
    replaces: str | None
    error: str | None
    warning: str | None
    pages: int | None
    chunks: int


def new_id() -> str:
    """Unique across stores. Twelve characters is the most that sqlite-vec filters on at full speed."""
    return secrets.token_hex(6)

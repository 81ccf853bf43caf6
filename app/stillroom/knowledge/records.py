"""Sources and documents as the rest of Stillroom sees them."""

import operator
import secrets
from dataclasses import astuple, dataclass, field
from enum import StrEnum
from typing import Self

from stillroom.access.rules import Level
from stillroom.core.bib_record import BibRecord
from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal
from stillroom.encoders.profile import EmbedderChoice

CHUNK_SIZES = range(100, 8001)
READER = 2
"""The version of what the readers store. Version 1 kept no structure."""
TEAM_MARK = "t"
"""It starts each id in a team's store, so that such an id is known for one even while the server is away."""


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


class Method(StrEnum):
    STRUCTURAL = "structural"
    """Cut at headings, paragraphs and sentences."""
    FIXED = "fixed"
    """Cut at the last word that fits."""


@dataclass(frozen=True)
class Chunking:
    """Sizes are in characters."""

    method: Method = Method.STRUCTURAL
    size: int = 1024
    overlap: int = 100

    def __post_init__(self) -> None:
        if self.size not in CHUNK_SIZES:
            raise InvalidInput(f"A chunk's size must be from {CHUNK_SIZES[0]} to {CHUNK_SIZES[-1]:,} characters.")
        if not 0 <= self.overlap <= self.size // 2:
            raise InvalidInput(f"The overlap must be from 0 to {self.size // 2:,} characters, half of the size.")

    @classmethod
    def usual(cls, method: Method) -> Self:
        return cls(method, 512, 50) if method is Method.FIXED else cls()


@dataclass(frozen=True)
class Source:
    id: str
    name: str
    description: str
    personal: bool
    """Whether it lives in the user's personal store rather than the library."""
    organisation: str
    creator: str
    chunking: Chunking = Chunking()
    embedder: EmbedderChoice = field(default_factory=EmbedderChoice)
    level: Level = Level.MANAGE
    """What the user who asked for it may do with it."""
    seen_as: str | None = None
    """That user's name in the team, if it lives in the team's store."""

    @property
    def in_team(self) -> bool:
        return self.seen_as is not None

    def is_of(self, viewer: Principal) -> bool:
        return self.creator == (self.seen_as or viewer.user)

    def label(self, viewer: Principal) -> str:
        """Several users can have a source of the same name, and so can the team."""
        notes = ["team"] * self.in_team + [self.creator] * (not self.is_of(viewer))
        return f"{self.name} ({', '.join(notes)})" if notes else self.name


@dataclass(frozen=True)
class Counts:
    ready: int = 0
    indexing: int = 0
    failed: int = 0
    partly_read: int = 0
    """Of those that are ready."""

    @property
    def total(self) -> int:
        return self.ready + self.indexing + self.failed

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(operator.add, astuple(self), astuple(other)))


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
    kind: str
    title: str | None
    author: str | None
    date: str | None
    locked: bool
    """It, or a file in it, waits for a password."""
    rebuilding: bool
    """New chunks are on their way, while the old ones serve."""
    reader: int = READER
    due_for_reread: bool = False
    """It can be searched, and is yet to be read closely: for its structure, its tables' layout or its pictures."""
    record: BibRecord | None = None
    is_corrected: bool = False
    """A person has given its record, so no reader overwrites that."""

    @property
    def shown_date(self) -> str:
        """Of a paper, only the year is sure."""
        return str(self.record.year or "") if self.record and self.record.authors else self.date or ""

    @property
    def cited_as(self) -> str:
        return self.record.cited_as if self.record else ""

    @property
    def full_title(self) -> str:
        """A paper's comes after its authors and year."""
        return ": ".join(filter(None, (self.cited_as, self.title)))

    @property
    def settled(self) -> bool:
        return self.status.settled and not self.rebuilding and not self.due_for_reread


def new_id() -> str:
    """Unique across stores."""
    return secrets.token_hex(6)

"""A document in the trash."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

KEPT_DAYS = 30
KEPT_SECONDS = KEPT_DAYS * 24 * 3600


class Cause(StrEnum):
    REPLACED = "replaced"
    GONE = "gone"
    """Its file has left the followed folder, or the source that it was published from."""


@dataclass(frozen=True)
class Trashed:
    id: str
    """The one that it had as a document, and has again once it is restored."""
    source_id: str
    name: str
    path: str | None
    sha256: str
    size: int
    cause: Cause
    trashed: float

    @property
    def expires(self) -> float:
        return self.trashed + KEPT_SECONDS

    @property
    def label(self) -> str:
        """Several versions have one name."""
        return f"{self.name} (until {datetime.fromtimestamp(self.trashed):%d %b %Y, %H:%M})"

    @property
    def why(self) -> str:
        return "Replaced by another version" if self.cause is Cause.REPLACED else "Its file has gone"


def in_words(entries: list[Trashed]) -> str:
    """What the user is told when these have just gone to the trash."""
    first, kept = entries[0], f"in the trash for {KEPT_DAYS} days"
    if len(entries) > 1:
        return f"{first.name} and {len(entries) - 1:,} more were replaced, or their files have gone. They are {kept}."
    if first.cause is Cause.REPLACED:
        return f"{first.name} was replaced. The earlier one is {kept}."
    return f"The file of {first.name} has gone. The document is {kept}."

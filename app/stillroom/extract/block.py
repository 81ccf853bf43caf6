"""A block of a document's text, which knows its place."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from stillroom.core.structure import Box


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    VERBATIM = auto()
    """Code, or a log. Nothing in it is a clause or a heading."""
    TABLE = auto()
    MARGIN = auto()
    """A running head, a page number or a stamp."""


@dataclass(frozen=True)
class Place:
    part: str = ""
    """The attachment, or the member of an archive."""
    page: int | None = None
    label: str | None = None
    """The number that is printed on the page, where that is another."""


@dataclass(slots=True, eq=False)
class Block:
    kind: Kind
    text: str
    place: Place
    boxes: tuple[Box, ...] = ()
    level: float | None = None
    """Of a heading that the format marks as one. A lower level is a more important heading."""
    gap: str = "\n\n"
    """What stands between it and the block before."""

    rows: Sequence[list[str]] = ()
    """Of a table, each of which is one line of the text."""
    header_rows: int = 0
    header: list[list[str]] = field(default_factory=list)
    """Its first rows, or those of the table that it continues."""
    continues: bool = False

    start: int = 0
    """Where `text` begins in the document's whole text. This and the rest are known once all has been read."""
    headings: tuple[str, ...] = ()
    number: str = ""
    """Of the innermost clause that it is in."""
    opens_section: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def part(self) -> str:
        return self.place.part

    def row_starts(self) -> Iterator[int]:
        """Within `text`."""
        ends = itertools.accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])
        return itertools.chain([0], ends)

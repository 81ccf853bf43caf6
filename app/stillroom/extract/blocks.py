"""What a reader makes of a file: blocks of text that know their place."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from stillroom.core.errors import StillroomError
from stillroom.core.text import one_line, printable, shorten

MAX_CHARACTERS = 50_000_000
CELL_SEPARATOR = " | "
_LONGEST_HEADING = 200

Box = tuple[float, float, float, float]


class Unreadable(StillroomError):
    """The message gives the cause. Whoever shows it names the file."""


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    TABLE = auto()


@dataclass(frozen=True)
class Block:
    kind: Kind
    text: str
    start: int
    """Where `text` begins in the document's whole text."""
    headings: tuple[str, ...]
    page: int | None = None
    box: Box | None = None


@dataclass
class Extraction:
    """A reader adds blocks in reading order; this keeps track of their headings and positions."""

    blocks: list[Block] = field(default_factory=list)
    pages: int | None = None
    warning: str | None = None
    _outline: list[tuple[float, str]] = field(default_factory=list)
    _length: int = 0

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)

    def heading(self, text: str, level: float, page: int | None = None, box: Box | None = None) -> None:
        """A lower level is a more important heading."""
        if text := one_line(text):
            self._outline = [entry for entry in self._outline if entry[0] < level]
            self._outline.append((level, shorten(text, _LONGEST_HEADING)))
            self._add(Kind.HEADING, text, page, box)

    def paragraph(self, text: str, page: int | None = None, box: Box | None = None) -> None:
        self._add(Kind.PARAGRAPH, printable(text).strip(), page, box)

    def table(self, rows: Iterable[Iterable[str]], page: int | None = None, box: Box | None = None) -> None:
        cells = ([one_line(cell) for cell in row] for row in rows)
        self._add(Kind.TABLE, "\n".join(CELL_SEPARATOR.join(row).strip() for row in cells if any(row)), page, box)

    def _add(self, kind: Kind, text: str, page: int | None, box: Box | None) -> None:
        if not text:
            return
        self.blocks.append(Block(kind, text, self._length, tuple(title for _, title in self._outline), page, box))
        self._length += len(text) + 2
        if self._length > MAX_CHARACTERS:
            raise Unreadable(f"It holds more than {MAX_CHARACTERS:,} characters, the limit for one document.")

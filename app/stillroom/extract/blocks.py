"""What a reader makes of a file: blocks of text that know their place."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto

from stillroom.core.amounts import Mark
from stillroom.core.text import one_line, printable, shorten
from stillroom.extract.errors import TooLarge
from stillroom.extract.job import Job
from stillroom.extract.limits import MAX_CHARACTERS
from stillroom.extract.lines import Box
from stillroom.extract.tables import as_line, count_header_rows

PART_SEPARATOR = " / "
HIDDEN_SHEET, HIDDEN_ROW = " (hidden sheet)", "(hidden row)"
_LONGEST_HEADING = 200
_WARNINGS_LISTED = 10

Reading = Iterator[None]
"""A reader of long files yields now and then, to show that it has not hung."""


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    TABLE = auto()


@dataclass(frozen=True)
class Place:
    part: str = ""
    """The attachment, or the member of an archive."""
    page: int | None = None
    label: str | None = None
    """The number that is printed on the page, where that is another."""


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    text: str
    start: int
    """Where `text` begins in the document's whole text."""
    headings: tuple[str, ...]
    place: Place
    box: Box | None = None
    header: str = ""
    """A table's column headers. Its text starts with them, unless it continues an earlier table."""


@dataclass
class About:
    kind: str = ""
    title: str | None = None
    author: str | None = None
    date: str | None = None
    pages: int | None = None


@dataclass
class Extraction:
    """A reader adds blocks in reading order; this keeps track of their headings and positions."""

    job: Job = field(default_factory=Job)
    blocks: list[Block] = field(default_factory=list)
    about: About = field(default_factory=About)
    warnings: list[str] = field(default_factory=list)
    place: Place = Place()
    depth: int = 0
    """How many parts deep the reader is."""
    keeps_values: bool = False
    """Whether a spreadsheet's cells are to come with what they store, which takes longer."""
    hidden_rows: Counter[str] = field(default_factory=Counter)
    """How many each sheet has, by its heading. With `keeps_values` they are only counted, and otherwise labelled."""
    likely_mark: Mark | None = None
    """The decimal mark that the kind of file suggests."""
    _outline: list[tuple[float, str]] = field(default_factory=list)
    _parts: Counter[str] = field(default_factory=Counter)
    _length: int = 0
    _last_table: tuple[tuple[str, int], str] | None = None

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)

    @property
    def warning(self) -> str | None:
        more = len(self.warnings) - _WARNINGS_LISTED
        return " ".join([*self.warnings[:_WARNINGS_LISTED], *([f"And {more:,} more."] if more > 0 else [])]) or None

    def describe(self, title: object = None, author: object = None, when: object = None) -> None:
        """`when` is a date, or text that starts with one in ISO form."""
        self.about.title = shorten(str(title or ""), _LONGEST_HEADING) or None
        self.about.author = shorten(str(author or ""), _LONGEST_HEADING) or None
        try:
            self.about.date = date.fromisoformat(str(when).strip()[:10]).isoformat()
        except ValueError:
            self.about.date = None

    def warn(self, sentence: str) -> None:
        """Own up to something that was not read."""
        self.warnings.append(f"{self.place.part}: {sentence}" if self.place.part else sentence)

    def hidden_row(self, cells: list[str]) -> list[str]:
        """A filter hides rows too, and Excel's sums include them. So they are kept."""
        if not any(cells):
            return cells
        self.hidden_rows[self._outline[-1][1]] += 1
        return cells if self.keeps_values else [*cells, HIDDEN_ROW]

    def turn_to(self, page: int, label: str | None = None) -> None:
        printed = shorten(label or "", 40)
        self.place = Place(self.place.part, page, printed if printed not in ("", str(page)) else None)

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """A file within the file. It has its own pages and metadata, and its name heads its headings."""
        outer = self.place, self.about, self._outline, self.depth
        path = PART_SEPARATOR.join(filter(None, (self.place.part, shorten(name, _LONGEST_HEADING))))
        self._parts[path] += 1  # Attachments may share a name.
        self.place = Place(f"{path} ({self._parts[path]})" if self._parts[path] > 1 else path)
        self.about, self._outline = About(), [entry for entry in self._outline if entry[0] == -math.inf]
        self.depth += 1
        self._outline.append((-math.inf, shorten(name, _LONGEST_HEADING)))
        count, length = len(self.blocks), self._length
        self._add(Kind.HEADING, one_line(name))
        try:
            yield
        finally:
            self.place, self.about, self._outline, self.depth = outer
            if len(self.blocks) == count + 1:  # A bare name would pass for content.
                self.blocks.pop()
                self._length = length

    def heading(self, text: str, level: float, box: Box | None = None) -> None:
        """A lower level is a more important heading."""
        if text := one_line(text):
            self._outline = [entry for entry in self._outline if entry[0] < level]
            self._outline.append((level, shorten(text, _LONGEST_HEADING)))
            self._add(Kind.HEADING, text, box)

    def paragraph(self, text: str, box: Box | None = None) -> None:
        self._add(Kind.PARAGRAPH, printable(text).strip(), box)

    def verbatim(self, text: str) -> None:
        """A paragraph that keeps the indent of its first line."""
        self._add(Kind.PARAGRAPH, printable(text).rstrip().lstrip("\n"))

    def table(self, rows: Iterable[Iterable[str]], box: Box | None = None, header_rows: int | None = None) -> None:
        """Without `header_rows`, they are told from the cells."""
        cells = [row for row in ([one_line(cell) for cell in row] for row in rows) if any(row)]
        if not cells:
            return
        lines = list(map(as_line, cells))
        shape = (self.place.part, max(map(len, cells)))
        header = "\n".join(lines[: header_rows or count_header_rows(cells)])
        if not header and self._last_table and self._last_table[0] == shape and self._follows_a_table():
            header = self._last_table[1]
        self._last_table = (shape, header)
        self._add(Kind.TABLE, "\n".join(lines), box, header)

    def _follows_a_table(self) -> bool:
        """With nothing between them but the short lines that end one page and top the next."""
        for block in self.blocks[:-5:-1]:
            if block.kind is Kind.TABLE:
                return True
            if block.place.page is None or len(block.text) > 80:
                break
        return False

    def _add(self, kind: Kind, text: str, box: Box | None = None, header: str = "") -> None:
        if not text:
            return
        headings = tuple(title for _, title in self._outline)
        self.blocks.append(Block(kind, text, self._length, headings, self.place, box, header))
        self._length += len(text) + 2
        if self._length > MAX_CHARACTERS:
            raise TooLarge(f"It holds more than {MAX_CHARACTERS:,} characters, the limit for one document.")

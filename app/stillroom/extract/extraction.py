"""What the readers make of a file: its blocks, in reading order, and what is known about it and its members."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date

from stillroom.core.amounts import Mark
from stillroom.core.bib_record import BibRecord
from stillroom.core.mail import Envelope, MailRole
from stillroom.core.structure import PART_SEPARATOR, Box, Definition, Member, Section
from stillroom.core.text import one_line, printable, shorten
from stillroom.extract.block import Block, Kind, Place
from stillroom.extract.errors import TooLarge
from stillroom.extract.job import Job
from stillroom.extract.limits import MAX_CHARACTERS
from stillroom.extract.outline.definitions import find_definitions
from stillroom.extract.outline.outlining import LONGEST_HEADING, with_outline
from stillroom.extract.repeats import Repeats
from stillroom.extract.tables.as_text import as_line
from stillroom.extract.tables.building import BuiltTable, build_tables, link_continuations
from stillroom.extract.tables.cells import tidied
from stillroom.extract.tables.headers import count_header_rows

_WARNINGS_LISTED = 10

Reading = Iterator[None]
"""A reader of long files yields now and then, to show that it has not hung."""


@dataclass
class About:
    kind: str = ""
    title: str | None = None
    author: str | None = None
    date: str | None = None
    pages: int | None = None
    record: BibRecord | None = None
    role: MailRole = MailRole.NONE
    envelope: Envelope | None = None
    digest: str = ""
    """These three are as in a `Member`."""


@dataclass
class Extraction:
    job: Job = field(default_factory=Job)
    blocks: list[Block] = field(default_factory=list)
    about: About = field(default_factory=About)
    warnings: list[str] = field(default_factory=list)
    place: Place = field(default_factory=Place)
    depth: int = 0
    """How many members deep the reader is."""
    length: int = 0
    """Of the text so far."""
    repeats: Repeats = field(default_factory=Repeats)

    sections: list[Section] = field(default_factory=list)
    """These four are filled by `finish`. The document itself is its first member, if it has others or is a message."""
    definitions: list[Definition] = field(default_factory=list)
    tables: list[BuiltTable] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)

    _marks: dict[str, Mark] = field(default_factory=dict)
    _names: Counter[str] = field(default_factory=Counter)
    _parts: dict[str, tuple[str, About]] = field(default_factory=dict)
    """For each member, the one that it is in, and what is known of it."""

    @property
    def text(self) -> str:
        return "".join(piece for block in self.blocks for piece in (block.gap, block.text))[2:]

    @property
    def warning(self) -> str | None:
        more = len(self.warnings) - _WARNINGS_LISTED
        return " ".join([*self.warnings[:_WARNINGS_LISTED], *([f"And {more:,} more."] if more > 0 else [])]) or None

    def describe(self, title: object = None, author: object = None, when: object = None) -> None:
        """`when` is a date, or text that starts with one in ISO form. What is not given stays as it is."""
        self.about.title = shorten(str(title or ""), LONGEST_HEADING) or self.about.title
        self.about.author = shorten(str(author or ""), LONGEST_HEADING) or self.about.author
        try:
            self.about.date = date.fromisoformat(str(when).strip()[:10]).isoformat()
        except ValueError:
            return

    def warn(self, sentence: str) -> None:
        """Own up to something that was not read."""
        self.warnings.append(f"{self.place.part}: {sentence}" if self.place.part else sentence)

    def suggest_mark(self, mark: Mark) -> None:
        """The decimal mark that this kind of file is likely to have."""
        self._marks[self.place.part] = mark

    def turn_to(self, page: int, label: str | None = None) -> None:
        printed = shorten(label or "", 40)
        self.place = Place(self.place.part, page, printed if printed not in ("", str(page)) else None)

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """A file within the file. It has its own pages and metadata, and its name heads its headings."""
        outer, name = (self.place, self.about, self.depth), one_line(name) or "Unnamed"
        path = PART_SEPARATOR.join(filter(None, (self.place.part, shorten(name, LONGEST_HEADING))))
        self._names[path] += 1  # Attachments may share a name.
        path = f"{path} ({self._names[path]})" if self._names[path] > 1 else path
        self.place, self.about, self.depth = Place(path), About(), self.depth + 1
        self._parts[path] = outer[0].part, self.about
        count = len(self.blocks)
        self.heading(name, -math.inf)
        try:
            yield
        finally:
            self.place, self.about, self.depth = outer
            if len(self.blocks) == count + 1:  # A bare name would pass for content.
                self.blocks.pop()
                del self._parts[path]

    def heading(self, text: str, level: float, box: Box | None = None) -> None:
        """A lower level is a more important heading."""
        self.add(Block(Kind.HEADING, one_line(text), self.place, (box,) if box else (), level))

    def paragraph(self, text: str, box: Box | None = None) -> None:
        self.add(Block(Kind.PARAGRAPH, printable(text).strip(), self.place, (box,) if box else ()))

    def verbatim(self, text: str) -> None:
        """A paragraph that keeps the indent of its first line."""
        self.add(Block(Kind.VERBATIM, printable(text).rstrip().lstrip("\n"), self.place))

    def table(self, rows: Iterable[Iterable[str]], box: Box | None = None, header_rows: int | None = None) -> None:
        """Without `header_rows`, they are told from the cells."""
        cells = [row for row in (tidied(row, one_line) for row in rows) if any(row)]
        count = min(header_rows or count_header_rows(cells), len(cells))
        text, boxes = "\n".join(map(as_line, cells)), (box,) if box else ()
        self.add(Block(Kind.TABLE, text, self.place, boxes, rows=cells, header_rows=count, header=cells[:count]))

    def add(self, block: Block) -> None:
        if block.text:
            self.blocks.append(block)
            self.length += len(block.text) + len(block.gap)
        if self.length > MAX_CHARACTERS:
            raise TooLarge(f"It holds more than {MAX_CHARACTERS:,} characters, the limit for one document.")

    def take_back(self, kept: int) -> list[Block]:
        """All blocks but so many of the first, for a reader that is to arrange them anew."""
        taken = self.blocks[kept:]
        del self.blocks[kept:]
        self.length -= sum(len(block.text) + len(block.gap) for block in taken)
        return taken

    def finish(self) -> Reading:
        """Infer the structure that the format did not give, and tell each block its place and its headings."""
        outer = {part: within for part, (within, _) in self._parts.items()}
        self.blocks, self.sections = with_outline(self.blocks, outer)
        yield
        self.definitions = find_definitions(self.blocks)
        link_continuations(self.blocks)
        self.tables = yield from build_tables(self.blocks, self._marks)
        self.members = self._members() if self._parts or self.about.role else []

    def _members(self) -> list[Member]:
        spans: dict[str, list[int]] = {}
        for block in self.blocks:
            part: str | None = block.part
            while part is not None:
                spans.setdefault(part, [block.start, 0])[1] = block.end
                part = self._parts[part][0] if part else None
        members: dict[str, Member] = {}
        for part, (within, about) in {"": ("", self.about), **self._parts}.items():
            outer = members.get(within) if about.role is not MailRole.QUOTE else None
            day = about.date or (outer.date if outer else None)
            envelope = about.envelope or (outer.envelope if outer else Envelope())
            start, end = spans.get(part, (0, 0))
            members[part] = Member(
                part, about.kind, about.title, about.author, day, start, end, about.role, envelope, about.digest
            )
        return list(members.values())

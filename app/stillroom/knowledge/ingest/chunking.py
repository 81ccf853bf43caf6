"""Cut blocks into chunks of a source's size, which fit the embedder."""

import bisect
import functools
import itertools
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from stillroom.core.sentences import sentence_spans
from stillroom.core.structure import HEADING_SEPARATOR, Box, RowInText, Span
from stillroom.extract.block import Block, Kind, Place
from stillroom.extract.extraction import Extraction
from stillroom.extract.tables.as_text import as_line, row_in_text
from stillroom.extract.tables.building import CAPTION, captions_are_below
from stillroom.extract.tables.headers import reaches
from stillroom.knowledge.records import Chunking, Method

MAX_HEADER = 1500
_HEADING_CHARACTERS = 120
_RUNNING_HEADER_CHARACTERS = 40
_PIECES_PER_SIGN = 20_000
_FIGURE_CELL = re.compile(r"(?m) ?\|(?! (?:19|20)\d\d\b)(?:[^\w|\n]|\d)*+(?=\||$)")
"""Any but the first of its row, unless it begins with a year."""
_BARS = re.compile(r"(?: ?\|)+")
_WINDOW_CHARACTERS = 1024
"""Up to this size, a chunk is one window of the embedder. A larger one may take more."""


@dataclass(frozen=True)
class Chunk:
    text: str
    lead: int
    """How much of `text` repeats what came before: a table's headers, or the overlap."""
    start: int
    """Where the rest begins in the document's whole text."""
    place: Place
    heading: str
    boxes: tuple[Box, ...]
    clauses: tuple[tuple[int, str], ...] = ()
    rows: tuple[RowInText, ...] = ()
    """These two are as in a `Passage`."""


@dataclass(frozen=True, slots=True)
class _Piece:
    block: Block
    start: int
    end: int
    tokens: int


@dataclass(frozen=True)
class _Room:
    characters: int
    tokens: int


def embedding_text(heading: str, text: str) -> str:
    """What the embedder reads for a chunk: its nearest headings, then its text.

    A cell that has only a figure is left out. It takes many tokens, means little to the model, and is found by keyword.
    """
    return f"{heading[-_HEADING_CHARACTERS:]}\n{_BARS.sub(',', _FIGURE_CELL.sub('', text))}".lstrip()


class Chunker:
    """Every word lands in exactly one chunk, but for leads, and for quotes and signatures that are only repeated.

    No chunk spans two pages, or if structural, two sections.
    """

    def __init__(self, count_tokens: Callable[[str], int], max_tokens: int, chunking: Chunking) -> None:
        self._count = functools.lru_cache(20_000)(count_tokens)
        self._max_tokens = max_tokens * math.ceil(chunking.size / _WINDOW_CHARACTERS)
        self._size, self._overlap = chunking.size, chunking.overlap
        self._fixed = chunking.method is Method.FIXED

    def chunks(self, extraction: Extraction) -> Iterator[Chunk | None]:
        """Of a finished extraction. None is only a sign of life."""
        text, repeated = extraction.text, extraction.repeats.parts()
        for section in _sections(extraction.blocks, at_headings=not self._fixed):
            if section[0].part in repeated:
                continue
            headings = {HEADING_SEPARATOR.join(block.headings) for block in section}
            budget = self._max_tokens - max(self._count(embedding_text(heading, "")) for heading in headings)
            table = next((_Table(block) for block in section if block.kind is Kind.TABLE), None)
            pieces: list[_Piece] = []
            for block in section:
                room = self._room(table.header if table and table.block is block else None, budget)
                for piece in self._pieces(block, 0, len(block.text), room):
                    pieces.append(piece)
                    if len(pieces) % _PIECES_PER_SIGN == 0:
                        yield None
            named = next((block for block in reversed(section) if block.kind is not Kind.MARGIN), section[-1])
            for run in self._pack(pieces, table, budget):
                first, own = run[0], text[run[0].start : run[-1].end]
                header = table.lead_for(first) if table else ""
                lead = header or self._overlap_before(run, text, section[0].start, budget)
                blocks = list(dict.fromkeys(piece.block for piece in run))
                shift = len(lead) - first.start
                yield Chunk(
                    lead + own,
                    len(lead),
                    first.start,
                    first.block.place,
                    HEADING_SEPARATOR.join((first.block if self._fixed else named).headings),
                    tuple(dict.fromkeys(box for block in blocks for box in block.boxes)),
                    _clauses(blocks, shift, len(lead)),
                    table.rows_in(first.start, run[-1].end, shift, header) if table and table.block in blocks else (),
                )

    def _room(self, header: str | None, budget: int) -> _Room:
        """What is left of a chunk after its lead: the overlap, or in a table, its headers, which get at most half."""
        if header is None:
            return _Room(self._size - self._overlap, budget - budget * self._overlap // self._size)
        characters, tokens = self._size - len(header) - 1, budget - self._count(header)
        return _Room(max(characters, self._size // 2), max(tokens, budget // 2))

    def _pieces(self, block: Block, start: int, end: int, room: _Room) -> Iterator[_Piece]:
        """The range whole if it fits, and otherwise in the largest natural parts that do."""
        text = block.text[start:end]
        by_words = self._fixed and block.kind not in (Kind.TABLE, Kind.HEADING) and len(text.split(maxsplit=1)) > 1
        fits = not by_words and len(text) <= room.characters and (tokens := self._count(text)) <= room.tokens
        if fits or len(text) == 1:
            yield _Piece(block, block.start + start, block.start + end, tokens if fits else 1)
            return
        for left, right in _matches(r"\S+", text) if by_words else _split(text, block.kind):
            yield from self._pieces(block, start + left, start + right, room)

    def _pack(self, pieces: list[_Piece], table: "_Table | None", budget: int) -> Iterator[list[_Piece]]:
        """Structural chunks are filled about evenly, so that a section does not end in a scrap with no context."""
        remaining = sum(piece.tokens for piece in pieces)
        run: list[_Piece] = []
        used, room, share = 0, _Room(0, 0), 0.0
        for piece in pieces:
            if run and (
                used + piece.tokens > room.tokens or piece.end - run[0].start > room.characters or used >= share
            ):
                yield run
                run, remaining, used = [], remaining - used, 0
            if not run:
                has_lead = piece is not pieces[0] or (table and table.lead_for(piece))
                header = table.header if table and table.block is piece.block else None
                room = self._room(header, budget) if has_lead else _Room(self._size, budget)
                chunks_left = math.ceil(max(remaining / room.tokens, (pieces[-1].end - piece.start) / room.characters))
                share = math.inf if self._fixed or chunks_left < 2 else remaining / chunks_left
            run.append(piece)
            used += piece.tokens
        if run:
            yield run

    def _overlap_before(self, run: list[_Piece], text: str, floor: int, budget: int) -> str:
        """The last words before the run, as many as fit."""
        start = run[0].start
        if run[0].block.kind is Kind.TABLE or start == floor:
            return ""
        at = max(floor, start - self._overlap)
        lead, left = text[at:start], budget - sum(piece.tokens for piece in run)
        if at > floor and not text[at - 1].isspace() and len(words := lead.split(maxsplit=1)) > 1:
            lead = words[1]
        while lead and self._count(lead) > left:
            lead = words[1] if len(words := lead.split(maxsplit=1)) > 1 else lead[len(lead) // 2 + 1 :]
        return lead.lstrip()


class _Table:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.header = "\n".join(map(as_line, block.header))[:MAX_HEADER]
        self._starts = [block.start + start for start in block.row_starts()]
        self._columns = reaches(block.header, max(map(len, block.rows)))

    def lead_for(self, piece: _Piece) -> str:
        """The column headers, for a chunk that starts below them."""
        is_below = piece.start - self.block.start >= len(self.header) or not self.block.header_rows
        return f"{self.header}\n" if self.header and piece.block is self.block and is_below else ""

    def rows_in(self, start: int, end: int, shift: int, lead: str) -> tuple[RowInText, ...]:
        """Those that lie wholly in this range of the document. `shift` leads from there to the chunk's text."""
        rows, at = [], 0
        for row, columns in zip(self.block.header, self._columns, strict=True) if lead else ():
            rows.append(row_in_text(row, at, columns))
            at = rows[-1].end + 1
        rows = [row for row in rows if row.end < len(lead)]
        for number in range(bisect.bisect_left(self._starts, start), bisect.bisect_left(self._starts, end)):
            columns = self._columns[number] if number < self.block.header_rows else []
            rows.append(row_in_text(self.block.rows[number], self._starts[number] + shift, columns))
        return tuple(row for row in rows if row.end <= end + shift)


def _clauses(blocks: list[Block], shift: int, lead: int) -> tuple[tuple[int, str], ...]:
    changes = (next(alike) for _, alike in itertools.groupby(blocks, lambda block: block.number))
    found = tuple((max(block.start + shift, lead), block.number) for block in changes)
    return found if any(number for _, number in found) else ()


def _sections(blocks: list[Block], *, at_headings: bool) -> Iterator[list[Block]]:
    """None has two tables."""
    section: list[Block] = []
    has_table, are_below = False, captions_are_below(blocks)
    for block in blocks:
        is_table = block.kind is Kind.TABLE
        # A table that lacks its own headers starts a chunk, which can then be given them.
        begins = is_table and (has_table or bool(block.header and not block.header_rows))
        begins |= at_headings and block.opens_section and bool(section) and _has_body(section)
        if section and (begins or block.place != section[-1].place):
            leads_on = begins and is_table and block.header_rows and block.place == section[-1].place
            is_taken = are_below and has_table and CAPTION.match(section[-1].text)
            caption = [section.pop()] if leads_on and section[-1].kind is Kind.PARAGRAPH and not is_taken else []
            yield section
            section, has_table = caption, False
        section.append(block)
        has_table |= is_table
    if section:
        yield section


def _has_body(section: list[Block]) -> bool:
    """Headings alone, or the lines that top every page, belong with what follows them."""
    last = section[-1]
    is_short = len(section) == 1 and last.place.page is not None and len(last.text) < _RUNNING_HEADER_CHARACTERS
    return last.kind is not Kind.HEADING and not is_short and any(each.kind is not Kind.MARGIN for each in section)


def _split(text: str, kind: Kind) -> list[Span]:
    if kind is Kind.TABLE and len(rows := _matches(r"[^\n]+", text)) > 1:
        return rows
    if len(sentences := sentence_spans(text)) > 1:
        return sentences
    if (words := _matches(r"\S+", text)) != [(0, len(text))]:
        return words
    return [(0, len(text) // 2), (len(text) // 2, len(text))]


def _matches(pattern: str, text: str) -> list[Span]:
    return [match.span() for match in re.finditer(pattern, text)]

"""Cut blocks into chunks of a source's size, which fit the embedder."""

import functools
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from stillroom.core.sentences import sentence_spans
from stillroom.extract.blocks import Block, Extraction, Kind, Place
from stillroom.extract.lines import Box
from stillroom.knowledge.records import Chunking, Method

HEADING_SEPARATOR = " > "
MAX_HEADER = 1500
_HEADING_CHARACTERS = 120
_RUNNING_HEADER_CHARACTERS = 40
_WINDOW_CHARACTERS = 1024
"""Up to this size, a chunk is one window of the embedder. A larger one may take more."""

Span = tuple[int, int]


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
    """What the embedder reads for a chunk: its nearest headings, then its text."""
    return f"{heading[-_HEADING_CHARACTERS:]}\n{text}".lstrip()


class Chunker:
    """Leads aside, every word lands in exactly one chunk. None spans two pages, or if structural, two sections."""

    def __init__(self, count_tokens: Callable[[str], int], max_tokens: int, chunking: Chunking) -> None:
        self._count = functools.lru_cache(20_000)(count_tokens)
        self._max_tokens = max_tokens * math.ceil(chunking.size / _WINDOW_CHARACTERS)
        self._size, self._overlap = chunking.size, chunking.overlap
        self._fixed = chunking.method is Method.FIXED

    def chunks(self, extraction: Extraction) -> Iterator[Chunk]:
        text = extraction.text
        for section in _sections(extraction.blocks, at_headings=not self._fixed):
            headings = {HEADING_SEPARATOR.join(block.headings) for block in section}
            budget = self._max_tokens - max(self._count(embedding_text(heading, "")) for heading in headings)
            pieces = [piece for block in section for piece in self._pieces(block, 0, len(block.text), budget)]
            for run in self._pack(pieces, budget):
                first, own = run[0], text[run[0].start : run[-1].end]
                lead = _header(first) or self._overlap_before(run, text, section[0].start, budget)
                boxes = tuple(dict.fromkeys(piece.block.box for piece in run if piece.block.box))
                heading = HEADING_SEPARATOR.join((first.block if self._fixed else section[-1]).headings)
                yield Chunk(lead + own, len(lead), first.start, first.block.place, heading, boxes)

    def _room(self, block: Block, budget: int) -> _Room:
        """What is left of a chunk that starts within this block, after its lead. Headers get at most half."""
        if block.kind is not Kind.TABLE:
            return _Room(self._size - self._overlap, budget - budget * self._overlap // self._size)
        header = block.header[:MAX_HEADER]
        characters, tokens = self._size - len(header) - 1, budget - self._count(header)
        return _Room(max(characters, self._size // 2), max(tokens, budget // 2))

    def _pieces(self, block: Block, start: int, end: int, budget: int) -> Iterator[_Piece]:
        """The range whole if it fits, and otherwise in the largest natural parts that do."""
        text, room = block.text[start:end], self._room(block, budget)
        by_words = self._fixed and block.kind is Kind.PARAGRAPH and len(text.split(maxsplit=1)) > 1
        fits = not by_words and len(text) <= room.characters and (tokens := self._count(text)) <= room.tokens
        if fits or len(text) == 1:
            yield _Piece(block, block.start + start, block.start + end, tokens if fits else 1)
            return
        for left, right in _matches(r"\S+", text) if by_words else _split(text, block.kind):
            yield from self._pieces(block, start + left, start + right, budget)

    def _pack(self, pieces: list[_Piece], budget: int) -> Iterator[list[_Piece]]:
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
                has_lead = piece is not pieces[0] or _header(piece)
                room = self._room(piece.block, budget) if has_lead else _Room(self._size, budget)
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


def _header(piece: _Piece) -> str:
    """The column headers, for a chunk that starts below them."""
    block = piece.block
    below = piece.start - block.start >= len(block.header) or not block.text.startswith(block.header)
    return f"{block.header[:MAX_HEADER]}\n" if block.header and below else ""


def _sections(blocks: list[Block], *, at_headings: bool) -> Iterator[list[Block]]:
    section: list[Block] = []
    for block in blocks:
        # A table that continues another starts a chunk, which can then be given its headers.
        continued = block.header and not block.text.startswith(block.header)
        begins = continued or (at_headings and block.kind is Kind.HEADING and section and _has_body(section))
        if section and (begins or block.place != section[-1].place):
            yield section
            section = []
        section.append(block)
    if section:
        yield section


def _has_body(section: list[Block]) -> bool:
    """Headings alone, or the short line that tops every page, belong with what follows them."""
    last = section[-1]
    running_header = len(section) == 1 and last.place.page is not None and len(last.text) < _RUNNING_HEADER_CHARACTERS
    return last.kind is not Kind.HEADING and not running_header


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

"""Cut blocks into chunks that follow headings and paragraphs, and fit the embedder."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from stillroom.core.sentences import sentence_spans
from stillroom.extract.blocks import Block, Box, Extraction, Kind

MAX_CHARACTERS = 1600
"""Besides the token limit, since the tokenizer counts any word that it does not know as one token."""

HEADING_SEPARATOR = " > "
_HEADING_CHARACTERS = 120
_RUNNING_HEADER_CHARACTERS = 40

Span = tuple[int, int]


@dataclass(frozen=True)
class Chunk:
    text: str
    start: int
    page: int | None
    heading: str
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class _Piece:
    block: Block
    start: int
    end: int
    tokens: int


def embedding_text(heading: str, text: str) -> str:
    """What the embedder reads for a chunk: its nearest headings, then its text."""
    return f"{heading[-_HEADING_CHARACTERS:]}\n{text}".lstrip()


class Chunker:
    """Every word lands in exactly one chunk, and no chunk spans two pages or two sections."""

    def __init__(self, count_tokens: Callable[[str], int], max_tokens: int) -> None:
        self._count = count_tokens
        self._max_tokens = max_tokens

    def chunks(self, extraction: Extraction) -> Iterator[Chunk]:
        text = extraction.text
        for section in _sections(extraction.blocks):
            heading = HEADING_SEPARATOR.join(section[-1].headings)
            budget = self._max_tokens - self._count(embedding_text(heading, ""))
            pieces = [piece for block in section for piece in self._pieces(block, 0, len(block.text), budget)]
            for run in _pack(pieces, budget):
                boxes = tuple(dict.fromkeys(piece.block.box for piece in run if piece.block.box))
                yield Chunk(text[run[0].start : run[-1].end], run[0].start, run[0].block.page, heading, boxes)

    def _pieces(self, block: Block, start: int, end: int, budget: int) -> Iterator[_Piece]:
        """The range whole if it fits, and otherwise in the largest natural parts that do."""
        text = block.text[start:end]
        if len(text) <= MAX_CHARACTERS and ((tokens := self._count(text)) <= budget or len(text) == 1):
            yield _Piece(block, block.start + start, block.start + end, tokens)
            return
        for left, right in _split(text, block.kind):
            yield from self._pieces(block, start + left, start + right, budget)


def _sections(blocks: list[Block]) -> Iterator[list[Block]]:
    section: list[Block] = []
    for block in blocks:
        if section and (block.page != section[-1].page or (block.kind is Kind.HEADING and _has_body(section))):
            yield section
            section = []
        section.append(block)
    if section:
        yield section


def _has_body(section: list[Block]) -> bool:
    """Headings alone, or the short line that tops every page, belong with what follows them."""
    last = section[-1]
    running_header = len(section) == 1 and last.page is not None and len(last.text) < _RUNNING_HEADER_CHARACTERS
    return last.kind is not Kind.HEADING and not running_header


def _split(text: str, kind: Kind) -> list[Span]:
    if kind is Kind.TABLE and len(rows := _matches(r"[^\n]+", text)) > 1:
        return rows
    if len(sentences := sentence_spans(text)) > 1:
        return sentences
    if len(words := _matches(r"\S+", text)) > 1:
        return words
    return [(0, len(text) // 2), (len(text) // 2, len(text))]


def _matches(pattern: str, text: str) -> list[Span]:
    return [match.span() for match in re.finditer(pattern, text)]


def _pack(pieces: list[_Piece], budget: int) -> Iterator[list[_Piece]]:
    """Fill chunks about evenly, so that a section does not end in a scrap with no context."""
    remaining = sum(piece.tokens for piece in pieces)
    run: list[_Piece] = []
    used = 0
    for piece in pieces:
        chunks_left = max(1, -(-remaining // budget))
        full = used + piece.tokens > budget or (chunks_left > 1 and used >= remaining / chunks_left)
        if run and (full or piece.end - run[0].start > MAX_CHARACTERS):
            yield run
            run, remaining, used = [], remaining - used, 0
        run.append(piece)
        used += piece.tokens
    if run:
        yield run

"""Add a page's pieces to the document, and keep a sentence whole that a page's end, a caption or a footnote cuts."""

import re

from stillroom.core.sentences import sentence_spans
from stillroom.core.text import one_line, printable
from stillroom.extract.block import Block, Kind
from stillroom.extract.extraction import Extraction
from stillroom.extract.outline.numbers import number_at
from stillroom.extract.pages.hyphens import Joiner
from stillroom.extract.pages.margins import PAGE_NUMBER
from stillroom.extract.pages.pieces import Piece
from stillroom.extract.tables.building import CAPTION

_UNFINISHED = re.compile(r"(?:[\w,\xad]|\w-|\w[)\"”’])$")
_ENDS_IN_SMALL_WORD = re.compile(r"(?:\b[a-zß-ÿ]+|,|\w[-\xad])$")
_LONGEST_REST, _MOST_BETWEEN, _SHORT = 1200, 40, 30


class WholeSentences:
    """The rest of a sentence moves to the page on which it began."""

    def __init__(self, extraction: Extraction, joiner: Joiner) -> None:
        self._extraction = extraction
        self._joiner = joiner
        self._unfinished: tuple[Block, Piece] | None = None
        self._between = 0

    def add(self, piece: Piece) -> None:
        extraction = self._extraction
        if piece.kind is Kind.TABLE:
            extraction.table(piece.rows, piece.box, piece.header_rows)
            return
        text = one_line(piece.text) if piece.kind is Kind.HEADING else printable(piece.text).strip()
        if self._unfinished and self._goes_on(*self._unfinished, piece):
            text = self._complete(self._unfinished[0], text, piece)
        block = Block(piece.kind, text.removesuffix("\xad"), extraction.place, (piece.box,), piece.level)
        extraction.add(block)
        if self._unfinished and text and self._is_aside(piece):
            self._between += 1
        elif piece.kind is not Kind.MARGIN:
            last = block if text or not self._unfinished else self._unfinished[0]
            is_unfinished = (
                piece.kind is Kind.PARAGRAPH and piece.ends_at_margin and _UNFINISHED.search(piece.text[-3:])
            )
            self._unfinished, self._between = (
                (last, piece) if is_unfinished and not CAPTION.match(last.text) else None,
                0,
            )

    def _goes_on(self, block: Block, before: Piece, piece: Piece) -> bool:
        pages = (self._extraction.place.page or 0) - (block.place.page or 0)
        if piece.kind is not Kind.PARAGRAPH or pages > 1 or self._is_aside(piece) or number_at(piece.text):
            return False
        is_interrupted = pages > 0 or self._between > 0 or piece.lines[0].top < before.lines[-1].top
        if not is_interrupted and piece.lines[0].top - before.lines[-1].bottom > 2 * before.size:
            return False
        ends_in_small_word = _ENDS_IN_SMALL_WORD.search(before.text[-_SHORT:])
        return piece.text[0].islower() or bool(
            is_interrupted and ends_in_small_word and re.match(r"[\w\"“($€£]", piece.text)
        )

    def _is_aside(self, piece: Piece) -> bool:
        """Whether it may stand in the middle of the unfinished sentence."""
        if not self._unfinished or self._between > _MOST_BETWEEN:
            return False
        size, text = self._unfinished[1].size, piece.text
        tolerance = 0.3 * size if piece.lines[0].paragraph is None else 0.6
        if piece.kind is Kind.HEADING:
            return piece.size < size - tolerance
        is_label = len(text) < 4 and not text.endswith((".", ")"))
        return (
            piece.kind is Kind.MARGIN
            or abs(piece.size - size) > tolerance
            or is_label
            or bool(CAPTION.match(text) or PAGE_NUMBER.fullmatch(text))
        )

    def _complete(self, block: Block, text: str, piece: Piece) -> str:
        """Return what is left of the text."""
        assert self._unfinished
        if block.place == self._extraction.place:
            end, block.boxes = len(text), (*block.boxes, piece.box)
        elif (end := next(iter(sentence_spans(text)), (0, 0))[1]) > _LONGEST_REST:
            return text
        soft = "\xad" if self._unfinished[1].text.endswith("\xad") else ""
        block.text = self._joiner.join(block.text + soft, text[:end]).removesuffix("\xad")
        self._extraction.length += end
        return text[end:].strip()

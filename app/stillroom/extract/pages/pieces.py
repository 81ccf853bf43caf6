"""Turn lines that run in one direction into paragraphs, tables and headings, told apart by their place and type."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from stillroom.core.structure import Box
from stillroom.extract.block import Kind
from stillroom.extract.lines import Line, enclose
from stillroom.extract.outline.numbers import number_at
from stillroom.extract.pages.columns import flows
from stillroom.extract.pages.grouping import aligned, groups
from stillroom.extract.pages.hyphens import Joiner
from stillroom.extract.pages.rows import Row, rows_of
from stillroom.extract.tables.building import CAPTION

_LONGEST_HEADING = 160
_FULL_LINE = 20
"""In sizes of its type."""


@dataclass
class Piece:
    kind: Kind
    lines: list[Line]
    text: str = ""
    size: float = 0
    level: float | None = None
    ends_at_margin: bool = False
    """Whether its last line is as long as those of running text."""
    rows: list[list[str]] = field(default_factory=list)
    header_rows: int | None = None

    @property
    def box(self) -> Box:
        return enclose(line.box for line in self.lines)

    @property
    def extent(self) -> Box:
        """In the measures of its lines."""
        return enclose((line.left, line.top, line.right, line.bottom) for line in self.lines)


def pieces_of(lines: list[Line], joiner: Joiner, body_size: float | None) -> list[Piece]:
    """Without `body_size`, none is a heading."""
    return [
        Piece(Kind.TABLE, _lines(group), rows=list(aligned(group))) if is_table else _text(group, joiner, body_size)
        for flow in flows(lines)
        for group, is_table in groups(list(rows_of(flow, joiner.join)))
    ]


def _lines(group: Iterable[Row]) -> list[Line]:
    return [line for row in group for line in row.lines]


def _text(group: list[Row], joiner: Joiner, body_size: float | None) -> Piece:
    first, last = group[0], group[-1]
    left, right = min(row.left for row in group), max(row.right for row in group)
    text = " ".join(first.cells)
    for above, row in itertools.pairwise(group):
        line = " ".join(row.cells)
        begins_an_item = text.endswith((":", ";", "; and", "; or")) and number_at(line) is not None
        text = joiner.join(text, line, short=begins_an_item or above.right - left < 0.6 * (right - left))
    text, size = text[:-1].replace("\xad", "") + text[-1:], first.main.size
    is_full = last.right - left > (0.7 * (right - left) if len(group) > 1 else _FULL_LINE * size)
    piece = Piece(Kind.PARAGRAPH, _lines(group), text, last.main.size, ends_at_margin=is_full)
    if body_size is None or len(text) > _LONGEST_HEADING or text[0] == "(" or CAPTION.match(text):
        return piece
    is_larger = size > (1.15 if first.main.paragraph is not None else 1.4) * body_size
    if (is_larger or (first.bold and size > 0.95 * body_size)) and re.search(r"[^\W\d]{2}", text):
        piece.kind, piece.level = Kind.HEADING, -round(size) - 0.5 * text.isupper()
    return piece

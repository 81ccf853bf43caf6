"""Lay a document's pages out as blocks. It looks some pages ahead, to learn their type, words and running heads."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from stillroom.core.structure import Box
from stillroom.extract.block import Kind, Place
from stillroom.extract.extraction import Extraction
from stillroom.extract.lines import Line, words_by_share
from stillroom.extract.pages.cells import filled_grid
from stillroom.extract.pages.hyphens import Joiner
from stillroom.extract.pages.layout_model import regions_among
from stillroom.extract.pages.margins import Margins
from stillroom.extract.pages.pieces import Piece, pieces_of
from stillroom.extract.pages.region import Region
from stillroom.extract.pages.sentences import WholeSentences

_PAGES_AHEAD = 4
_STAMP_LINES = 3


@dataclass
class PageContent:
    directions: list[list[Line]]
    """The lines that run in each direction, the main one first."""
    find_regions: Callable[[list[Line]], list[Region]] = regions_among
    words: Callable[[Line], list[Line]] = words_by_share
    rules: Callable[[], Sequence[Box]] = list
    notes: list[tuple[str, Box]] = field(default_factory=list)
    """Comments, and the text of pictures."""


class Layout:
    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._sizes: Counter[float] = Counter()
        self._joiner = Joiner(extraction.job.known_words)
        self._margins = Margins()
        self._sentences = WholeSentences(extraction, self._joiner)
        self._waiting: deque[tuple[Place, PageContent]] = deque()

    def add(self, content: PageContent) -> None:
        """Of the page that the extraction has turned to."""
        content.directions = [lines for lines in content.directions if lines] or [[]]
        for lines in content.directions:
            self._joiner.learn(lines)
        self._sizes += _sizes([line for line in content.directions[0] if line.paragraph is not None], 1)
        self._margins.see(content.directions[0])
        self._waiting.append((self._extraction.place, content))
        if len(self._waiting) > _PAGES_AHEAD:
            self._lay_out_next()

    def finish(self) -> None:
        while self._waiting:
            self._lay_out_next()

    def _lay_out_next(self) -> None:
        extraction, now = self._extraction, self._extraction.place
        extraction.place, content = self._waiting.popleft()
        main, *others = content.directions
        above, below = self._margins.split(main)
        margins = {line for level in (*above, *below) for line in level}
        pieces = [*map(_as_margin, above), *self._body([line for line in main if line not in margins], content)]
        pieces += map(_as_margin, below)
        for lines in others:
            is_stamp = len(lines) <= _STAMP_LINES
            pieces += [_as_margin([line]) for line in lines] if is_stamp else pieces_of(lines, self._joiner, None)
        for piece in pieces:
            self._sentences.add(piece)
        for text, box in content.notes:
            extraction.paragraph(text, box)
        extraction.place = now

    def _body(self, lines: list[Line], content: PageContent) -> list[Piece]:
        if not lines:
            return []
        sizes = _sizes(lines, 0) if lines[0].paragraph is None else self._sizes or _sizes(lines, 1)
        body_size = sizes.most_common(1)[0][0]
        pieces = pieces_of(lines, self._joiner, body_size)
        rough = [piece for piece in pieces if sum(sum(map(bool, row)) > 1 for row in piece.rows) > 1]
        tables = []
        for region in self._regions(lines, content) if rough else ():
            inside = [line for line in lines if _is_in(line, region)]
            # The model also takes lists and indented clauses for tables.
            if {line for piece in rough for line in piece.lines}.intersection(inside):
                words = [word for line in inside for word in content.words(line)]
                rows, header_rows = filled_grid(region, words, content.rules(), self._joiner.join)
                if len(rows) > 1 and len(rows[0]) > 1:
                    tables.append(Piece(Kind.TABLE, inside, rows=rows, header_rows=header_rows))
                    lines = [line for line in lines if not _is_in(line, region)]
        if tables:
            pieces = pieces_of(lines, self._joiner, body_size)
        for table in tables:
            pieces.insert(_place_for(table, pieces), table)
        return pieces

    def _regions(self, lines: list[Line], content: PageContent) -> list[Region]:
        job, place = self._extraction.job, self._extraction.place
        if (key := (place.part, place.page or 1)) in job.regions:
            return job.regions[key]
        if not job.thorough:
            job.has_put_off = True
            return []
        job.new_regions[key] = content.find_regions(lines)
        return job.new_regions[key]


def _sizes(lines: Sequence[Line], decimals: int) -> Counter[float]:
    sizes = Counter[float]()
    for line in lines:
        sizes[round(line.size, decimals)] += len(line.text)
    return sizes


def _as_margin(level: list[Line]) -> Piece:
    return Piece(Kind.MARGIN, level, " ".join(line.text for line in level))


def _is_in(line: Line, region: Region) -> bool:
    left, top, right, bottom = region.box
    return left < (line.left + line.right) / 2 < right and top < (line.top + line.bottom) / 2 < bottom


def _place_for(table: Piece, pieces: Sequence[Piece]) -> int:
    """After the nearest piece above it in its column, or else before the first one below."""
    left, top, right, _ = table.extent
    column = [(box[1], at) for at, piece in enumerate(pieces) if (box := piece.extent)[0] < right and left < box[2]]
    if above := [each for each in column if each[0] < top]:
        return max(above)[1] + 1
    return min((at for _, at in column), default=len(pieces))

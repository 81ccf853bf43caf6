"""A document's pages one below the other, and the words that are selected on them."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from stillroom.core.structure import Box, PageBox
from stillroom.extract.pages.locating import Word, joined

GAP = 10

WordAt = tuple[int, int]
"""A page's number, and a word's place on it."""


class PageStrip:
    """In pixels. Every page has the same width."""

    def __init__(self, shapes: Sequence[float], width: int) -> None:
        self.shapes, self.width = shapes, width
        self._tops = [0, *itertools.accumulate(round(shape * width) + GAP for shape in shapes)]

    @property
    def height(self) -> int:
        return self._tops[-1]

    def top(self, page: int) -> int:
        return self._tops[page - 1]

    def page_height(self, page: int) -> int:
        return self._tops[page] - self._tops[page - 1] - GAP

    def page_at(self, y: float) -> int:
        return max(1, min(len(self.shapes), bisect.bisect(self._tops, y)))

    def pages_from_the_top(self, y: float) -> float:
        """A place that stays the same at any width."""
        page = self.page_at(y)
        return page - 1 + (y - self.top(page)) / (self.page_height(page) + GAP)

    def y_of(self, pages: float) -> int:
        page = max(1, min(len(self.shapes), int(pages) + 1))
        return round(self.top(page) + (pages - page + 1) * (self.page_height(page) + GAP))


@dataclass
class WordSelection:
    words: dict[int, Sequence[Word]] = field(default_factory=dict)
    """Of the pages that have been drawn."""
    ends: tuple[WordAt, WordAt] | None = None

    def nearest(self, page: int, x: float, y: float) -> WordAt | None:
        """To a point in shares of the page. A word on its line comes before any other."""

        def distance(at: int) -> tuple[float, float]:
            left, top, right, bottom = words[at][1]
            return max(top - y, y - bottom, 0), max(left - x, x - right, 0)

        words = self.words.get(page, ())
        return (page, min(range(len(words)), key=distance)) if words else None

    @property
    def text(self) -> str:
        return " ".join(text for page in self.pages for text, _ in self._on(page))

    @property
    def pages(self) -> range:
        return range(min(self.ends)[0], max(self.ends)[0] + 1) if self.ends else range(0)

    @property
    def boxes(self) -> list[PageBox]:
        return [(page, box) for page in self.pages for box in self.boxes_on(page)]

    def boxes_on(self, page: int) -> list[Box]:
        return joined([box for _, box in self._on(page)])

    def _on(self, page: int) -> Sequence[Word]:
        if not self.ends or page not in self.pages:
            return ()
        (first_page, first), (last_page, last) = sorted(self.ends)
        return self.words.get(page, ())[first if page == first_page else 0 : last + 1 if page == last_page else None]

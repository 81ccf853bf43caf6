"""Tell the running heads and feet of a document's pages from their text."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from stillroom.extract.lines import Line, by_level, top_down
from stillroom.extract.outline.numbers import Rank, number_at

PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:page |seite |[a-z] ?- ?)?[0-9ivx]{1,4}(?: ?(?:of|von|/|-) ?[0-9]{1,4})?[-–— ]*"
)
_LEVELS, _MOST_LINES, _LONGEST = 3, 3, 200
_REPEATS, _REMEMBERED = 3, 12


class Margins:
    """They repeat at the same height on other pages, so it is shown some pages ahead."""

    def __init__(self) -> None:
        self._heights: dict[tuple[str, int], list[float]] = defaultdict(list)
        self._pages = 0

    def see(self, lines: Sequence[Line]) -> None:
        self._pages += 1
        levels = _edge_levels(lines)
        for key, top in {_key(level): level[0].top for level in (*levels[:_LEVELS], *levels[-_LEVELS:])}.items():
            self._heights[key] = [*self._heights[key][-_REMEMBERED:], top]

    def split(self, lines: Sequence[Line]) -> tuple[list[list[Line]], list[list[Line]]]:
        """Those at the top of the page and those at its foot, each as the lines that stand side by side."""
        if self._pages < 2 or len(levels := _edge_levels(lines)) < 2:
            return [], []
        above = list(self._from_the_edge(levels))
        below = list(self._from_the_edge(levels[len(above) :][::-1]))
        return (above, below[::-1]) if len(above) + len(below) < len(levels) else ([], [])

    def _from_the_edge(self, levels: Sequence[list[Line]]) -> Iterator[list[Line]]:
        for level, inner in itertools.pairwise(levels[: _LEVELS + 1]):
            first, text = level[0], " ".join(line.text for line in level)
            repeats = sum(abs(top - first.top) < 1.5 * first.size for top in self._heights.get(_key(level), ()))
            gap = max(inner[0].top - first.bottom, first.top - inner[0].bottom) / max(first.size, 1)
            is_in_a_table = len(level) > 1 and len(inner) > 1 and gap < 2.5
            is_in_the_text = gap < 0.6 and not PAGE_NUMBER.fullmatch(text) and sum(map(str.isalpha, text)) < 10
            is_clause = (number := number_at(text)) and not number.is_bare and number.rank > Rank.PART
            if repeats < min(_REPEATS, self._pages) or len(level) > _MOST_LINES or len(text) > _LONGEST:
                return
            if is_in_a_table or is_in_the_text or is_clause:
                return
            yield level


def _edge_levels(lines: Sequence[Line]) -> list[list[Line]]:
    ordered, count = sorted(lines, key=lambda line: line.top), (_LEVELS + 1) * (_MOST_LINES + 1)
    return by_level(top_down(ordered if len(ordered) <= 2 * count else [*ordered[:count], *ordered[-count:]]))


def _key(level: Sequence[Line]) -> tuple[str, int]:
    return re.sub(r"[0-9]+", "0", " ".join(line.text for line in level)), round(level[0].size / 2)

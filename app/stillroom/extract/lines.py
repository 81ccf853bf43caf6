"""A line of text with its place on a page, whether from a PDF's text layer or from OCR."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from stillroom.core.structure import Box


@dataclass(slots=True, eq=False)
class Line:
    text: str
    left: float
    top: float
    right: float
    bottom: float
    """These four are on a page that is turned, or mirrored, until the text runs from left to right."""
    box: Box
    """On the page as it is stored: in points of the unrotated PDF page, or in pixels of the picture."""
    bold: bool = False
    paragraph: int | None = None
    """MuPDF's guess at it. None for a recognised line, whose height is only roughly the size of its type."""

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def width(self) -> float:
        return self.right - self.left

    def is_level_with(self, other: "Line") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > 0.4 * min(self.size, other.size)


def enclose(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def words_by_share(line: Line) -> list[Line]:
    """Each word as a line of its own, placed as if all characters were equally wide. All have the line's box."""
    step = line.width / len(line.text)
    return [
        replace(line, text=word[0], left=line.left + word.start() * step, right=line.left + word.end() * step)
        for word in re.finditer(r"\S+", line.text)
    ]


def by_level(lines: Iterable[Line]) -> list[list[Line]]:
    """Gather neighbours in the list that stand side by side, each from left to right."""
    levels: list[list[Line]] = []
    for line in lines:
        if levels and line.is_level_with(levels[-1][0]):
            levels[-1].append(line)
        else:
            levels.append([line])
    return [sorted(level, key=lambda line: line.left) for level in levels]


def top_down(lines: Iterable[Line]) -> list[Line]:
    return [line for level in by_level(sorted(lines, key=lambda line: line.top + line.bottom)) for line in level]

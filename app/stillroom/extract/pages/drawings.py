"""What is drawn on a PDF page besides its text: rules, filled boxes, and boxes to tick."""

from dataclasses import dataclass, field
from typing import Any

import pymupdf

from stillroom.core.structure import Box

_THIN = 2.0
_TICK_BOX_SIDES = (4.5, 18.0)
_STROKED_SIDE = 50
_WHITE = 0.9

Vector = dict[str, Any]
"""A path as MuPDF lists it along with the text: its colour, and a box that for a stroke is far too large."""


@dataclass(frozen=True, slots=True)
class Fill:
    box: Box
    order: int
    """Its place among all that is painted on the page."""


@dataclass
class Drawings:
    rules: list[Box] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    """Opaque rectangles."""
    tick_boxes: list[tuple[Box, bool]] = field(default_factory=list)
    """Each with whether a mark is drawn in it."""


def may_be_tick_box(vector: Vector) -> bool:
    left, top, right, bottom = vector["bbox"]
    return bool(
        vector["stroked"] and abs(right - left - bottom + top) < 3 and _TICK_BOX_SIDES[0] < right - left < _STROKED_SIDE
    )


def drawings_on(page: pymupdf.Page) -> Drawings:
    """This takes as long as reading the page's text, so it is asked only where a `Vector` gives cause."""
    found, squares, marks = Drawings(), dict[tuple[int, int], Box](), list[Box]()
    for path in page.get_cdrawings():
        left, top, right, bottom = box = path["rect"]
        width, height, items = right - left, bottom - top, path["items"]
        if min(width, height) < _THIN:
            found.rules.append(box)
        elif _is_tick_box(path, width, height):
            squares[round(left / 2), round(top / 2)] = box
        elif max(width, height) < 1.5 * _TICK_BOX_SIDES[1] and min(path.get("fill") or (0,)) < _WHITE:
            marks.append(box)
        elif "s" in path["type"] or len(items) > 1:
            found.rules += [rule for item in items for rule in _rules_of(item, is_stroked="s" in path["type"])]
        if path.get("fill") and path["fill_opacity"] == 1 and min(width, height) >= _THIN:
            boxes = (
                [_ordered(item[1]) for item in items if item[0] == "re"]
                if len(items) != 3 or items[0][0] == "re"
                else []
            )
            boxes = [box] if _is_rectangle(items) else [] if path.get("even_odd") else boxes
            found.fills += [Fill(each, path["seqno"]) for each in boxes]
    found.tick_boxes = [(box, any(_is_mark_in(mark, box) for mark in marks)) for box in squares.values()]
    return found


def _is_rectangle(items: list[Any]) -> bool:
    if len(items) == 1:
        return bool(items[0][0] in ("re", "qu"))
    upright = (
        item[0] == "l" and min(abs(item[1][0] - item[2][0]), abs(item[1][1] - item[2][1])) < 0.5 for item in items
    )
    return len(items) in (3, 4) and all(upright)


def _is_tick_box(path: dict[str, Any], width: float, height: float) -> bool:
    """A coloured square is the key of a chart."""
    is_square = _TICK_BOX_SIDES[0] < width < _TICK_BOX_SIDES[1] and abs(width - height) < 0.15 * width
    return is_square and "s" in path["type"] and min(path.get("fill") or (1,)) > _WHITE and _is_rectangle(path["items"])


def _is_mark_in(mark: Box, box: Box) -> bool:
    x, y = (mark[0] + mark[2]) / 2, (mark[1] + mark[3]) / 2
    return box[0] < x < box[2] and box[1] < y < box[3] and mark[3] - mark[1] > 0.25 * (box[3] - box[1])


def _rules_of(item: Any, *, is_stroked: bool) -> list[Box]:
    if item[0] not in ("l", "re"):
        return []
    left, top, right, bottom = box = _ordered((*item[1], *item[2]) if item[0] == "l" else item[1])
    if min(right - left, bottom - top) < _THIN:
        return [box] if is_stroked or item[0] == "re" else []
    sides = [
        (left, top, right, top),
        (left, bottom, right, bottom),
        (left, top, left, bottom),
        (right, top, right, bottom),
    ]
    return sides if is_stroked and item[0] == "re" else []


def _ordered(corners: Any) -> Box:
    x0, y0, x1, y1 = corners
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

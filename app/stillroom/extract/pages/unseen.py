"""Take out of a PDF page's text what a person does not see there, or sees struck out."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pymupdf

from stillroom.core.structure import Box
from stillroom.extract.pages.drawings import Drawings, Fill, Vector

BLACKED_OUT = "[blacked out]"
_ALIKE = 25
"""Colours that differ by less in each channel cannot be told apart."""
_PIXELS_ACROSS, _EVEN = 1200, 24

RawLine = dict[str, Any]
"""A line as MuPDF gives it."""


class Unseen:
    """Looking at each character is slow, so it first finds out from the lines whether there is any cause to."""

    def __init__(
        self,
        page: pymupdf.Page,
        lines: Sequence[RawLine],
        vectors: Sequence[Vector],
        drawings: Callable[[], Drawings],
        *,
        is_scan: bool,
    ) -> None:
        """Each vector knows how many `lines_before` it were painted."""
        self._page = page
        boxes, fills = _as_array([line["bbox"] for line in lines]), [each for each in vectors if _is_solid(each)]
        strokes = [each["bbox"] for each in vectors if each["stroked"] or not _is_solid(each)]
        self._strikes = _strikes(lines, boxes, drawings().rules) if _crossing(strokes, boxes).any() else []
        is_earlier = np.arange(len(lines)) < np.array([each["lines_before"] for each in fills])[:, None]
        is_painted_over = (_overlaps(_as_array([each["bbox"] for each in fills]), boxes) & is_earlier).any()
        self._covers = [] if is_scan else self._find_covers(drawings().fills if is_painted_over else [])
        self._blank = [] if is_scan else [box for box in _like_their_ground(lines, fills) if self._is_blank(box)]

    def __bool__(self) -> bool:
        return bool(self._strikes or self._covers or self._blank)

    def remove_from(self, lines: Sequence[RawLine]) -> None:
        """The lines have their characters. What was typed over covered text takes its place."""
        for cover, order in self._covers:
            self._uncover(lines, cover, order)
        for span in (span for line in lines for span in line["spans"]):
            if tuple(span["bbox"]) in self._blank:
                span["chars"] = _marked(span["chars"][0], BLACKED_OUT) if self._is_dark(span["bbox"]) else []
            elif strikes := [rule for rule in self._strikes if _is_through(rule, span)]:
                span["chars"] = [c for c in span["chars"] if not any(r[0] < _centre(c)[0] < r[2] for r in strikes)]

    def _find_covers(self, fills: Sequence[Fill]) -> list[tuple[Box, int]]:
        """The boxes and pictures that are painted over text, each with its place in the order of painting."""
        covers = [(fill.box, fill.order) for fill in fills]
        if not covers and not self._page.get_images():
            return []
        log = self._page.get_bboxlog()
        covers += [(box, order) for order, (kind, box) in enumerate(log) if kind == "fill-image"]
        orders = np.array([order for order, (kind, _) in enumerate(log) if kind in ("fill-text", "stroke-text")], int)
        texts = _as_array([log[order][1] for order in orders])
        over = _overlaps(_as_array([box for box, _ in covers]), texts)
        found = (cover for cover, row in zip(covers, over, strict=True) if (orders[row] < cover[1]).any())
        return [cover for cover in found if self._hides(*cover)]

    def _hides(self, cover: Box, order: int) -> bool:
        """The page as it is drawn decides, since a box may be clipped, or may tint the text like a highlighter."""
        inside = [(when, box) for when, _, _, box in self._painted if _has_centre(cover, box)]
        later = [box for when, box in inside if when > order]
        bare = [box for when, box in inside if when < order and not any(_meet(box, each) for each in later)]
        if bare:
            return sum(self._is_blank(box, cover) for box in bare[:40]) > 0.8 * len(bare[:40])
        return len(later) < len(inside)

    def _uncover(self, lines: Sequence[RawLine], cover: Box, order: int) -> None:
        later = {(letter, origin) for when, letter, origin, box in self._painted if when > order and _meet(cover, box)}
        typed, holes = list[RawLine](), list[tuple[RawLine, dict[str, Any], int, Any]]()
        for line in lines:
            for span in line["spans"]:
                inside = [c for c in span["chars"] if _has_centre(cover, c["bbox"])]
                letters = [c for c in inside if not c["c"].isspace()]
                if 2 * sum((c["c"], _rounded(c["origin"])) in later for c in letters) > len(letters):
                    typed += [] if line in typed else [line]
                elif letters:
                    holes.append((line, span, span["chars"].index(inside[0]), letters[0]))
                    span["chars"] = [c for c in span["chars"] if c not in inside]
        for number, (line, span, at, first) in enumerate(holes):
            level = [
                each for each in typed if each is not line and each["bbox"][1] < _centre(first)[1] < each["bbox"][3]
            ]
            new = [c for each in level for part in each["spans"] for c in part["chars"]]
            for each in level:
                each["spans"] = []
            is_marked = not number and not typed and self._is_dark(cover)
            span["chars"][at:at] = (
                [*_marked(first, " "), *new, *_marked(first, " ")]
                if new
                else _marked(first, f" {BLACKED_OUT} " if is_marked else " ")
            )

    @functools.cached_property
    def _painted(self) -> list[tuple[int, str, tuple[int, int], Box]]:
        """Each character that leaves ink, with its place in the order of painting."""
        spans = (span for span in self._page.get_texttrace() if span["type"] < 2)
        return [
            (span["seqno"], chr(code), _rounded(origin), box)
            for span in spans
            for code, _, origin, box in span["chars"]
            if code > 32
        ]

    @functools.cached_property
    def _pixels(self) -> tuple[Any, pymupdf.Matrix]:
        zoom = _PIXELS_ACROSS / max(self._page.rect.width, self._page.rect.height, 1) * 1.4
        pixmap = self._page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), alpha=False)
        pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, -1)
        return pixels, self._page.rotation_matrix * pymupdf.Matrix(zoom, zoom)

    def _area(self, box: Box, within: Box | None = None) -> Any:
        """The pixels of its middle band, which neighbouring lines and rules do not reach."""
        (pixels, matrix), inset = self._pixels, 0.25 * min(box[3] - box[1], 4 * (box[2] - box[0]))
        rect = pymupdf.Rect(box[0], box[1] + inset, box[2], box[3] - inset)
        area = (rect & (within[0] + 1, within[1] + 1, within[2] - 1, within[3] - 1) if within else rect) * matrix
        return pixels[max(int(area.y0) + 1, 0) : max(int(area.y1), 0), max(int(area.x0) + 1, 0) : max(int(area.x1), 0)]

    def _is_blank(self, box: Box, within: Box | None = None) -> bool:
        area = self._area(box, within)
        return bool(area.size and np.ptp(area, axis=(0, 1)).max() < _EVEN)

    def _is_dark(self, box: Box) -> bool:
        area = self._area(box)
        return bool(area.size and area.mean() < 80)


def _strikes(lines: Sequence[RawLine], boxes: Any, rules: Sequence[Box]) -> list[Box]:
    """The rules that run through text, and end where it does. A chart's gridline goes on."""
    crossing, found = _crossing(rules, boxes), []
    for at in np.flatnonzero(crossing.any(axis=1)).tolist():
        rule, crossed = rules[at], [lines[number] for number in np.flatnonzero(crossing[at]).tolist()]
        spans = [span for line in crossed if line["dir"][0] > 0.99 for span in line["spans"] if _is_through(rule, span)]
        slack = max((span["size"] for span in spans), default=0)
        if (
            spans
            and min(s["bbox"][0] for s in spans) - slack < rule[0]
            and rule[2] < max(s["bbox"][2] for s in spans) + slack
        ):
            found.append(rule)
    return found


def _crossing(rules: Sequence[Box], boxes: Any) -> Any:
    """For each rule, which lines it runs through at the height of their small letters."""
    edges, height = _as_array(rules), boxes[:, 3] - boxes[:, 1]
    y, is_level = (edges[:, 1:2] + edges[:, 3:4]) / 2, edges[:, 2:3] - edges[:, 0:1] > edges[:, 3:4] - edges[:, 1:2] + 2
    is_through = (boxes[:, 1] + 0.35 * height < y) & (y < boxes[:, 3] - 0.25 * height)
    return is_level & is_through & (boxes[:, 0] < edges[:, 2:3]) & (edges[:, 0:1] < boxes[:, 2])


def _is_solid(vector: Vector) -> bool:
    """Whether it is a filled shape, and more than a rule."""
    return bool(not vector["stroked"] and vector["bbox"][3] - vector["bbox"][1] > 2)


def _as_array(boxes: Sequence[Box]) -> Any:
    return np.array(boxes, float).reshape(-1, 4)


def _is_through(rule: Box, span: dict[str, Any]) -> bool:
    above_baseline = (span["origin"][1] - (rule[1] + rule[3]) / 2) / (span["size"] or 1)
    return bool(0.15 < above_baseline < 0.45 and span["bbox"][0] < rule[2] and rule[0] < span["bbox"][2])


def _like_their_ground(lines: Sequence[RawLine], fills: Sequence[Vector]) -> Iterator[Box]:
    """The spans that are invisible, or may have the colour of what is behind them."""
    grounds: dict[int, list[Box] | None] = {}
    for span in (span for line in lines for span in line["spans"]):
        if (number := span["color"]) not in grounds:
            alike = [fill["bbox"] for fill in fills if _are_alike(number, fill["color"])]
            grounds[number] = None if _are_alike(number, 0xFFFFFF) else alike
        boxes = grounds[number]
        if (boxes is None or span.get("alpha") == 0 or any(_has_centre(box, span["bbox"]) for box in boxes)) and len(
            span["text"].strip("._ ")
        ) > 1:
            yield tuple(span["bbox"])


@functools.lru_cache(maxsize=1000)
def _are_alike(first: int, second: int) -> bool:
    return all(abs((first >> shift & 255) - (second >> shift & 255)) < _ALIKE for shift in (0, 8, 16))


def _overlaps(firsts: Any, seconds: Any) -> Any:
    """For each of the first boxes, which of the second it reaches well into."""
    width = np.minimum(firsts[:, 2:3], seconds[:, 2]) - np.maximum(firsts[:, 0:1], seconds[:, 0])
    height = np.minimum(firsts[:, 3:4], seconds[:, 3]) - np.maximum(firsts[:, 1:2], seconds[:, 1])
    return (width > 2) & (height > np.minimum(4, 0.5 * (seconds[:, 3] - seconds[:, 1])))


def _has_centre(box: Box, of: Box) -> bool:
    return box[0] < (of[0] + of[2]) / 2 < box[2] and box[1] < (of[1] + of[3]) / 2 < box[3]


def _meet(first: Box, second: Box) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first[1] < second[3] and second[1] < first[3]


def _centre(character: dict[str, Any]) -> tuple[float, float]:
    left, top, right, bottom = character["bbox"]
    return (left + right) / 2, (top + bottom) / 2


def _rounded(origin: tuple[float, float]) -> tuple[int, int]:
    return round(origin[0] * 4), round(origin[1] * 4)


def _marked(like: dict[str, Any], text: str) -> list[dict[str, Any]]:
    return [like | {"c": letter} for letter in text]

"""The lines of a PDF page's text layer, in logical order, and grouped by the direction in which they run."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pymupdf

from stillroom.core.structure import Box
from stillroom.extract.lines import Line, enclose, words_by_share
from stillroom.extract.pages.characters import LOOSE_ACCENT, add_tick_box, in_logical_order, join_accents, words_of
from stillroom.extract.pages.drawings import Vector, drawings_on, may_be_tick_box
from stillroom.extract.pages.unseen import RawLine, Unseen
from stillroom.extract.symbols import as_seen

_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SHAPED = re.compile(r"[\u2e80-\u2fdf\ufb00-\ufdff\ufe10-\ufe4f\ufe70-\ufefc]+")
_UPRIGHT_GLYPH = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]")
_PRIVATE_USE = re.compile(r"[\uf020-\uf0ff]+")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ACROSS, _DOWN = (1, 0), (0, 1)
# With these alone, ligatures are spelled out and images are not decoded.
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_LAZY_VECTORS


@dataclass(frozen=True)
class TextLayer:
    directions: list[list[Line]]
    """The one with most text first."""
    text: str
    hidden: bool
    """It is invisible: a scanner's own OCR, behind the picture."""
    is_upright: bool
    """Whether most of it runs from left to right on the page as it is stored."""
    rules: Callable[[], list[Box]]
    words: Callable[[Line], list[Line]]


def text_layer(page: pymupdf.Page) -> TextLayer:
    content, drawings = page.get_textpage(flags=_FLAGS), functools.cache(functools.partial(drawings_on, page))
    raws, vectors = _lines_and_vectors(content.extractDICT())
    text = "\n".join("".join(span["text"] for span in raw["spans"]) for raw in raws)
    is_scan = 2 * sum(len(span["text"]) for raw in raws for span in raw["spans"] if span.get("alpha") == 0) > len(text)
    unseen, right_to_left = Unseen(page, raws, vectors, drawings, is_scan=is_scan), len(_RIGHT_TO_LEFT.findall(text))
    tick_boxes = drawings().tick_boxes if any(map(may_be_tick_box, vectors)) else []

    @functools.cache
    def with_characters() -> list[RawLine]:
        return _as_seen(page, _lines_and_vectors(content.extractRAWDICT())[0], unseen, tick_boxes)

    if right_to_left or unseen or tick_boxes or LOOSE_ACCENT.search(text):
        raws = with_characters()
    mirrored = right_to_left > 0 and 2 * right_to_left > sum(map(str.isalpha, text))
    directions: dict[tuple[int, int], list[Line]] = defaultdict(list)
    seen: set[tuple[str, int, int]] = set()
    places: dict[Line, int] = {}
    for place, raw in enumerate(raws):
        if (line := _line(raw)) is None:
            continue
        if mirrored:
            line.left, line.right = -line.right, -line.left
        if (key := (line.text, round(line.left / 2), round(line.top / 2))) not in seen:  # Printed twice, for bold.
            seen.add(key)
            directions[_direction(raw)].append(line)
            places[line] = place

    def words(line: Line) -> list[Line]:
        if mirrored or line not in places:
            return words_by_share(line)
        found = list(filter(None, map(_line, words_of(with_characters()[places[line]]))))
        for word in found:  # A raised mark stays in its line.
            word.top, word.bottom = line.top, line.bottom
        return found

    _gather_vertical(directions)
    ordered = sorted(directions.values(), key=lambda lines: -sum(len(line.text) for line in lines))
    is_upright = bool(ordered) and ordered[0] is directions.get(_ACROSS) and not mirrored
    return TextLayer(ordered, text, is_scan, is_upright, lambda: drawings().rules, words)


def _lines_and_vectors(content: dict[str, Any]) -> tuple[list[RawLine], list[Vector]]:
    """MuPDF ends a paragraph wherever something is drawn, such as an underline. Here it goes on."""
    raws, vectors, paragraph, is_interrupted = list[RawLine](), list[Vector](), 0, False
    for block in content["blocks"]:
        if "lines" not in block:
            block["lines_before"], is_interrupted = len(raws), bool(raws)
            vectors.append(block)
        elif block["lines"]:
            paragraph += not (is_interrupted and _follows(raws[-1], block["lines"][0]))
            for raw in block["lines"]:
                raw["paragraph"] = paragraph
            raws += block["lines"]
            is_interrupted = False
    return raws, vectors


def _follows(last: RawLine, raw: RawLine) -> bool:
    """On the same line, or on the next without an indent."""
    (left, top, _, bottom), height = raw["bbox"], last["bbox"][3] - last["bbox"][1]
    drop = bottom - last["bbox"][3]
    return bool(
        abs(drop) < height / 2 or (drop > 0 and top - last["bbox"][3] < 0.3 * height and left < last["bbox"][0] + 1)
    )


def _as_seen(
    page: pymupdf.Page, raws: list[RawLine], unseen: Unseen, tick_boxes: list[tuple[Box, bool]]
) -> list[RawLine]:
    unseen.remove_from(raws)
    fields = [widget.rect for widget in page.widgets()] if tick_boxes else []
    for box, is_ticked in tick_boxes:
        if not any(field.intersects(box) for field in fields):
            add_tick_box(raws, box, is_ticked)
    for raw in raws:
        join_accents(raw)
        for span in raw["spans"]:
            span["text"] = in_logical_order(span["chars"])
    return raws


def _direction(raw: RawLine) -> tuple[int, int]:
    x, y = raw["dir"]
    return (1 if x > 0 else -1, 0) if abs(x) >= abs(y) else (0, 1 if y > 0 else -1)


def _line(raw: RawLine) -> Line | None:
    spans = [span for span in raw["spans"] if span["text"].strip()]
    if not spans:
        return None
    main, (x0, y0, x1, y1), (cos, sin) = max(spans, key=_prominence), raw["bbox"], _direction(raw)
    text = _text(raw["spans"], main)
    left, right = sorted((x0 * cos + y0 * sin, x1 * cos + y1 * sin))
    # From the baseline, since the boxes of some fonts reach far into the lines above and below.
    bottom = main["origin"][1] * cos - main["origin"][0] * sin + 0.2 * main["size"]
    bold = all(span["flags"] & pymupdf.TEXT_FONT_BOLD for span in spans)
    return Line(text, left, bottom - main["size"], right, bottom, raw["bbox"], bold, raw["paragraph"]) if text else None


def _prominence(span: dict[str, Any]) -> float:
    return float(len(span["text"]) * span["size"] ** 3)


def _text(spans: list[dict[str, Any]], main: dict[str, Any]) -> str:
    text = ""
    for span in spans:
        is_raised = span["size"] < 0.85 * main["size"] and span["origin"][1] < main["origin"][1] - 0.2 * main["size"]
        if (is_raised or span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT) and span["text"].strip().isdecimal():
            # A footnote's mark must not become a digit of the figure before it, while m² stays whole.
            text += " " * bool(re.search(r"\d$|\S{3}$", text)) + span["text"].translate(_RAISED)
        elif not span["text"].isascii() and (font := re.search("Symbol|Wingdings", span["font"])):
            text += _PRIVATE_USE.sub(lambda signs: as_seen(signs[0], font[0]), span["text"])
        else:
            text += span["text"]
    if not text.isascii():
        text = _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), text)
    return " ".join(text.split())


def _gather_vertical(directions: dict[tuple[int, int], list[Line]]) -> None:
    """Many programs set vertical Chinese and Japanese as upright characters, each a line of its own."""
    runs: list[list[Line]] = []
    for line in directions.pop(_ACROSS, []):
        above = runs[-1][-1] if runs else line
        below = abs(line.left - above.left) < 0.7 * line.size and 0.3 < (line.top - above.top) / (line.size or 1) < 1.7
        if below and len(line.text) == len(above.text) == 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    for run in runs:
        text = "".join(line.text for line in run)
        if len(run) > 1 and 2 * len(_UPRIGHT_GLYPH.findall(text)) > len(text):
            box, size = enclose(line.box for line in run), run[0].size
            directions[_DOWN].append(Line(text, box[1], -box[0] - size, box[3], -box[0], box, run[0].bold, -1))
        else:
            directions[_ACROSS] += run

"""The lines of a PDF page's text layer, in logical order, and grouped by the direction in which they run."""

import itertools
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pymupdf

from stillroom.extract.lines import Line, enclose

_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SHAPED = re.compile(r"[\u2e80-\u2fdf\ufb00-\ufdff\ufe10-\ufe4f\ufe70-\ufefc]+")
_UPRIGHT_GLYPH = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]")
# TeX draws an accent as a sign of its own, before the letter.
_ACCENTS = {"¨": "\u0308", "˘": "\u0306", "ˇ": "\u030c", "ˆ": "\u0302", "˜": "\u0303", "´": "\u0301"}
_LOOSE_ACCENT = re.compile(r"[¨˘ˇˆ˜][A-Za-z]|´[aeiouAEIOU]")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ALEFS, _LAM = "اأإآ", "ل"
_ACROSS, _DOWN = (1, 0), (0, 1)
# No other flag, so ligatures are spelled out and images are not decoded.
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP


@dataclass(frozen=True)
class TextLayer:
    directions: list[list[Line]]
    """The one with most text first."""
    text: str
    hidden: bool
    """It is invisible: a scanner's own OCR, behind the picture."""


def text_layer(page: pymupdf.Page) -> TextLayer:
    content = page.get_textpage(flags=_FLAGS)
    blocks = content.extractDICT()["blocks"]
    text = "\n".join("".join(span["text"] for span in line["spans"]) for block in blocks for line in block["lines"])
    right_to_left = len(_RIGHT_TO_LEFT.findall(text))
    if right_to_left:
        blocks = content.extractRAWDICT()["blocks"]
    mirrored = right_to_left > 0 and 2 * right_to_left > sum(map(str.isalpha, text))
    directions: dict[tuple[int, int], list[Line]] = defaultdict(list)
    seen: set[tuple[str, int, int]] = set()
    hidden = 0
    for number, block in enumerate(blocks):
        for raw in block["lines"]:
            for span in raw["spans"] if right_to_left else ():
                span["text"] = _logical(span["chars"])
            x, y = raw["dir"]
            direction = (1 if x > 0 else -1, 0) if abs(x) >= abs(y) else (0, 1 if y > 0 else -1)
            if (line := _line(raw, direction, number)) is None:
                continue
            if mirrored:
                line.left, line.right = -line.right, -line.left
            if (key := (line.text, round(line.left / 2), round(line.top / 2))) not in seen:  # Printed twice, for bold.
                seen.add(key)
                directions[direction].append(line)
                hidden += len(line.text) * (raw["spans"][0].get("alpha") == 0)
    _gather_vertical(directions)
    ordered = sorted(directions.values(), key=lambda lines: -sum(len(line.text) for line in lines))
    return TextLayer(ordered, text, 2 * hidden > len(text))


def _line(raw: dict[str, Any], direction: tuple[int, int], paragraph: int) -> Line | None:
    spans = [span for span in raw["spans"] if span["text"].strip()]
    if not spans:
        return None
    text = _text(raw["spans"])
    main, (x0, y0, x1, y1), (cos, sin) = max(spans, key=lambda span: len(span["text"])), raw["bbox"], direction
    left, right = sorted((x0 * cos + y0 * sin, x1 * cos + y1 * sin))
    # From the baseline, since the boxes of some fonts reach far into the lines above and below.
    bottom = main["origin"][1] * cos - main["origin"][0] * sin + 0.2 * main["size"]
    bold = all(span["flags"] & pymupdf.TEXT_FONT_BOLD for span in spans)
    return Line(text, left, bottom - main["size"], right, bottom, raw["bbox"], bold, paragraph) if text else None


def _text(spans: list[dict[str, Any]]) -> str:
    text = ""
    for span in spans:
        if span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT and span["text"].strip().isdecimal():
            # A footnote's mark must not become a digit of the figure before it, while m² stays whole.
            text += " " * bool(re.search(r"\d$|\S{3}$", text)) + span["text"].translate(_RAISED)
        else:
            text += span["text"]
    if not text.isascii():
        text = _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), text)
        text = _LOOSE_ACCENT.sub(lambda pair: unicodedata.normalize("NFC", pair[0][1] + _ACCENTS[pair[0][0]]), text)
    return " ".join(text.split())


def _logical(characters: list[dict[str, Any]]) -> str:
    """MuPDF turns Arabic round letter by letter, and so gives the two letters of a lam-alef the wrong way round."""
    letters = [character["c"] for character in characters]
    for at, (first, second) in enumerate(itertools.pairwise(characters)):
        if first["c"] in _ALEFS and second["c"] == _LAM and first["bbox"][2] - first["bbox"][0] < 0.01:
            letters[at : at + 2] = _LAM, first["c"]
    return "".join(letters)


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

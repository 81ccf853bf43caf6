"""Mend a PDF page's text where only the places of its characters show what is meant."""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from stillroom.core.structure import Box
from stillroom.extract.pages.unseen import RawLine

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
LOOSE_ACCENT = re.compile(r"[´ˆ˜¯˘˙¨˚˝ˇ¸˛]|`[aeiouıAEIOU]")
_ALEFS, _LAM = "اأإآ", "ل"
_TICKS = set("xX×✓✔✗✘●•■")
_TICK_FONTS = ("Zapf", "Dingbats", "Wingdings")

Character = dict[str, Any]


def join_accents(line: RawLine) -> None:
    """TeX and some other programs draw an accent as a sign of its own, over its letter."""
    characters = [
        each for span in line["spans"] for each in span["chars"] if each["c"] != " " or not each.get("synthetic")
    ]
    for at, accent in enumerate(characters):
        if accent["c"] not in _ACCENTS:
            continue
        middle = (accent["bbox"][0] + accent["bbox"][2]) / 2
        near = (*characters[at + 1 : at + 2], *characters[max(0, at - 1) : at])
        if letter := next(
            (
                c
                for c in near
                if c["c"][:1].isalpha() and c["c"] not in _ACCENTS and c["bbox"][0] < middle < c["bbox"][2]
            ),
            None,
        ):
            letter["c"] = unicodedata.normalize("NFC", letter["c"].replace("ı", "i") + _ACCENTS[accent["c"]])
            accent["c"] = ""


def in_logical_order(characters: Sequence[Character]) -> str:
    """MuPDF turns Arabic round letter by letter, and so gives the two letters of a lam-alef the wrong way round."""
    letters = [character["c"] for character in characters]
    for at, (first, second) in enumerate(itertools.pairwise(characters)) if _LAM in letters else ():
        if first["c"] in _ALEFS and second["c"] == _LAM and first["bbox"][2] - first["bbox"][0] < 0.01:
            letters[at : at + 2] = _LAM, first["c"]
    return "".join(letters)


def add_tick_box(lines: Sequence[RawLine], box: Box, is_ticked: bool) -> None:
    """As a character of the line that it stands in or beside. A cross that is typed into it ticks it."""
    left, top, right, bottom = box
    level = [line for line in lines if line["bbox"][1] < (top + bottom) / 2 < line["bbox"][3]]
    inside = [
        (span, c)
        for line in level
        for span in line["spans"]
        for c in span["chars"]
        if left < (c["bbox"][0] + c["bbox"][2]) / 2 < right and not c["c"].isspace()
    ]
    if any(c["c"] not in _TICKS and not any(font in span["font"] for font in _TICK_FONTS) for span, c in inside):
        return  # A form has a box for each letter.
    for span, character in inside:
        span["chars"].remove(character)

    def distance(line: RawLine) -> float:
        """A label follows its box more often than it comes before."""
        return float(max(line["bbox"][0] - right, 2 * (left - line["bbox"][2]), 0))

    line = min((each for each in level if any(span["chars"] for span in each["spans"])), key=distance, default=None)
    if line is None or distance(line) > 25 * (right - left):
        return
    places = [(span, at) for span in line["spans"] for at, c in enumerate(span["chars"]) if c["bbox"][0] > left]
    span, at = next(iter(places), (line["spans"][-1], len(line["spans"][-1]["chars"])))
    span["chars"][at:at] = [
        {"c": each, "bbox": box, "origin": (left, bottom)} for each in (" ☒ " if is_ticked or inside else " ☐ ")
    ]
    if distance(line) < 4 * (right - left):
        line["bbox"] = (min(left, line["bbox"][0]), line["bbox"][1], max(right, line["bbox"][2]), line["bbox"][3])


def words_of(line: RawLine) -> Iterator[RawLine]:
    """Each as a line of its own."""
    pairs = ((span, character) for span in line["spans"] for character in span["chars"])
    for is_space, run in itertools.groupby(pairs, lambda pair: pair[1]["c"].isspace()):
        if not is_space:
            word = list(run)
            lefts, tops, rights, bottoms = zip(*(character["bbox"] for _, character in word), strict=True)
            spans = [
                (parts := list(group))[0][0] | {"text": in_logical_order([character for _, character in parts])}
                for _, group in itertools.groupby(word, lambda pair: id(pair[0]))
            ]
            yield line | {"spans": spans, "bbox": (min(lefts), min(tops), max(rights), max(bottoms))}

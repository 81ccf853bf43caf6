"""What OCR made of a page."""

import json
from dataclasses import astuple, dataclass
from typing import Any, Self

from stillroom.core.structure import Box
from stillroom.extract.lines import Line


@dataclass(frozen=True)
class Scan:
    lines: list[Line]
    words: list[tuple[str, Box]]
    """For highlighting. Each Chinese or Japanese character counts as one."""
    legible: bool
    languages: list[str]
    """The further ones that were installed at the time."""

    def to_json(self) -> str:
        return json.dumps(_rounded(astuple(self)), ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        lines, words, legible, languages = json.loads(text)
        lines = [Line(text, left, top, right, bottom, tuple(box)) for text, left, top, right, bottom, box, *_ in lines]
        return cls(lines, [(word, tuple(box)) for word, box in words], legible, languages)


def _rounded(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(value, 1) if isinstance(value, float) else value

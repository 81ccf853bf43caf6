"""Which sections two documents share, and which only one of them has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.text import one_line, shorten
from stillroom.knowledge.chunking import HEADING_SEPARATOR

_NUMBERING = re.compile(r"^[\d.()]+\s+")

Sections = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Shared:
    title: str
    first: str
    second: str


@dataclass(frozen=True)
class Comparison:
    only_first: list[str]
    only_second: list[str]
    shared: list[Shared]


def compare(first: Sections, second: Sections) -> Comparison:
    """Sections match by their own heading, whatever its number. Without headings, paragraphs match by their text."""
    left, right = _by_title(first), _by_title(second)
    return Comparison(
        [title for key, (title, _) in left.items() if key not in right],
        [title for key, (title, _) in right.items() if key not in left],
        [Shared(title, text, right[key][1]) for key, (title, text) in left.items() if key in right],
    )


def _by_title(sections: Sections) -> dict[str, tuple[str, str]]:
    found: dict[str, tuple[str, str]] = {}
    for path, text in sections:
        headings, paragraphs = path.split(HEADING_SEPARATOR), [one_line(part) for part in text.split("\n\n")]
        if not path:
            found |= {paragraph.casefold(): (shorten(paragraph, 80), paragraph) for paragraph in paragraphs}
            continue
        key = _NUMBERING.sub("", headings[-1]).casefold()
        earlier = [found[key][1]] if key in found else []
        found[key] = (headings[-1], " ".join([*earlier, *(part for part in paragraphs if part not in headings)]))
    return found

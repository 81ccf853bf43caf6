"""Cut a document into what is compared as one: a clause, a paragraph outside of any, or a table's row."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from stillroom.core.structure import CELL_SEPARATOR, Section, Span
from stillroom.core.text import one_line, shorten

_LABEL_CHARACTERS = 80
_NUMBER = re.compile(r"(?:[^\W\d]+\.? |§+ ?)??\S*?{}[.):]*(?: |$)")
"""A clause's number as it is written, such as "Section 4.2." or "(b)"."""


class Form(Enum):
    CLAUSE = auto()
    PARAGRAPH = auto()
    ROW = auto()


@dataclass(frozen=True, slots=True)
class Unit:
    form: Form
    text: str
    """Without its number and its heading. Each paragraph is one line."""
    number: str = ""
    """As it would be cited."""
    title: str = ""
    opening: str = ""
    """Its number, or its whole heading, as it is written."""
    level: int = 0
    """Of its heading. 0 if it has none."""

    @property
    def label(self) -> str:
        if self.level:
            return self.opening
        return " ".join(filter(None, (self.number, self.title))) or shorten(self.text, _LABEL_CHARACTERS)

    @property
    def words(self) -> tuple[str, str]:
        """All but its number."""
        return self.title * bool(self.level), self.text

    @property
    def as_written(self) -> str:
        return ("\n" if self.level else " ").join(filter(None, (self.opening, self.text)))

    @property
    def cells(self) -> list[str]:
        return [each.strip() for each in f" {self.text} ".split(CELL_SEPARATOR)]


def units_of(text: str, sections: Sequence[Section], tables: Sequence[Span]) -> list[Unit]:
    """Together they have every word of the text, in order."""
    starts, spans = {each.start: each for each in sections}, sorted(tables)
    edges = sorted({0, len(text), *starts, *(edge for span in spans for edge in span)})
    units = list[Unit]()
    for start, end in itertools.pairwise(edges):
        lines = [line for line in map(one_line, text[start:end].split("\n")) if line]
        at = bisect.bisect(spans, start, key=lambda span: span[0]) - 1
        if at >= 0 and start < spans[at][1]:
            units += (Unit(Form.ROW, line) for line in lines)
        elif lines and start in starts:
            units += _of_section(starts[start], lines)
        else:
            units += (Unit(Form.PARAGRAPH, line) for line in lines)
    return units


def _of_section(section: Section, lines: list[str]) -> Iterator[Unit]:
    first, rest = lines[0], lines[1:]
    own = re.findall(r"\w+", section.number)[-1:]
    number = re.match(_NUMBER.pattern.format(re.escape(own[0])), first, re.IGNORECASE) if own else None
    opening, words = (number[0].strip(), first[number.end() :]) if number else ("", first)
    if section.is_heading or not section.number:
        yield Unit(Form.CLAUSE, "\n".join(rest), section.number, words, first, section.level)
    else:
        yield Unit(Form.CLAUSE, "\n".join(filter(None, [words, *rest])), section.number, section.title, opening)

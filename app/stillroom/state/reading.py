"""A document that is open in the reader, and the places in it that the reader has been to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from stillroom.core.citation import Passage
from stillroom.core.principal import Principal
from stillroom.core.structure import Section, Span, TableOutline
from stillroom.core.text import loosely
from stillroom.extract.formats import IMAGE, PDF, SHEETS
from stillroom.knowledge.records import Document
from stillroom.state.sheets import SheetRows
from stillroom.workspace import Workspace

_PLACES_KEPT = 50


@dataclass(frozen=True)
class Opened:
    document: Document
    text: str
    sections: Sequence[Section]
    tables: Sequence[TableOutline]
    shapes: Sequence[float] = ()
    """Of each page that can be drawn, its height in its width."""
    sheets: Sequence[SheetRows] = ()
    folded: Sequence[Span] = ()

    def ranges_of(self, passage: Passage, spans: Sequence[Span]) -> list[Span]:
        """Where these ranges of a passage stand in the text. Without any, all of the passage is meant."""
        own = passage.text[passage.lead :]
        place = (
            passage.start if self.text.startswith(own, passage.start) else self.text.find(own)
        )  # A rebuild moves it.
        if place >= 0:
            kept = [(max(a, passage.lead), b) for a, b in spans if b > passage.lead] or [
                (passage.lead, len(passage.text))
            ]
            return [(place + a - passage.lead, place + b - passage.lead) for a, b in kept]
        quotes = [passage.text[start:end] for start, end in spans] or [passage.body]
        return sorted(filter(None, (self._loosely(quote, passage.start) for quote in quotes)))

    def find(self, words: str, start: int) -> Span | None:
        """From that place on, and then from the beginning."""
        pattern, whole = re.compile(r"\s+".join(map(re.escape, loosely(words).split()))), loosely(self.text)
        return match.span() if (match := pattern.search(whole, start) or pattern.search(whole)) else None

    def _loosely(self, words: str, start: int) -> Span | None:
        """A newer reader may space them differently, or mark a raised figure. The nearest to where they were counts."""
        pattern = r"\W{0,8}".join(map(re.escape, re.findall(r"[^\W\d]+|\d", words)))
        found = (match.span() for match in re.finditer(pattern, self.text)) if pattern else ()
        return min(found, key=lambda span: abs(span[0] - start), default=None)


def open_document(workspace: Workspace, user: Principal, document: Document) -> Opened:
    contents, given = workspace.contents, (user, document.id)
    text, tables = workspace.documents.text(*given), contents.tables(*given)
    shapes = workspace.pages.shapes(user, document) if document.kind in (PDF.name, IMAGE.name) else []
    is_a_sheet = document.kind in {each.name for each in SHEETS}
    sheets = [SheetRows(each, contents.rows_as_stored(*given, each)) for each in tables] if is_a_sheet else []
    return Opened(document, text, contents.outline(*given), tables, shapes, sheets, contents.folded(*given))


@dataclass(frozen=True)
class Place:
    is_on_a_page: bool
    at: float
    """Pages from the top, or else characters of the text."""


@dataclass
class History:
    """Where the reader was before each jump."""

    places: list[Place] = field(default_factory=list)

    def leave(self, place: Place) -> None:
        if self.places[-1:] != [place]:
            self.places = [*self.places[1 - _PLACES_KEPT :], place]

    def back(self) -> Place | None:
        return self.places.pop() if self.places else None

"""A highlight, a note or a saved answer."""

import json
import re
from collections.abc import Set
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from stillroom.chat.export.memo import Part
from stillroom.core.citation import Citation
from stillroom.core.from_json import rebuilt
from stillroom.core.structure import PageBox
from stillroom.core.text import as_markdown, shorten

COLUMNS = ("id", "kind", "title", "text", "citations", "boxes", "updated")


class NoteKind(StrEnum):
    NOTE = "note"
    HIGHLIGHT = "highlight"
    """Its one citation is what was selected, and its text is what the user has written on that."""
    ANSWER = "answer"
    """Once it has been edited, it is a note."""


@dataclass(frozen=True)
class Note:
    id: str
    kind: NoteKind
    title: str
    text: str
    """Markdown, in which a marker such as `[1]` stands for the citation of that number."""
    citations: tuple[Citation, ...] = ()
    boxes: tuple[PageBox, ...] = ()
    updated: float = 0.0

    @classmethod
    def from_row(cls, values: dict[str, Any]) -> Self:
        return rebuilt(cls, values | {name: json.loads(values[name]) for name in ("citations", "boxes")})

    @property
    def document_ids(self) -> set[str]:
        return {each.passage.document_id for each in self.citations if each.passage.source_id}

    @property
    def heading(self) -> str:
        quote = f"“{self.citations[0].quote}”" if self.kind is NoteKind.HIGHLIGHT else ""
        return self.title or shorten(self.text or quote, 80) or "An empty note"

    @property
    def as_part(self) -> Part:
        if self.kind is not NoteKind.HIGHLIGHT:
            return Part(self.title, self.text, self.citations)
        (cited,) = self.citations
        return Part(self.title or cited.place, f"> {as_markdown(cited.quote)} [1]\n\n{self.text}", self.citations)

    def without(self, closed: Set[str]) -> "Note | None":
        """Without the words of these documents. What the user has written stays, so None if that is nothing."""
        if not (lost := [each for each in self.citations if each.passage.document_id in closed]):
            return self
        if self.kind is NoteKind.ANSWER or not (self.text or self.title):
            return None
        markers = "|".join(rf"\[{each.number}\]" for each in lost)
        text = re.sub(f" ?(?:{markers})", "", re.sub(f"(?m)^(?:>.*\n)*>.*(?:{markers}).*$", "", self.text)).strip()
        kept = tuple(each for each in self.citations if each not in lost)
        return replace(self, kind=NoteKind.NOTE, text=text, citations=kept, boxes=())

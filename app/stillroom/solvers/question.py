"""A question, once it is known which documents it is about."""

from dataclasses import dataclass

from stillroom.core.calculation import Term
from stillroom.core.citation import Passage
from stillroom.core.naming import DocumentName


@dataclass(frozen=True)
class OpenPage:
    """What the user is looking at."""

    document_id: str
    page: int | None = None
    part: str = ""
    start: int = 0
    """In a document without pages, a place in its text."""


@dataclass(frozen=True)
class Worked:
    question: str
    formula: Term
    was_marked: bool = False


@dataclass(frozen=True)
class Question:
    typed: str
    topic: str
    """The same without the names of its documents, which would draw a search to their title pages."""
    wordings: tuple[str, ...]
    """What to search the library for: the typed words, and for a follow-up also those with what was said before."""
    documents: tuple[DocumentName, ...] = ()
    """None, if it is put to the whole library."""
    found: tuple[Passage, ...] = ()
    """Those passages of the turn's first search that may be read for it."""
    is_confined: bool = False
    """The user has chosen the documents, so not even one that they refer to is read."""
    likelier_document: str = ""
    """For a follow-up, the name of another one that a search of the whole library puts first."""
    page: OpenPage | None = None
    """The one that is open, or else the one that was cited last."""
    builds_on: str = ""
    """For a follow-up that names no document, the questions just before it."""
    earlier: tuple[Worked, ...] = ()
    """The chat's last answers that were figures, if the question may build on them."""

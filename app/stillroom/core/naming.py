"""Documents as a question or an answer refers to them."""

from dataclasses import dataclass

from stillroom.core.structure import Span


@dataclass(frozen=True)
class DocumentName:
    id: str
    name: str
    source_id: str


@dataclass(frozen=True)
class Mention:
    """Words of a text that name a document."""

    documents: tuple[DocumentName, ...]
    """Several, if the words fit them equally well."""
    spans: tuple[Span, ...]
    by_name: bool
    """If not, the words are only among the proper names on its first page, as a party is."""
    is_whole_name: bool
    is_proper: bool
    """Whether any of the words is written as a proper name."""
    is_plural: bool
    """It has a word of their names in the plural, and so means all of them."""

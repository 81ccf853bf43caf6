"""The three indexes that a search asks. Each kind of store has its own engines for them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from stillroom.encoders.profile import EmbedderChoice
from stillroom.knowledge.index.expression import Expression, Phrase
from stillroom.knowledge.index.selection import Selection

Column = Literal["name", "about", "opening"]


@dataclass(frozen=True)
class Token:
    """As `terms.tokens` gives it."""

    text: str
    prefix: bool = False
    stemmed: bool = True


@dataclass(frozen=True)
class Space:
    """Vectors that may be compared with each other."""

    id: int
    embedder: EmbedderChoice
    probe: bytes


class Words(Protocol):
    @property
    def stemming(self) -> bool: ...

    def frequencies(self, tokens: Sequence[Token], store_size: int) -> list[int]:
        """About how many of the store's chunks hold each."""

    def best(self, expression: Expression, selection: Selection, limit: int | None) -> dict[int, float]:
        """The best chunks, the first first, with scores on the scale of BM25."""

    def some(self, expression: Expression, selection: Selection, limit: int) -> list[int]:
        """Any matches. Unlike `best`, this does not slow down with their number."""

    def within(self, phrases: Sequence[Phrase], selection: Selection) -> list[list[int]]:
        """Every match of each, in a selection of few documents."""


class Labels(Protocol):
    """A document's id here is its id in `published`."""

    def having(self, words: Sequence[str], column: Column, limit: int) -> list[list[int]]:
        """For each word, the documents."""

    def name_of(self, id: int) -> list[str]: ...


class Vectors(Protocol):
    def spaces(self) -> list[Space]: ...

    def read(self, space_id: int, chunk_ids: Iterable[int]) -> dict[int, bytes]:
        """Of those chunks that have a vector in this space."""

    def likely_nearest(self, space_id: int, queries: Sequence[bytes], selection: Selection, count: int) -> list[int]:
        """To the mean of the queries, roughly. Ask for several times more than are wanted, and `read` them."""

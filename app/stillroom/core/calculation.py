"""The figures that an answer rests on, and what is done with them. It is saved with the answer."""

from dataclasses import dataclass, replace
from enum import StrEnum

from stillroom.core.citation import Citation


@dataclass(frozen=True)
class Figure:
    """A number as it stands in a cell, in a sentence, or in the user's question."""

    amount: str
    """A decimal, without its scale: "4210" of $4,210 million."""
    power: int | None = None
    """Its scale, as a power of ten. None if none is stated."""
    unit: str = ""
    label: str = ""
    """Of its row. Empty for one in prose."""
    column: str = ""
    table: str = ""
    """Its table's caption, or the heading above that."""
    citation: Citation | None = None
    """None for one in the question."""

    @property
    def place(self) -> tuple[str, int] | None:
        """Its document, and where it stands in the text of that."""
        if not self.citation:
            return None
        passage = self.citation.passage
        return passage.document_id, passage.start + self.citation.spans[0][0] - passage.lead


class Operation(StrEnum):
    FIGURE = "figure"
    LOOK_UP = "look_up"
    CHANGE = "change"
    PERCENT_CHANGE = "percent_change"
    YEARLY_GROWTH = "yearly_growth"
    DIFFERENCE = "difference"
    PERCENT_OF = "percent_of"
    RATIO = "ratio"
    PRODUCT = "product"
    SUM = "sum"
    AVERAGE = "average"
    HIGHEST = "highest"
    LOWEST = "lowest"
    ABOVE = "above"
    BELOW = "below"
    """Of these two, the first term is the limit."""


@dataclass(frozen=True)
class Term:
    """A figure, or an operation on other terms."""

    operation: Operation
    terms: tuple["Term", ...] = ()
    figure: Figure | None = None

    @classmethod
    def of(cls, figure: Figure) -> "Term":
        return cls(Operation.FIGURE, figure=figure)

    @property
    def figures(self) -> list[Figure]:
        """Each once, in order."""
        own = [self.figure] if self.figure else []
        return list(dict.fromkeys([*own, *(figure for term in self.terms for figure in term.figures)]))

    def swapped(self, old: Figure, new: Figure) -> "Term":
        terms = tuple(term.swapped(old, new) for term in self.terms)
        return replace(self, terms=terms, figure=new if self.figure == old else self.figure)


@dataclass(frozen=True)
class Calculation:
    formula: Term
    candidates: tuple[Figure, ...] = ()
    """The other figures that the user may put in place of an input, the likeliest first."""
    doubt: str = ""
    """Why an input may not be the one that is meant."""
    rivals: tuple[Figure, ...] = ()
    """Those that may be meant instead."""

"""What a solver finds. The model puts `Excerpts` into words, and code words all others."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from stillroom.core.calculation import Calculation
from stillroom.core.citation import CitedText, Mark, Passage, Verdict
from stillroom.core.naming import DocumentName
from stillroom.core.table import Table
from stillroom.core.text import as_markdown, counted
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.figures.wording import told
from stillroom.evidence.writer import Writer
from stillroom.solvers.library import Clause

NOTHING_FOUND = "I could not find the answer in your documents."
NO_VERDICT = "The model could not tell whether that makes the answer No. Read the clause."


class Form(StrEnum):
    """What the model is to write. Each is the end of the sentence "Using only the text above, answer"."""

    USUAL = ""
    """As the agent likes it."""
    SENTENCE = "in one short sentence"
    OUTCOME = "in one short sentence. Where a later email changes an earlier one, go by the later"
    VERDICT = "with Yes or No, and then in one sentence with any condition or exception"
    EACH_PART = "briefly, with a sentence for each part"
    FULL = "with all that was asked for and nothing else. Only if that is several points, give each once in a list"
    DRAFT = "by writing the text that is asked for, and nothing else"
    LITERATURE = "with the paragraph itself. Give each paper above a sentence that begins with its authors and year"


@dataclass(frozen=True)
class Excerpts:
    """What the model is to write from, the most useful first."""

    shown: tuple[Sentence, ...]
    form: Form = Form.USUAL
    is_quoted: bool = False
    """The words that bear the answer out are to stand below it."""
    further: tuple[Sentence, ...] = ()
    """What the model reads next, if it finds no answer in `shown`."""
    otherwise: "Missing | None" = None
    doubt: str = ""
    """Why an answer from them should be checked, even if they bear it out."""
    needs_news: bool = False
    """An answer that has only words of the question is none."""
    is_a_chain: bool = False
    """They go on in documents that the question's own documents name."""
    thread: tuple[Passage, ...] = ()
    """The messages in which the answer must be the last word."""


class Worded(Protocol):
    """A finding that needs no model to be told."""

    @property
    def shown(self) -> tuple[Sentence, ...]:
        """All that was read for it."""

    def in_words(self) -> CitedText: ...


Finding = Excerpts | Worded


@dataclass(frozen=True)
class Calculated:
    calculation: Calculation
    shown: tuple[Sentence, ...]

    def in_words(self) -> CitedText:
        return told(self.calculation)


@dataclass(frozen=True)
class Queried:
    """The result of a query over all rows of some sheets."""

    written: CitedText
    table: Table
    documents: tuple[DocumentName, ...]
    shown: tuple[Sentence, ...]

    def in_words(self) -> CitedText:
        return self.written


@dataclass(frozen=True)
class Differing:
    """A clause says what was asked, with another amount, date or name. That is no No if its amount is a limit."""

    difference: str
    clause: Clause
    shown: tuple[Sentence, ...]

    def in_words(self) -> CitedText:
        said, writer = as_markdown(self.difference), Writer()
        writer.include(CitedText(said, marks=(Mark(0, len(said), Verdict.UNCERTAIN, NO_VERDICT),)))
        writer.write_quote([*self.clause.lead_in, *self.clause.sentences])
        return writer.finish()


@dataclass(frozen=True)
class Missing:
    shown: tuple[Sentence, ...] = ()
    searched: tuple[tuple[DocumentName, int | None], ...] = ()
    """Each document with its count of pages. None, if it was the whole library."""
    nearest: Clause | None = None
    likelier_document: str = ""
    doubt: str = ""
    """Why the answer may be there all the same."""
    is_disputed: bool = False
    """As for `YesNo`."""

    def in_words(self) -> CitedText:
        writer = Writer()
        said, verdict = as_markdown(self.statement), Verdict.UNCERTAIN if self.doubt else Verdict.EVIDENCE_FOUND
        writer.include(CitedText(said, marks=(Mark(0, len(said), verdict, self.doubt),)))
        if self.nearest:
            read = counted(len({each.chunk for each in self.shown}), "passage")
            writer.write(f" Of the {read} read, this came nearest:")
            writer.write_quote([*self.nearest.lead_in, *self.nearest.sentences])
        if self.likelier_document:
            writer.write(f"\n\nIf you mean another document, such as {as_markdown(self.likelier_document)}, name it.")
        return writer.finish()

    @property
    def statement(self) -> str:
        if not self.searched:
            return NOTHING_FOUND
        places = [
            f"the {counted(pages, 'page')} of {document.name}" if pages else document.name
            for document, pages in self.searched
        ]
        passages = (each.passage for each in self.shown if not each.passage.record)  # A paper has only sections.
        has_clauses = any(number for each in passages for _, number in each.clauses)
        return f"{'No clause' if has_clauses else 'Nothing'} on that was found in {' or '.join(places)}."

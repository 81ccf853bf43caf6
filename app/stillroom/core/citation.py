"""Passages of documents, and an answer's references to them."""

from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import urlsplit

from stillroom.core.bib_record import BibRecord
from stillroom.core.mail import Envelope, MailRole, names_in
from stillroom.core.structure import HEADING_SEPARATOR, RowInText


class Verdict(StrEnum):
    EVIDENCE_FOUND = "evidence_found"
    CONTRADICTED = "contradicted"
    UNCERTAIN = "uncertain"


@dataclass(frozen=True)
class Passage:
    """A chunk as a search returns it. `start` is where `text[lead:]` begins in the document's extracted text."""

    document_id: str
    document: str
    source_id: str
    source: str
    page: int | None
    heading: str
    text: str
    start: int
    score: float
    similarity: float | None
    """Cosine to the query; unlike `score`, comparable between queries. None until the vectors are in."""
    url: str | None = None
    """Set for a passage from the web, whose `document` is the page's title."""
    lead: int = 0
    """How much of `text` repeats what came before: a table's headers, or the end of the previous chunk."""
    part: str = ""
    """The attachment, or the member of an archive, that `page` is a page of."""
    page_label: str | None = None
    """The number that is printed on the page, where that is another."""
    sha256: str = ""
    """Of the document's file."""
    relevance: float = 1.0
    """How far it is about the query at all, by meaning or by words, whatever else was found."""
    exact: int = 0
    """How many of the query's quoted phrases and rare codes it holds."""
    part_author: str | None = None
    part_date: str | None = None
    document_date: str | None = field(default=None, compare=False)
    clauses: tuple[tuple[int, str], ...] = field(default=(), compare=False)
    """Each place in `text` from which on another clause applies, with its number. That is empty outside of any."""
    rows: tuple[RowInText, ...] = field(default=(), compare=False)
    """Of the table that it holds, or holds a part of. The headers come first."""
    role: MailRole = field(default=MailRole.NONE, compare=False)
    envelope: Envelope | None = field(default=None, compare=False)
    """Of the message that it is in, or that it is attached to."""
    subject: str = field(default="", compare=False)
    record: BibRecord | None = field(default=None, compare=False)

    @property
    def cited_as(self) -> str:
        """Such as "Lee et al. (2019)", if it is of a paper."""
        return self.record.cited_as if self.record else ""

    @property
    def identity(self) -> tuple[str, int, str]:
        """The same whichever search has found it."""
        return self.document_id, self.start, self.text

    @property
    def headings(self) -> list[str]:
        """The outermost first."""
        return self.heading.split(HEADING_SEPARATOR) if self.heading else []

    @property
    def nearest_heading(self) -> str:
        return self.heading.rpartition(HEADING_SEPARATOR)[2]

    @property
    def member(self) -> str:
        """Its part, with whose it is and of when. A message also has its subject."""
        author = names_in(self.envelope.sender) if self.envelope else self.part_author
        facts = ", ".join(filter(None, (author, self.part_date, self.subject and f"“{self.subject}”")))
        return f"{self.part} ({facts})" if self.part and facts else self.part or facts

    def clause_at(self, place: int) -> str:
        return next((number for start, number in reversed(self.clauses) if start <= max(place, self.lead)), "")

    @property
    def with_labels(self) -> str:
        """The text, after the names that a reader would see above it."""
        credit = self.member if self.envelope else self.cited_as
        return f"{f'{self.document} {credit}'.rstrip()}\n{self.heading}\n{self.text}"

    @property
    def body(self) -> str:
        """For a preview: without the lead, and without the heading if the passage opens its section."""
        text = self.text[self.lead :].strip()
        first, _, rest = text.partition("\n")
        return rest.strip() if rest and first.strip() == self.nearest_heading else text

    @property
    def place(self) -> str:
        if self.url:
            return f"Web: {self.document} ({urlsplit(self.url).hostname})"
        page = f"page {self.page_name}" if self.page else ""
        return ", ".join(filter(None, (self.cited_as, self.document, self.member, page)))

    @property
    def page_name(self) -> str:
        return f"{self.page} (printed {self.page_label})" if self.page_label else str(self.page)


@dataclass(frozen=True)
class Citation:
    """What the marker `[number]` in an answer points to. It keeps its passage, so it outlives the document."""

    number: int
    passage: Passage
    spans: tuple[tuple[int, int], ...]
    """The supporting sentences, as ranges of `passage.text`, in order."""

    @property
    def quote(self) -> str:
        return self.passage.text[self.spans[0][0] : self.spans[-1][1]]

    @property
    def clause(self) -> str:
        """The number of the innermost clause that has all of the quote, such as "12.3(b)"."""
        first, last = (self.passage.clause_at(place) for place in (self.spans[0][0], self.spans[-1][1] - 1))
        while not (last == first or last.startswith((f"{first}(", f"{first}."))) and "(" in first:
            first = first.rpartition("(")[0]
        return first

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (self.passage.place, clause_in_words(self.clause))))

    @property
    def reference(self) -> str:
        """Its document, page and clause or heading, and its words."""
        heading = "" if self.clause else self.passage.nearest_heading
        return f"{', '.join(filter(None, (self.place, heading, self.passage.url)))}: “{' '.join(self.quote.split())}”"


def clause_in_words(number: str) -> str:
    return f"section {number}" if number[:1].isdecimal() else number


@dataclass(frozen=True)
class Mark:
    """What the check made of a range of an answer's text."""

    start: int
    end: int
    verdict: Verdict
    reason: str = ""
    disputed: bool = False
    """One passage bears it out, and another contradicts it."""
    is_unchecked: bool = False
    """Its words are in the passage that it cites, and there was no model to read the two."""

    @property
    def word(self) -> str:
        """Empty if there is nothing to warn of."""
        if self.disputed or self.is_unchecked:
            return "disputed" * self.disputed
        return {Verdict.CONTRADICTED: "contradicted", Verdict.UNCERTAIN: "not confirmed"}.get(self.verdict, "")


@dataclass(frozen=True)
class CitedText:
    """Markdown, in which a marker such as `[1]` stands for the citation of that number."""

    text: str = ""
    citations: tuple[Citation, ...] = ()
    marks: tuple[Mark, ...] = ()

"""Put one question to each of many documents. Code counts and adds the answers."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from stillroom.core.citation import Citation, CitedText, Passage, Verdict
from stillroom.core.table import ROWS_SHOWN, Table, markdown_cell, markdown_header
from stillroom.core.text import as_markdown, counted, one_line
from stillroom.encoders.base import Embedder
from stillroom.evidence.attribution import Attribution
from stillroom.evidence.checking.claims import Check
from stillroom.evidence.excerpts import as_excerpts, bears_on, rank_sentences, within
from stillroom.evidence.whole.totals import as_the_document_has_it, totals
from stillroom.evidence.whole.work import Work, seconds_for
from stillroom.evidence.writer import Writer
from stillroom.knowledge.records import Document, Status
from stillroom.llm.model import Message
from stillroom.llm.prompts import instructions

NOT_STATED = "not stated"
_CHARACTERS, _ANSWER_TOKENS = 700, 10
_MOST_TALLIED = 6
_NOT_FOUND_THERE = "These words were not found in the document."


@dataclass(frozen=True)
class Cell:
    document: Document
    answer: str = ""
    citation: Citation | None = None
    read_in_full: bool = False

    @property
    def shown(self) -> str:
        unread = "could not be read" if self.document.status is Status.FAILED else "not read yet"
        return self.answer or (NOT_STATED if self.document.chunks else unread)


class Survey:
    def __init__(self, work: Work, documents: Sequence[Document]) -> None:
        self._work = work
        self._documents = documents
        characters = sum(min(document.size, _CHARACTERS) + 150 for document in documents)
        self.seconds = seconds_for(work.model, characters, _ANSWER_TOKENS * len(documents), work.caller.stop)

    def question_for(self, request: str) -> str:
        """From "add up the fees", the question "What is the fee?"."""
        return self._fill("each-document-question", f"Request: {request}", "question")

    def run(self, question: str, find: Callable[[Document], Sequence[Passage]], embedder: Embedder) -> list[Cell]:
        """`find` gives a document's passages that best fit the question."""
        documents = self._work.through(self._documents, "Reading document", self.seconds)
        return [
            self._ask(question, document, find(document) if document.chunks else (), embedder) for document in documents
        ]

    def _ask(self, question: str, document: Document, passages: Sequence[Passage], embedder: Embedder) -> Cell:
        if not (passages and bears_on(question, passages)):
            return Cell(document)
        ranked = rank_sentences([question], passages, embedder, self._work.caller.stop)
        shown = within(ranked, _CHARACTERS)
        answer = self._fill("each-document", f"{as_excerpts(shown)}\n\nQuestion: {question}", "answer")
        cell = Cell(document, read_in_full=len(shown) == len(ranked) and len(passages) == document.chunks)
        if answer.casefold().strip(". ") in ("", NOT_STATED):
            return cell
        support = Attribution(question, shown).support(answer)
        if not support and answer.casefold().strip(". ") in ("yes", "no"):
            support = shown[:1]
        spans = tuple(sorted((each.start, each.end) for each in support if each.passage == support[0].passage))
        if not support:
            return replace(cell, answer=answer)
        citation = Citation(0, support[0].passage, spans)
        return replace(cell, answer=as_the_document_has_it(answer, citation.quote), citation=citation)

    def _fill(self, task: str, asked: str, field: str) -> str:
        schema = {"type": "object", "properties": {field: {"type": "string", "maxLength": 160}}, "required": [field]}
        messages = [Message("system", instructions(task)), Message("user", asked, fixed=0)]
        return one_line(json.loads(self._work.once(messages, partial(self._work.model.fill, messages, schema)))[field])


def sum_up(cells: Sequence[Cell], is_a_quantity: Callable[[], bool]) -> tuple[str, dict[str, object]]:
    """In words, and as data. An answer that could not be traced counts for nothing."""
    answers = [cell.answer for cell in cells if cell.citation]
    counts = {
        "with an answer": len(answers),
        "with one that could not be traced": sum(bool(cell.answer and not cell.citation) for cell in cells),
        "without one": sum(bool(cell.document.chunks and not cell.answer) for cell in cells),
        "unread": sum(not cell.document.chunks for cell in cells),
    }
    told = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    words, data = f"Went through {counted(len(cells), 'document')}: {told}.", dict[str, object](answered=len(answers))
    if added := totals(answers, is_a_quantity):
        sums = [
            f"{total:,} {unit}".strip() + f" from {counted(count, 'document')}"
            for unit, (total, count) in added.items()
        ]
        data["totals"] = {unit: str(total) for unit, (total, _) in added.items()}
        return f"{words} The total is {', and '.join(sums)}.", data
    tally = Counter(answer.casefold().strip(". ") for answer in answers)
    if len(tally) < len(answers) and len(tally) <= _MOST_TALLIED:
        data["counts"] = dict(tally)
        words += f" {'; '.join(f'“{answer}”: {count:,}' for answer, count in tally.most_common()).capitalize()}."
    return words, data


def as_text(opening: str, question: str, cells: Sequence[Cell]) -> CitedText:
    writer = Writer()
    writer.write(f"{as_markdown(opening)}\n\n{markdown_header('Document', question)}")
    for cell in sorted(cells, key=lambda cell: not cell.answer)[:ROWS_SHOWN]:
        writer.write(f"\n| {markdown_cell(cell.document.name)} | ")
        untraced = Check(Verdict.UNCERTAIN, reason=_NOT_FOUND_THERE) if cell.answer and not cell.citation else None
        writer.write_claim(markdown_cell(cell.shown), [cell.citation] if cell.citation else [], untraced)
        writer.write(" |")
    writer.write(f"\n\nThe export has all {len(cells):,} rows." * (len(cells) > ROWS_SHOWN))
    return writer.finish()


def as_table(question: str, cells: Sequence[Cell]) -> Table:
    def row(cell: Cell) -> tuple[str, ...]:
        page, quote = (cell.citation.passage.page or "", cell.citation.quote) if cell.citation else ("", "")
        return (
            cell.document.name,
            cell.shown,
            str(page),
            quote or _NOT_FOUND_THERE * bool(cell.answer),
            cell.document.sha256,
        )

    return Table(("Document", question, "Page", "Quote", "SHA-256"), tuple(map(row, cells)))

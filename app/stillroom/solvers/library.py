"""The solvers' only way to the documents. Each step is a call through the gate, and so is in the audit log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from stillroom.core.calculation import Figure
from stillroom.core.citation import Citation, Passage
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.naming import DocumentName, Mention
from stillroom.core.structure import is_within
from stillroom.evidence.excerpts import Sentence, sentences_between, sentences_of
from stillroom.solvers.question import OpenPage
from stillroom.solvers.steps import Steps, call_in_view
from stillroom.tools.tool import Caller, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox

SEARCH = "search_knowledge"
FIND_DOCUMENTS, SEARCH_DOCUMENT, READ_CLAUSES = "find_documents", "search_document", "read_clauses"
FIND_ROWS, QUERY_TABLE = "find_rows", "query_table"
MOST_SHEETS = 200
"""Of files that are queried as one."""
SEARCHES = (SEARCH, SEARCH_DOCUMENT)
_LONGEST_QUERY = 2000


@dataclass(frozen=True)
class Searched:
    """The result of a search in one document."""

    document: DocumentName
    pages: int | None
    topic: str
    """The query without the words that fit most of this document."""
    passages: tuple[Passage, ...]
    gap: str = ""
    """What of it could not be read."""


@dataclass(frozen=True)
class Clause:
    sentences: tuple[Sentence, ...]
    lead_in: tuple[Sentence, ...] = ()
    """For an item of a list, the words that open the list, such as "The tenant shall not:"."""
    refers_to: tuple[tuple[Sentence, ...], ...] = ()
    """The clauses and the definitions that it depends on."""


@dataclass(frozen=True)
class Row:
    """One of a table, with a figure for each of its numbers."""

    sentence: Sentence
    table: int
    group: str
    figures: tuple[Figure, ...]
    fit: float


class Library:
    def __init__(self, toolbox: Toolbox, caller: Caller, part: str = "") -> None:
        """With `part`, a document is read only in that member, such as one message of a mailbox."""
        self._toolbox = toolbox
        self._caller = caller
        self._part = part
        self._member = {"part": part} if part else {}

    def search(self, query: str, count: int = 0) -> Steps[ToolResult]:
        """In all that the chat may use, by the user's settings, or for so many passages."""
        arguments: dict[str, Any] = {"query": query, **({"topK": count} if count else {})}
        return _succeeded((yield from call_in_view(self._toolbox, self._caller, SEARCH, arguments)))

    def search_document(self, document: DocumentName, query: str, count: int) -> Steps[Searched]:
        arguments = {"documentId": document.id, "query": query, "topK": count} | self._member
        found = _succeeded((yield from call_in_view(self._toolbox, self._caller, SEARCH_DOCUMENT, arguments)))
        return Searched(document, found.result["pages"], found.result["topic"], found.citations, found.result["gap"])

    def mentions(self, text: str, *, in_source: str | None = None) -> list[Mention]:
        """A document's own words are held against its source alone, so that they go to no other server."""
        arguments = {"text": text} if in_source is None else {"text": text, "sourceId": in_source}
        return list(map(_as_mention, self._look_up(FIND_DOCUMENTS, arguments).result["mentions"]))

    def named(self, ids: Sequence[str]) -> list[DocumentName]:
        """Those of these documents that the chat may still use."""
        found = self._look_up(FIND_DOCUMENTS, {"ids": list(ids)}).result["documents"] if ids else ()
        return [DocumentName(**document) for document in found]

    def likeness(self, first: str, second: str) -> float:
        """How near two documents are in meaning, as wholes. 0 if that cannot be told."""
        return self._look_up(FIND_DOCUMENTS, {"ids": [first, second], "likeness": True}).result.get("likeness") or 0.0

    def clauses_around(self, sentences: Sequence[Sentence]) -> dict[Sentence, Clause]:
        """The whole clause of each. A sentence that is in no clause of a quotable length gets its paragraph."""
        clauses = {each: Clause(tuple(each.paragraph)) for each in sentences}
        for id in dict.fromkeys(each.passage.document_id for each in sentences if each.passage.source_id):
            own = [each for each in sentences if each.passage.document_id == id and not each.row]
            found = self._clauses(id, {"around": [each.place for each in own]}) if own else []
            for sentence, clause in zip(own, found, strict=True):
                clauses[sentence] = (
                    clause if clause.sentences else replace(clause, sentences=clauses[sentence].sentences)
                )
        return clauses

    def clauses_named_in(self, text: str, document_id: str) -> list[Clause]:
        """Such as "section 4.2"."""
        return self._clauses(document_id, {"namedIn": text})

    def opening(self, document_id: str) -> list[Sentence]:
        """The paragraph in which a document says what it is, between whom, and of when."""
        return [each for clause in self._clauses(document_id, {"opening": True}) for each in clause.sentences]

    def abstract(self, document_id: str) -> Clause:
        """Without sentences, unless it is a paper that has one."""
        return self._clauses(document_id, {"abstract": True})[0]

    def page(self, page: OpenPage) -> list[Sentence]:
        wanted = {"page": page.page, "part": page.part} if page.page else {"near": page.start}
        return [each for clause in self._clauses(page.document_id, wanted) for each in clause.sentences]

    def rows(self, document_id: str, queries: Sequence[str], count: int) -> list[Row]:
        """Those of all its tables that fit the queries best."""
        wanted = {"documentId": document_id, "queries": list(queries), "topK": count}
        found = self._look_up(FIND_ROWS, wanted | self._member)
        lines = (each for passage in found.citations for each in sentences_of(passage) if each.row)
        at = {each.place: each for each in lines if each.start >= each.passage.lead}
        rows = (_as_row(row, at[row["start"]]) for row in found.result["rows"] if row["start"] in at)
        return [row for row in rows if row.figures]

    def query(self, documents: Sequence[DocumentName], question: str, earlier: str) -> Steps[ToolResult]:
        """Its result has nothing written if no query answers the question."""
        first, *others = (each.id for each in documents)
        arguments = {"document": first, "question": question[:_LONGEST_QUERY], "mayDecline": True}
        arguments |= {name: each for name, each in (("alsoIn", others), ("earlier", earlier[-_LONGEST_QUERY:])) if each}
        return _succeeded((yield from call_in_view(self._toolbox, self._caller, QUERY_TABLE, arguments)))

    def may_use(self, name: str) -> bool:
        return any(
            each.name == name and self._caller.may_use(each) for each in self._toolbox.offered(self._caller.principal)
        )

    def _clauses(self, document_id: str, wanted: dict[str, Any]) -> list[Clause]:
        found = self._look_up(READ_CLAUSES, {"documentId": document_id, **self._member, **wanted})
        passages = [each for each in found.citations if is_within(each.part, self._part)]

        def read(span: Sequence[int] | None) -> tuple[Sentence, ...]:
            return tuple(sentences_between(passages, span[0], span[1])) if span else ()

        return [
            Clause(read(each["span"]), read(each["lead_in"]), tuple(map(read, each["refers_to"])))
            for each in found.result["clauses"]
        ]

    def _look_up(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        return _succeeded(self._toolbox.call(self._caller, name, arguments))


def _as_row(found: dict[str, Any], line: Sentence) -> Row:
    assert line.row
    spans, label = line.row.cells, found["label"]
    figures = (
        Figure(
            *(cell["amount"], cell["power"], cell["unit"], label, cell["column"], found["caption"]),
            Citation(0, line.passage, (spans[cell["at"]],)),
        )
        for cell in found["cells"]
        if cell["at"] < len(spans)
    )
    return Row(line, found["table"], found["group"], tuple(figures), found["fit"])


def _as_mention(found: dict[str, Any]) -> Mention:
    documents = tuple(DocumentName(**each) for each in found["documents"])
    read: dict[str, Any] = found | {"documents": documents, "spans": tuple(map(tuple, found["spans"]))}
    return Mention(**read)


def _succeeded(result: ToolResult) -> ToolResult:
    if result.status is ToolStatus.CANCELLED:
        raise Cancelled
    if result.status is not ToolStatus.OK:
        raise StillroomError(result.summary)
    return result

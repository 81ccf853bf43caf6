"""Tools that only the solvers call: which documents a text names, a search in one, its clauses and its tables' rows."""

from dataclasses import asdict, replace
from typing import Any

from stillroom.builtin.research import place_of
from stillroom.builtin.scope import DOCUMENT, SOURCE, Scope, readable
from stillroom.core.citation import Passage
from stillroom.core.errors import AccessDenied
from stillroom.core.structure import Span, is_within
from stillroom.core.text import counted, shorten
from stillroom.evidence.figures.labels import LabelledRow, labelled_rows
from stillroom.evidence.figures.ranking import fits
from stillroom.evidence.finder import Finder
from stillroom.knowledge.clauses import ClauseSpans
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.records import Document
from stillroom.knowledge.search.related import likeness
from stillroom.knowledge.structure import rows_from
from stillroom.solvers.library import FIND_DOCUMENTS, FIND_ROWS, READ_CLAUSES, SEARCH_DOCUMENT
from stillroom.solvers.tuning import TUNING
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

_AROUND_A_PLACE = 1500
"""In a document without pages, so many characters from a place on count as its page."""
_LARGEST_STATEMENT, _MOST_ROWS = 3000, 20_000
"""A table of more cells is a list of records, which `query_table` goes through."""


def lookup_tools(scope: Scope, finder: Finder, search: Tool) -> list[Tool]:
    def require_search(caller: Caller) -> None:
        """The gate lets any agent call an unlisted tool, but one without the search is to have no library."""
        if not caller.may_use(search):
            raise AccessDenied("This agent does not have that tool.")

    def find_documents(caller: Caller, arguments: dict[str, Any]) -> Step:
        require_search(caller)
        ids = [scope.source(caller, arguments["sourceId"]).id] if "sourceId" in arguments else scope.ids(caller)

        def run() -> Output:
            mentions = finder.mentions(caller, arguments["text"], ids) if "text" in arguments else []
            known = scope.documents.among(caller.principal, arguments.get("ids", ()), ids)
            named = [*known, *(document for mention in mentions for document in mention.documents)]
            result: dict[str, Any] = {"mentions": list(map(asdict, mentions)), "documents": list(map(asdict, known))}
            if arguments.get("likeness") and len(known) == 2:
                result["likeness"] = likeness(scope.all_sources, caller.principal, known)
            # The gate tells by its passages that a call has shown something of the vault.
            one_of_each_source = {each.source_id: each.id for each in named}.values()
            shown = (each for id in one_of_each_source for each in scope.documents.preview(caller.principal, id, 1))
            return Output(f"Found {counted(len(named), 'document')}.", result, tuple(shown))

        return Step("find the documents that are meant", run)

    def search_document(caller: Caller, arguments: dict[str, Any]) -> Step:
        require_search(caller)
        document = readable(scope.document(caller, arguments["documentId"]))

        def run() -> Output:
            scope.contents.hurry(caller.principal, {document.id: document.source_id})
            only, source = Filters(documents=(document.id,), part=arguments.get("part", "")), [document.source_id]
            topic = finder.topic(caller, arguments["query"], source, only, TUNING.common_word_share)
            options = finder.options_for(caller)
            options = replace(options, top_k=max(options.count, arguments["topK"]))
            found = finder.find(caller, topic, source, options, only)
            summary = f"Searched {document.name} for “{shorten(topic, 80)}”."
            result = {"topic": topic, "pages": document.pages, "passages": list(map(place_of, found.passages))}
            result["gap"] = document.warning or ""
            return Output(summary, result, tuple(found.passages), notices=tuple(found.notices))

        return Step(f"search {document.name}", run)

    def read_clauses(caller: Caller, arguments: dict[str, Any]) -> Step:
        require_search(caller)
        document = scope.document(caller, arguments["documentId"])

        def run() -> Output:
            clauses = _wanted_clauses(scope, caller, document, arguments)
            spans = {span for each in clauses for span in (each.span, each.lead_in, *each.refers_to) if span}
            passages = scope.contents.passages_over(caller.principal, document.id, sorted(spans))
            summary = f"Read {counted(len(clauses), 'clause')} of {document.name}."
            return Output(summary, {"clauses": list(map(asdict, clauses))}, passages)

        return Step(f"read clauses of {document.name}", run)

    def find_rows(caller: Caller, arguments: dict[str, Any]) -> Step:
        require_search(caller)
        document = readable(scope.document(caller, arguments["documentId"]))

        def run() -> Output:
            rows = _labelled_rows(scope, caller, document, arguments.get("part", ""))
            ranked = sorted(zip(rows, fits(arguments["queries"], rows), strict=True), key=lambda each: -each[1])
            best = ranked[: arguments["topK"]]
            spans = [(row.start, row.start + 1) for row, _ in best]
            passages = scope.contents.passages_over(caller.principal, document.id, spans)
            result = {"rows": [asdict(row) | {"fit": fit} for row, fit in best]}
            return Output(f"Read {counted(len(best), 'row')} of the tables in {document.name}.", result, passages)

        return Step(f"read the tables of {document.name}", run)

    place = {"type": "integer", "minimum": 0, "maximum": 1 << 40}
    naming = {"text": text("Words that may name documents"), "sourceId": SOURCE, "likeness": {"type": "boolean"}}
    naming["ids"] = {"type": "array", "items": {"type": "string"}}
    searching = {"documentId": DOCUMENT, "query": text("What to look for"), "topK": place | {"maximum": 200}}
    reading: dict[str, Any] = {"around": {"type": "array", "items": place, "maxItems": 200}, "near": place}
    reading |= {"namedIn": {"type": "string"}, "page": place}
    reading |= {"opening": {"type": "boolean"}, "abstract": {"type": "boolean"}}
    member = {"part": {"type": "string"}}
    queries = {"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": 20}
    finding = {"documentId": DOCUMENT, "queries": queries, "topK": searching["topK"]}
    described = [
        (FIND_ROWS, "Find the rows of a document's tables that fit a question", parameters(finding, member), find_rows),
        (FIND_DOCUMENTS, "Find the documents that a text names", parameters({}, naming), find_documents),
        (SEARCH_DOCUMENT, "Search one document for a question's topic", parameters(searching, member), search_document),
        (
            READ_CLAUSES,
            "Read whole clauses of a document",
            parameters({"documentId": DOCUMENT}, reading | member),
            read_clauses,
        ),
    ]
    return [
        Tool(
            *(name, description, schema, frozenset({Effect.NONE}), prepare),
            listed=False,
            shows_only_passages=True,
            takes_exact_text=True,
        )
        for name, description, schema, prepare in described
    ]


def _wanted_clauses(scope: Scope, caller: Caller, document: Document, arguments: dict[str, Any]) -> list[ClauseSpans]:
    user, longest = caller.principal, TUNING.longest_clause
    if "page" in arguments:
        on_page = scope.contents.passages_on(user, document.id, arguments["page"], arguments.get("part", ""))
        return [ClauseSpans(_span_of(passage)) for passage in on_page]
    if "near" in arguments:
        return [ClauseSpans((arguments["near"], arguments["near"] + _AROUND_A_PLACE))]
    clauses = scope.contents.clauses(user, document.id)
    if arguments.get("opening"):
        return [clauses.opening(scope.contents.start_of(user, document.id, arguments.get("part", "")))]
    if arguments.get("abstract"):
        return [clauses.abstract()]
    if "namedIn" in arguments:
        return clauses.named_in(arguments["namedIn"], longest)
    return [clauses.around(place, longest) for place in arguments.get("around", ())]


def _labelled_rows(scope: Scope, caller: Caller, document: Document, part: str) -> list[LabelledRow]:
    rows: list[LabelledRow] = []
    for table in scope.contents.tables(caller.principal, document.id):
        is_small = table.row_count * len(table.columns) <= _LARGEST_STATEMENT
        if is_small and is_within(table.part, part) and len(rows) < _MOST_ROWS:
            runs = list(map(rows_from, scope.contents.rows_as_stored(caller.principal, document.id, table)))
            cells, starts = [row for run in runs for row in run.cells(table)], [at for run in runs for at in run.starts]
            rows += labelled_rows(table, cells, starts)
    return rows


def _span_of(passage: Passage) -> Span:
    return passage.start, passage.start + len(passage.text) - passage.lead

"""Tools that show what the library holds."""

from typing import Any

from stillroom.builtin.scope import SOURCE, Scope
from stillroom.core.structure import HEADING_SEPARATOR
from stillroom.core.text import bullets, counted
from stillroom.knowledge.records import Counts, Document, Status
from stillroom.tools.arguments import parameters
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

PAGE = 50
_SUMMARISED = 20
_HEADINGS = 5


def browsing_tools(scope: Scope) -> list[Tool]:
    def list_sources(caller: Caller, arguments: dict[str, Any]) -> Step:
        def run() -> Output:
            counts = scope.all_sources.counts(caller.principal)
            rows = [
                {"id": source.id, "name": source.name, "description": source.description, **_standing(counts[source])}
                for source in scope.sources(caller)
            ]
            lines = (f"{row['name']} ({counted(row['documents'], 'document')}) {row['description']}" for row in rows)
            return Output(f"Listed {counted(len(rows), 'source')}.", {"sources": rows}, listing=bullets(lines))

        return Step("list the sources", run)

    def listing(caller: Caller, arguments: dict[str, Any], *, headings: bool) -> Step:
        source = scope.source(caller, arguments["sourceId"])

        def row(document: Document) -> dict[str, Any]:
            facts = {"id": document.id, "name": document.name, "type": document.kind, "status": document.status}
            facts |= {"paper": document.full_title} if document.cited_as else {}
            if not headings:
                return facts
            sections = scope.documents.sections(caller.principal, document.id)
            titles = dict.fromkeys(title for path, _ in sections if path for title in path.split(HEADING_SEPARATOR))
            return facts | {"headings": list(titles)[:_HEADINGS]}

        def run() -> Output:
            total = scope.all_sources.counts(caller.principal)[source].total
            page = scope.documents.in_source(caller.principal, source.id, _SUMMARISED if headings else PAGE)
            rest = f"; these are the first {len(page)}, and the Library lists them all" if total > len(page) else ""
            rows = list(map(row, page))
            more = [f"and {total - len(page):,} more"] if rest else []
            return Output(
                f"{source.name} has {counted(total, 'document')}{rest}.",
                {"source": source.name, "description": source.description, "total": total, "documents": rows},
                listing=bullets([*map(_document_line, rows), *more]),
                documents=tuple(document.id for document in page),
            )

        return Step(f"look into {source.name}", run)

    reads, of_source = frozenset({Effect.NONE}), parameters({"sourceId": SOURCE})
    return [
        Tool(
            "list_sources", "List the user's sources (collections, knowledge bases)", parameters(), reads, list_sources
        ),
        Tool(
            "list_documents",
            "List the files in one source",
            of_source,
            reads,
            lambda caller, arguments: listing(caller, arguments, headings=False),
            hints=scope.source_hints,
        ),
        Tool(
            "get_source_summary",
            "Give an overview of what one source is about",
            of_source,
            reads,
            lambda caller, arguments: listing(caller, arguments, headings=True),
            hints=scope.source_hints,
        ),
    ]


def _document_line(row: dict[str, Any]) -> str:
    status = "" if row["status"] is Status.READY else f" ({row['status']})"
    name = " – ".join(filter(None, (row["name"], row.get("paper"))))
    return f"{name}{status}" + (f": {'; '.join(row['headings'])}" if row.get("headings") else "")


def _standing(counts: Counts) -> dict[str, Any]:
    status = "indexing" if counts.indexing else "ready" if counts.ready else "failed" if counts.failed else "empty"
    return {"documents": counts.total, "failed": counts.failed, "status": status}

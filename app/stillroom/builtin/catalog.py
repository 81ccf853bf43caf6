"""Tools that go by a document's exact text, or by what is known about it."""

from collections import Counter
from typing import Any

from stillroom.builtin.scope import Scope
from stillroom.core.errors import InvalidInput
from stillroom.core.text import bullets, counted, shorten
from stillroom.knowledge.search.lines import LineQuery, find_lines
from stillroom.knowledge.search.metadata import KEYS, condition, describe
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

_DOCUMENTS = 50
_EXAMPLES = 5
_PAGE_CHARACTERS = 4000


def catalog_tools(scope: Scope) -> list[Tool]:
    def search_local_files(caller: Caller, arguments: dict[str, Any]) -> Step:
        query = LineQuery(arguments["query"], **{name: arguments[name] for name in arguments.keys() - {"query"}})
        if not query.text.strip():
            raise InvalidInput("The query is empty.")

        def run() -> Output:
            found = find_lines(scope.all_sources, caller.principal, scope.ids(caller), query, caller.stop)
            rows = [
                {"document": passage.document, "source": passage.source, "page": passage.page, "line": line.number}
                | {"text": line.text, "before": line.before, "after": line.after}
                for line, passage in found.first
            ]
            summary = f"Found “{shorten(query.text, 80)}” on {counted(found.total, 'line')}"
            summary += f"; these are the first {len(rows)}." if found.total > len(rows) else "."
            if found.searched < found.documents:
                summary += f" Time ran out after {found.searched:,} of {counted(found.documents, 'document')}."
            listing = bullets(f"{p.place}: {' '.join([*n.before, n.text, *n.after])}" for n, p in found.first)
            result = {"total": found.total, "complete": found.searched == found.documents, "matches": rows}
            quoted = tuple(dict.fromkeys(passage.document_id for _, passage in found.first))
            return Output(summary, result, listing=listing, conclusive=True, documents=quoted)

        return Step(f"look for lines with “{shorten(query.text, 80)}”", run)

    def catalog(caller: Caller) -> list[dict[str, str]]:
        sources = {source.id: source for source in scope.sources(caller)}
        documents = scope.documents.distinct(caller.principal, list(sources))
        members = {
            id: found
            for source in sources
            for id, found in scope.contents.members(
                caller.principal, source, [each.id for each in documents if each.source_id == source]
            ).items()
        }
        return [
            {"id": document.id} | describe(sources[document.source_id], document, member)
            for document in documents
            for member in (None, *members.get(document.id, ()))
        ]

    def search_metadata_index(caller: Caller, arguments: dict[str, Any]) -> Step:
        fits, shown = condition(arguments["query"]), shorten(arguments["query"], 80)

        def run() -> Output:
            found = list(filter(fits, catalog(caller)))
            whole = {row["id"] for row in found if "part" not in row}
            found = [row for row in found if "part" not in row or row["id"] not in whole]
            inner = sum("part" in row for row in found)
            rows = found[:_DOCUMENTS]
            rest = f"; these are the first {len(rows)}" if len(found) > len(rows) else ""
            lines = (
                ", ".join(row[key] for key in ("name", "part", "author", "date", "source") if key in row)
                for row in rows
            )
            counts = [counted(len(found) - inner, "document")] if len(found) > inner or not inner else []
            counts += [f"{inner:,} of the messages and files within others"] if inner else []
            summary = f"Found {' and '.join(counts)} for “{shown}”{rest}."
            result, listed = {"total": len(found), "documents": rows}, tuple(dict.fromkeys(row["id"] for row in rows))
            return Output(summary, result, listing=bullets(lines), conclusive=True, documents=listed)

        return Step(f"look for documents with “{shown}”", run)

    def list_metadata_schema(caller: Caller, arguments: dict[str, Any]) -> Step:
        def run() -> Output:
            documents, rows = catalog(caller), []
            for name, key in KEYS.items():
                values = Counter(facts[name] for facts in documents if name in facts)
                common = [value for value, _ in values.most_common(_EXAMPLES)]
                rows.append(
                    {"key": name, "description": key.description, "documents": values.total(), "values": common}
                )
            listing = bullets(f"{name}: {key.description}" for name, key in KEYS.items())
            return Output(f"Documents have {len(rows)} keys.", {"keys": rows}, listing=listing, conclusive=True)

        return Step("list the metadata keys", run)

    def fetch_catalog_document(caller: Caller, arguments: dict[str, Any]) -> Step:
        document, start = scope.document(caller, arguments["document"]), arguments.get("offset", 0)

        def run() -> Output:
            whole = scope.documents.text(caller.principal, document.id)
            if start >= len(whole):
                raise InvalidInput(f"{document.name} has only {counted(len(whole), 'character')}.")
            end = min(len(whole), start + arguments.get("max_chars", _PAGE_CHARACTERS))
            share = "all" if end - start == len(whole) else f"characters {start + 1:,} to {end:,} of the {len(whole):,}"
            paging = {"offset": start, "next_offset": end if end < len(whole) else None, "total_chars": len(whole)}
            facts = {"id": document.id} | describe(scope.source_of(caller, document), document)
            passages = scope.documents.passages_between(caller.principal, document.id, start, end)
            return Output(f"Read {share} of {document.name}.", facts | paging | {"text": whole[start:end]}, passages)

        return Step(f"read {document.name}", run)

    def whole_number(description: str, least: int, most: int) -> dict[str, Any]:
        return {"type": "integer", "minimum": least, "maximum": most, "description": description}

    lines = {
        "regex": {"type": "boolean", "description": "Whether the query is a regular expression"},
        "before": whole_number("Lines of context before each", 0, 10),
        "after": whole_number("Lines of context after each", 0, 10),
    }
    paging = {
        "max_chars": whole_number("How many characters", 1, 40_000),
        "offset": whole_number("Where to go on from", 0, 10**9),
    }
    query, reads = {"maxLength": 500}, frozenset({Effect.NONE})
    return [
        Tool(
            "search_local_files",
            "List every line that has an exact text or pattern",
            parameters({"query": text("The exact text") | query}, lines),
            reads,
            search_local_files,
        ),
        Tool(
            "search_metadata_index",
            "Find files by their author, date or file type",
            parameters({"query": text("Filters, such as author:smith or type:pdf or date:2024") | query}),
            reads,
            search_metadata_index,
        ),
        Tool(
            "list_metadata_schema", "Name the fields that a filter can use", parameters(), reads, list_metadata_schema
        ),
        Tool(
            "fetch_catalog_document",
            "Fetch the full text of one named file",
            parameters({"document": text("The document's file name, id or hash")}, paging),
            reads,
            fetch_catalog_document,
            hints=scope.document_hints,
        ),
    ]

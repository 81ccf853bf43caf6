"""Tools that read the documents."""

from typing import Any

from stillroom.builtin.scope import DOCUMENT, SOURCE, Scope
from stillroom.core.citation import Passage
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.fields import changed
from stillroom.core.text import as_markdown, bullets, counted, shorten
from stillroom.encoders.embedder import Embedder
from stillroom.evidence.claims import Verdict, check_claim
from stillroom.evidence.comparison import compare
from stillroom.evidence.finder import Finder
from stillroom.knowledge.search.options import SearchOptions
from stillroom.knowledge.search.related import related_documents
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

SEARCH = "search_knowledge"
_TOP_K = 5
_LINES = 40
_CHANGED_CHARACTERS = 400


def research_tools(scope: Scope, finder: Finder, embedder: Embedder) -> list[Tool]:
    def search_knowledge(caller: Caller, arguments: dict[str, Any]) -> Step:
        query = arguments["query"]
        ids = [scope.source(caller, name).id for name in arguments.get("sourceIds", ())] or scope.ids(caller)

        def run() -> Output:
            options = changed(finder.options(caller.principal), {"top_k": arguments.get("topK")})
            found = finder.find(caller, query, ids, options)
            rows = [_place(each) | {"score": round(each.score, 3), "text": each.text} for each in found.passages]
            summary = " ".join([f"Found {counted(len(rows), 'passage')} for “{shorten(query, 80)}”.", *found.notices])
            return Output(summary, {"passages": rows}, tuple(found.passages), notices=tuple(found.notices))

        return Step(f"search for “{shorten(query, 80)}”", run)

    def cite_check(caller: Caller, arguments: dict[str, Any]) -> Step:
        claim = arguments["claim"]

        def run() -> Output:
            found = finder.find(caller, claim, scope.ids(caller), SearchOptions(top_k=_TOP_K)).passages
            check = check_claim(claim, found, embedder, caller.stop)
            rows = [_place(citation.passage) | {"quote": citation.quote} for citation in check.evidence]
            finding = "Found evidence" if check.verdict is Verdict.EVIDENCE_FOUND else "Found no clear evidence"
            return Output(
                f"{finding} for “{shorten(claim, 80)}”.",
                {"verdict": check.verdict, "evidence": rows},
                tuple(dict.fromkeys(citation.passage for citation in check.evidence)),
                "\n\n".join(f"> {as_markdown(citation.quote)}" for citation in check.evidence),
                conclusive=True,
            )

        return Step(f"check “{shorten(claim, 80)}”", run)

    def compare_documents(caller: Caller, arguments: dict[str, Any]) -> Step:
        first, second = (scope.document(caller, arguments[name]) for name in ("docId1", "docId2"))
        if first == second:
            raise InvalidInput(f"Both are {first.name}. Give two different documents.")

        def run() -> Output:
            if unread := next((document for document in (first, second) if not document.chunks), None):
                raise StillroomError(f"{unread.name} has not been read: its status is {unread.status}.")
            found = compare(*(scope.documents.sections(caller.principal, document.id) for document in (first, second)))
            differing = [
                {
                    "section": s.title,
                    "first": shorten(s.first, _CHANGED_CHARACTERS),
                    "second": shorten(s.second, _CHANGED_CHARACTERS),
                }
                for s in found.shared
                if s.first != s.second
            ]
            result = {
                "first": first.name,
                "second": second.name,
                "only_in_first": found.only_first,
                "only_in_second": found.only_second,
                "shared": [section.title for section in found.shared],
                "shared_but_different": differing,
            }
            summary = (
                f"Compared {first.name} with {second.name}. Sections in both: {len(found.shared)}, "
                f"of which {len(differing)} differ. Only in the first: {len(found.only_first)}. "
                f"Only in the second: {len(found.only_second)}."
            )
            lines = [
                *(f"Only in {first.name}: {title}" for title in found.only_first),
                *(f"Only in {second.name}: {title}" for title in found.only_second),
                *(
                    f"{c['section']}: {first.name} says “{c['first']}”, but {second.name} says “{c['second']}”"
                    for c in differing
                ),
            ]
            more = [f"and {len(lines) - _LINES:,} more differences"] if len(lines) > _LINES else []
            listing = bullets([*lines[:_LINES], *more])
            return Output(summary, result, listing=listing, conclusive=True, documents=(first.id, second.id))

        return Step(f"compare {first.name} with {second.name}", run)

    def find_related(caller: Caller, arguments: dict[str, Any]) -> Step:
        document = scope.document(caller, arguments["documentId"])

        def run() -> Output:
            related = related_documents(scope.all_sources, caller.principal, document, scope.ids(caller))
            rows = [
                {
                    "id": other.id,
                    "name": other.name,
                    "source": scope.source_of(caller, other).name,
                    "score": round(s, 3),
                }
                for other, s in related
            ]
            summary = f"Found {counted(len(rows), 'document')} like {document.name}."
            return Output(summary, {"documents": rows}, listing=bullets(f"{r['name']}, in {r['source']}" for r in rows))

        return Step(f"find documents like {document.name}", run)

    filters = {
        "sourceIds": {"type": "array", "items": SOURCE, "description": "Only these sources; leave out for all"},
        "topK": {"type": "integer", "minimum": 1, "maximum": 50, "default": _TOP_K, "description": "How many passages"},
    }
    reads = frozenset({Effect.NONE})
    return [
        Tool(
            SEARCH,
            "Answer any question from the user's own documents",
            parameters({"query": text("What to look for")}, filters),
            reads,
            search_knowledge,
            hints=scope.source_hints,
            shows_only_passages=True,
            aliases=("search_vectorstore_hybrid",),
        ),
        Tool(
            "cite_check",
            "Check whether a given statement is true according to the documents",
            parameters({"claim": text("The statement, as one plain sentence")}),
            reads,
            cite_check,
        ),
        Tool(
            "compare_documents",
            "Show how two documents differ",
            parameters({"docId1": text("The first document's file name or id"), "docId2": text("The second one's")}),
            reads,
            compare_documents,
            hints=scope.document_hints,
        ),
        Tool(
            "find_related",
            "Find documents that are similar to one document",
            parameters({"documentId": DOCUMENT}),
            reads,
            find_related,
            hints=scope.document_hints,
        ),
    ]


def _place(passage: Passage) -> dict[str, Any]:
    return {"document": passage.document, "source": passage.source, "page": passage.page, "heading": passage.heading}

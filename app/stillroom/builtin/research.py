"""Tools that search the documents."""

from typing import Any

from stillroom.builtin.scope import DOCUMENT, SOURCE, Scope
from stillroom.core.citation import Passage
from stillroom.core.errors import InvalidInput
from stillroom.core.fields import changed
from stillroom.core.text import bullets, counted, shorten
from stillroom.evidence.finder import Finder
from stillroom.knowledge.search.related import related_documents
from stillroom.solvers.library import SEARCH
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

_TOP_K = 5


def research_tools(scope: Scope, finder: Finder) -> list[Tool]:
    def search_knowledge(caller: Caller, arguments: dict[str, Any]) -> Step:
        query = arguments["query"]
        if arguments.get("sourceIds") == [] and not caller.loose_names:  # A model writes that for "any".
            raise InvalidInput("sourceIds is empty. Name a source, or leave it out to search all of them.")
        ids = [scope.source(caller, name).id for name in arguments.get("sourceIds", ())] or scope.ids(caller)

        def run() -> Output:
            options = changed(finder.options_for(caller), {"top_k": arguments.get("topK")})
            found = finder.find(caller, query, ids, options)
            scope.contents.hurry(caller.principal, {each.document_id: each.source_id for each in found.passages[:1]})
            rows = [place_of(each) | {"score": round(each.score, 3), "text": each.text} for each in found.passages]
            summary = " ".join([f"Found {counted(len(rows), 'passage')} for “{shorten(query, 80)}”.", *found.notices])
            return Output(summary, {"passages": rows}, tuple(found.passages), notices=tuple(found.notices))

        return Step(f"search for “{shorten(query, 80)}”", run)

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
            listing = bullets(f"{row['name']}, in {row['source']}" for row in rows)
            listed = (document.id, *(other.id for other, _ in related))
            return Output(summary, {"documents": rows}, listing=listing, documents=listed)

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
            "find_related",
            "Find documents that are similar to one document",
            parameters({"documentId": DOCUMENT}),
            reads,
            find_related,
            hints=scope.document_hints,
        ),
    ]


def place_of(passage: Passage) -> dict[str, Any]:
    return {"document": passage.document, "source": passage.source, "page": passage.page, "heading": passage.heading}

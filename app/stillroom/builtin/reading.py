"""Tools that read all of something: one document, or each of many."""

from functools import partial
from typing import Any

from stillroom.builtin.scope import DOCUMENT, SOURCE, Scope, readable
from stillroom.core.citation import CitedText, Passage
from stillroom.core.errors import NotFound
from stillroom.core.text import as_markdown, counted, shorten, time_in_words
from stillroom.encoders.base import Embedder
from stillroom.evidence.checking.checker import Checker
from stillroom.evidence.finder import Finder
from stillroom.evidence.whole.each_document import Survey, as_table, as_text, sum_up
from stillroom.evidence.whole.summary import TASKS, Reading
from stillroom.evidence.whole.totals import asks_for_a_quantity
from stillroom.evidence.whole.work import Work
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.records import Document
from stillroom.knowledge.search.options import SearchOptions
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

FOR_EACH = "for_each_document"
LONG_SECONDS = 30
"""A reading that takes longer goes on in the background, where there is one."""
_PASSAGES = 4


def reading_tools(scope: Scope, finder: Finder, checker: Checker, embedder: Embedder) -> list[Tool]:
    def summarise_document(caller: Caller, arguments: dict[str, Any]) -> Step:
        document = readable(scope.document(caller, arguments["document"], or_the_only=True))

        def run() -> Output:
            passages = scope.documents.passages_between(caller.principal, document.id, 0, 1 << 62)
            reading = Reading(Work(caller, finder.model(caller)), passages, arguments.get("task", TASKS[0]))
            size = f"{counted(document.pages, 'page')}, " if document.pages else ""
            what = f"all of {document.name} ({size}in {counted(len(reading.parts), 'part')})"
            if later := _for_later(caller, f"Reading {what}", reading.seconds):
                return later
            summary = f"Read {what}. {document.warning or ''}".strip()
            written = reading.run(as_markdown(summary), checker.judge(caller.stop))
            result = {"document": document.name, "parts": len(reading.parts), "text": written.text}
            return _whole(summary, result, written, document.id, read_in_full=(document.id,))

        return Step(f"read all of {document.name}", run)

    def for_each_document(caller: Caller, arguments: dict[str, Any]) -> Step:
        request, sources = arguments["question"], scope.sources(caller)
        named = [scope.source(caller, arguments["sourceId"])] if "sourceId" in arguments else sources

        def find(question: str, document: Document) -> list[Passage]:
            only, options = Filters(documents=(document.id,)), SearchOptions(top_k=_PASSAGES)
            return finder.find(caller, question, [document.source_id], options, only).passages

        def run() -> Output:
            documents = scope.documents.distinct(caller.principal, [source.id for source in named])
            if not (documents := [each for each in documents if each.id in caller.documents or not caller.documents]):
                raise NotFound("There are no documents to go through.")
            survey = Survey(Work(caller, finder.model(caller)), documents)
            if later := _for_later(caller, f"Going through {counted(len(documents), 'document')}", survey.seconds):
                return later
            question = survey.question_for(request) if caller.loose_names else request
            cells = survey.run(question, partial(find, question), embedder)
            summary, figures = sum_up(cells, partial(asks_for_a_quantity, question, finder.model(caller), caller.stop))
            table = as_table(question, cells)
            result = {
                "documents": len(cells),
                **figures,
                "columns": table.columns[:4],
                "rows": [r[:4] for r in table.rows],
            }
            quoted = [cell.document.id for cell in cells if cell.answer]
            whole = [cell.document.id for cell in cells if cell.read_in_full]
            return _whole(
                summary, result, as_text(summary, question, cells), *quoted, read_in_full=tuple(whole), table=table
            )

        return Step(f"ask each document “{shorten(request, 80)}”", run)

    reads, asked = frozenset({Effect.NONE}), {"maxLength": 2000}
    task = {"type": "string", "enum": list(TASKS), "description": "What is wanted"}
    each = {"question": text("What to look up in one single document, as a short question") | asked}

    def with_named_source(caller: Caller, request: str) -> dict[str, Any]:
        """A small model fills in any source that it may. It also words the question better with that task alone."""
        named = [source.name for source in scope.sources(caller) if source.name in request]
        source = {"sourceId": SOURCE | {"enum": named}} if len(named) == 1 else {}
        return parameters({"question": {"type": "string", "const": shorten(request, 600)}} | source)

    return [
        Tool(
            "summarise_document",
            "Summarise, review or comment on one whole document",
            parameters({"document": DOCUMENT}, {"task": task}),
            reads,
            summarise_document,
            is_slow=True,
            hints=scope.recent_hints,
        ),
        Tool(
            FOR_EACH,
            "Take one fact from each of many documents, and total or tabulate them",
            parameters(each, {"sourceId": SOURCE}),
            reads,
            for_each_document,
            is_slow=True,
            narrowed=with_named_source,
        ),
    ]


def _for_later(caller: Caller, what: str, seconds: float) -> Output | None:
    if not (caller.may_defer and seconds > LONG_SECONDS):
        return None
    summary = f"{what} takes {time_in_words(seconds)}."
    return Output(summary, {"seconds": round(seconds)}, conclusive=True, deferred=True)


def _whole(summary: str, result: dict[str, Any], written: CitedText, *documents: str, **more: Any) -> Output:
    passages = tuple(citation.passage for citation in written.citations)
    return Output(summary, result, passages, conclusive=True, documents=documents, written=written, **more)

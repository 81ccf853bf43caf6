"""The tool that reads all of one document."""

from typing import Any

from stillroom.builtin.scope import DOCUMENT, Scope, readable
from stillroom.core.citation import CitedText
from stillroom.core.text import as_markdown, counted, time_in_words
from stillroom.evidence.checking.checker import Checker
from stillroom.evidence.finder import Finder
from stillroom.evidence.whole.summary import TASKS, Reading
from stillroom.evidence.whole.work import Work
from stillroom.tools.arguments import parameters
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

LONG_SECONDS = 30
"""A reading that takes longer goes on in the background, where there is one."""


def summarising_tool(scope: Scope, finder: Finder, checker: Checker) -> Tool:
    def summarise_document(caller: Caller, arguments: dict[str, Any]) -> Step:
        document = readable(scope.document(caller, arguments["document"], or_the_only=True))

        def run() -> Output:
            passages = scope.documents.passages_between(caller.principal, document.id, 0, 1 << 62)
            reading = Reading(Work(caller, finder.model(caller)), passages, arguments.get("task", TASKS[0]))
            size = f"{counted(document.pages, 'page')}, " if document.pages else ""
            what = f"all of {document.name} ({size}in {counted(len(reading.parts), 'part')})"
            if later := for_later(caller, f"Reading {what}", reading.seconds):
                return later
            summary = f"Read {what}. {document.warning or ''}".strip()
            written = reading.run(as_markdown(summary), checker.judge(caller.stop))
            result = {"document": document.name, "parts": len(reading.parts), "text": written.text}
            return whole_answer(summary, result, written, document.id, read_in_full=(document.id,))

        return Step(f"read all of {document.name}", run)

    task = {"type": "string", "enum": list(TASKS), "description": "What is wanted"}
    return Tool(
        "summarise_document",
        "Summarise, review or comment on one whole document",
        parameters({"document": DOCUMENT}, {"task": task}),
        frozenset({Effect.NONE}),
        summarise_document,
        is_slow=True,
        hints=scope.recent_hints,
    )


def for_later(caller: Caller, what: str, seconds: float) -> Output | None:
    if not (caller.may_defer and seconds > LONG_SECONDS):
        return None
    summary = f"{what} takes {time_in_words(seconds)}."
    return Output(summary, {"seconds": round(seconds)}, conclusive=True, deferred=True)


def whole_answer(summary: str, result: dict[str, Any], written: CitedText, *documents: str, **more: Any) -> Output:
    passages = tuple(citation.passage for citation in written.citations)
    return Output(summary, result, passages, conclusive=True, documents=documents, written=written, **more)

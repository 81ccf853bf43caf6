"""The tool that puts one question to each of many documents. For several questions, it proposes a review."""

import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from stillroom.builtin.reading import for_later, whole_answer
from stillroom.builtin.scope import SOURCE
from stillroom.builtin.solving import Solving
from stillroom.core.citation import CitedText
from stillroom.core.column import Column
from stillroom.core.errors import NotFound
from stillroom.core.from_json import rebuilt
from stillroom.core.table import Table
from stillroom.core.text import counted, shorten
from stillroom.evidence.finder import Finder
from stillroom.evidence.values import value_from
from stillroom.evidence.whole.columns import columns_for
from stillroom.evidence.whole.each_document import Answered, as_table, as_text, sum_up
from stillroom.evidence.whole.work import Work, seconds_for
from stillroom.knowledge.subjects import Subject, subjects_of
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool, ToolResult

FOR_EACH = "for_each_document"
_CHARACTERS_READ, _TOKENS_WRITTEN = 1000, 10
"""For a usual document."""


@dataclass(frozen=True)
class Proposal:
    """A review that the user may create."""

    columns: tuple[Column, ...] = ()
    source_ids: tuple[str, ...] = ()
    document_ids: tuple[str, ...] = ()
    """Without any, it is of all in those sources."""


def proposal_in(calls: Sequence[ToolResult]) -> Proposal | None:
    proposed = (call.result["review"] for call in calls if call.tool_name == FOR_EACH and "review" in call.result)
    return next((rebuilt(Proposal, each) for each in proposed), None)


def each_document_tool(solving: Solving, finder: Finder) -> Tool:
    scope = solving.scope

    def for_each_document(caller: Caller, arguments: dict[str, Any]) -> Step:
        request = arguments["question"]
        sources = [scope.source(caller, arguments["sourceId"])] if "sourceId" in arguments else scope.sources(caller)

        def run() -> Output:
            documents = scope.documents.distinct(caller.principal, [source.id for source in sources])
            if not (documents := [each for each in documents if each.id in caller.documents or not caller.documents]):
                raise NotFound("There are no documents to go through.")
            subjects, work = (
                subjects_of(scope.contents, caller.principal, documents),
                Work(caller, finder.model(caller)),
            )
            columns = columns_for(request, work, is_one_question=not caller.loose_names)
            used = tuple(dict.fromkeys(each.source_id for each in documents))
            proposal = Proposal(tuple(columns), used, caller.documents)
            if len(columns) > 1:
                return _proposing(proposal, len(subjects))
            characters = sum(min(each.document.size + 200, _CHARACTERS_READ) for each in subjects)
            seconds = seconds_for(work.model, characters, _TOKENS_WRITTEN * len(subjects), caller.stop)
            if later := for_later(caller, f"Going through {counted(len(subjects), 'document')}", seconds):
                return later
            return _told(proposal, _ask_each(solving, work, columns[0], subjects, seconds))

        return Step(f"ask each document “{shorten(request, 80)}”", run)

    def with_named_source(caller: Caller, request: str) -> dict[str, Any]:
        """A small model fills in any source that it may. It also words the question better with that task alone."""
        named = [source.name for source in scope.sources(caller) if source.name in request]
        source = {"sourceId": SOURCE | {"enum": named}} if len(named) == 1 else {}
        return parameters({"question": {"type": "string", "const": shorten(request, 600)}} | source)

    question = text("What to look up in one single document, as a short question") | {"maxLength": 2000}
    return Tool(
        FOR_EACH,
        "Take facts from each of many documents, and count, total or tabulate them",
        parameters({"question": question}, {"sourceId": SOURCE}),
        frozenset({Effect.NONE}),
        for_each_document,
        is_slow=True,
        narrowed=with_named_source,
    )


def _ask_each(
    solving: Solving, work: Work, column: Column, subjects: Sequence[Subject], seconds: float
) -> list[Answered]:
    statements: dict[str, str] = {}

    def ask(subject: Subject, stop: threading.Event) -> str:
        return solving.value(replace(work.caller, stop=stop), work.model, subject, column, statements).as_json()

    rows = []
    for subject in work.through(subjects, "Reading document", seconds):
        task = f"{subject.document.id} {subject.part} {column}"
        value = value_from(work.once(task, partial(ask, subject))) if subject.document.chunks else None
        rows.append(Answered(subject, value))
    return rows


def _told(proposal: Proposal, rows: Sequence[Answered]) -> Output:
    (column,) = proposal.columns
    (summary, figures), table = sum_up(column, rows), as_table(column, rows)
    result = {"documents": len(rows), **figures, "review": asdict(proposal)}
    result |= {"columns": table.columns[:4], "rows": [row[:4] for row in table.rows]}
    ids = dict.fromkeys(row.subject.document.id for row in rows)
    return whole_answer(summary, result, as_text(summary, column, rows), *ids, table=table)


def _proposing(proposal: Proposal, documents: int) -> Output:
    size = f"{counted(len(proposal.columns), 'column')} for {counted(documents, 'document')}"
    summary = f"That is a review, with {size}. Nothing has been read yet."
    listed = Table(("Column", "Question", "Kind"), tuple((c.heading, c.question, c.kind) for c in proposal.columns))
    written = CitedText(f"{summary}\n\n{listed.as_markdown()}")
    return whole_answer(summary, {"documents": documents, "review": asdict(proposal)}, written)

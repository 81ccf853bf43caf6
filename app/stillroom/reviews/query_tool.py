"""The tool that asks a review like a sheet."""

import csv
import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from stillroom.builtin.tables import query
from stillroom.core.amounts import Amount
from stillroom.core.citation import CitedText, Mark, Verdict
from stillroom.core.errors import AccessDenied, InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import as_markdown, counted, fold, shorten
from stillroom.evidence.finder import Finder
from stillroom.evidence.tables.columns import names_of
from stillroom.evidence.tables.writing import Asked
from stillroom.evidence.unstored import read_file
from stillroom.extract.job import Job
from stillroom.reviews.records import Review, ReviewTable, Row, SavedColumn, State
from stillroom.reviews.reviews import Reviews
from stillroom.reviews.typed import typed
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

QUERY_REVIEW = "query_review"
_UNSETTLED = (State.DOUBTFUL, State.OUTDATED, State.WAITING, State.UNREADABLE)


def review_tool(reviews: Reviews, finder: Finder, new_job: Callable[[], Job]) -> Tool:
    def in_scope(caller: Caller) -> list[Review]:
        """Those that have no document outside of the ticked sources."""
        ticked = caller.sources()
        return [each for each in reviews.all(caller.principal) if ticked is None or {*each.source_ids} <= {*ticked}]

    def query_review(caller: Caller, arguments: dict[str, Any]) -> Step:
        wanted = fold(arguments["review"])
        if not (review := next((each for each in in_scope(caller) if wanted in (each.id, fold(each.name))), None)):
            raise NotFound(f"There is no review “{shorten(arguments['review'], 80)}” of the ticked sources.")

        def run() -> Output:
            if not ((table := reviews.table(caller.principal, review.id)).rows and table.columns):
                raise InvalidInput("That review has no cells yet.")
            sheet = read_file("review.csv", _as_csv(table), new_job(), caller.stop).as_tables(review.name)
            output = query(
                [sheet], Asked(arguments["question"], arguments.get("earlier", "")), caller, finder, _uncited
            )
            ids = tuple(dict.fromkeys(row.document_id for row in table.rows))
            names, sql = names_of(sheet.outlines[0])[1:], output.result["sql"].lower()
            used = tuple(column for column, name in zip(table.columns, names, strict=False) if name in sql)
            return _with_caution(replace(output, documents=ids, read_in_full=()), replace(table, columns=used))

        return Step(f"query the review {review.name}", run)

    def named(caller: Caller, request: str) -> dict[str, Any]:
        names = [each.name for each in in_scope(caller)]
        meant = [name for name in names if fold(name) in fold(request)] or names
        review = {"type": "string", "enum": meant} if meant else asking["review"]
        return parameters({"review": review, "question": {"type": "string", "const": shorten(request, 2000)}})

    def has_any(principal: Principal) -> bool:
        try:
            return bool(reviews.all(principal))
        except AccessDenied:  # Another user, whose personal store is not open.
            return False

    asking = {"review": text("The review's name"), "question": text("The user's question") | {"maxLength": 2000}}
    earlier = text("The question before, if this one builds on it") | {"maxLength": 2000}
    return Tool(
        QUERY_REVIEW,
        "Count, sum, filter or rank the rows of a saved review",
        parameters(asking, {"earlier": earlier}),
        frozenset({Effect.NONE}),
        query_review,
        narrowed=named,
        is_extra=True,
        lacks=lambda principal: "" if has_any(principal) else "You have no review yet.",
    )


def _uncited(outcome: object) -> tuple[()]:
    return ()


def _as_csv(table: ReviewTable) -> bytes:
    """A cell without a value is empty, so that a column of amounts or dates stays one."""

    def plain(row: Row, column: SavedColumn) -> str:
        value = typed(column.kind, table.cell(row, column).text or "")
        return f"{value.value:f} {value.unit}".strip() if isinstance(value, Amount) else str(value)

    lines = csv.writer(data := io.StringIO())
    lines.writerow(["Document", *(each.heading for each in table.columns)])
    lines.writerows([row.name, *(plain(row, each) for each in table.columns)] for row in table.rows)
    return data.getvalue().encode("utf-8-sig")


def _with_caution(output: Output, table: ReviewTable) -> Output:
    """The query is exact, and its result is only as good as the cells."""
    states = table.states()
    if not (output.written and (told := [f"{states[each]:,} {each}" for each in _UNSETTLED if states[each]])):
        return output
    caution = f"Of the {counted(states.total(), 'cell')} that this rests on: {', '.join(told)}."
    first = output.written.text.partition("\n")[0]
    marks = [each for each in output.written.marks if each.word] or [Mark(0, len(first), Verdict.UNCERTAIN, caution)]
    written = CitedText(f"{output.written.text}\n\n{as_markdown(caution)}", marks=tuple(marks))
    return replace(output, summary=f"{output.summary} {caution}", written=written)

"""The tool that goes through every row of a table, by a SELECT or by a question."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from stillroom.builtin.scope import DOCUMENT, Scope, readable
from stillroom.core.citation import Citation, CitedText, Mark, Verdict
from stillroom.core.errors import InvalidInput
from stillroom.core.table import ROWS_SHOWN, Table
from stillroom.core.text import as_markdown, counted, shorten
from stillroom.evidence.attribution import statement
from stillroom.evidence.excerpts import sentences_between
from stillroom.evidence.finder import Finder
from stillroom.evidence.tables.account import about_the_query
from stillroom.evidence.tables.doubts import doubt_about
from stillroom.evidence.tables.loading import Loaded, Tables, load
from stillroom.evidence.tables.plan import BESIDE_A_ROW, Operation, Plan, Quantity
from stillroom.evidence.tables.service import TIME_LIMIT_SECONDS
from stillroom.evidence.tables.sql import as_sql, conditions, is_sql, rows_used
from stillroom.evidence.tables.ties import without_names
from stillroom.evidence.tables.wording import Outcome, told
from stillroom.evidence.tables.writing import NO_PLAN, Asked, write_plan
from stillroom.evidence.unstored import read_file
from stillroom.evidence.writer import Writer
from stillroom.extract.formats import SHEETS, format_named
from stillroom.extract.job import Job
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.knowledge.records import READER, Document
from stillroom.solvers.library import MOST_SHEETS, QUERY_TABLE
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool
from stillroom.workers.worker import Worker

_MOST_CITED, _MOST_CHARACTERS_OF_ROWS = 12, 30_000

Call = Callable[..., Any]
"""Is given the name of a method of the table's service, and its arguments."""


def table_tool(scope: Scope, finder: Finder, new_job: Callable[[], Job]) -> Tool:
    def query_table(caller: Caller, arguments: dict[str, Any]) -> Step:
        first = scope.document(caller, arguments["document"], or_the_only=True)
        named = [first, *(scope.document(caller, each) for each in arguments.get("alsoIn", ()))]
        documents = list({each.id: readable(each) for each in named}.values())
        asked = Asked(arguments["question"], arguments.get("earlier", ""), arguments.get("mayDecline", False))

        def run() -> Output:
            tables = [_tables_of(scope, caller, each, new_job) for each in documents]
            output = query(tables, asked, caller, finder, partial(_citations, scope, caller, documents=documents))
            ids = tuple(each.id for each in documents) if output.conclusive else ()
            return replace(output, documents=ids, read_in_full=ids if output.read_in_full else ())

        return Step(f"query the table in {shorten(', '.join(each.name for each in documents), 200)}", run)

    asking = {"document": DOCUMENT, "question": text("The user's question, word for word") | {"maxLength": 2000}}
    further = {
        "alsoIn": {"type": "array", "items": DOCUMENT, "maxItems": MOST_SHEETS},
        "earlier": text("The question before, if this one builds on it") | {"maxLength": 2000},
        "mayDecline": {"type": "boolean", "description": "If no query answers it, give no sql"},
    }
    return Tool(
        QUERY_TABLE,
        "Count, sum, filter or rank the rows of a spreadsheet, CSV file or list of records",
        parameters(asking, further),
        frozenset({Effect.NONE}),
        query_table,
        hints=scope.recent_hints,
        narrowed=lambda caller, request: parameters(asking),
    )


def query(
    tables: Sequence[Tables],
    asked: Asked,
    caller: Caller,
    finder: Finder,
    cite: Callable[[Outcome], Sequence[Citation]],
) -> Output:
    """Its `read_in_full` has the names of the documents, unless some of their tables were left out."""
    names = [each.document for each in tables]
    with closing(Worker("The table's query", "stillroom.evidence.tables.service:TableService")) as service:
        with_like = len(names) > 1 or (format_named(names[0]) in SHEETS and not is_sql(asked.question))
        loaded = load(service, tables, asked.words, caller.stop, with_like=with_like)
        call = partial(service.call, stop=caller.stop, patience=PATIENCE_SECONDS)
        if is_sql(asked.question):
            return _by_sql(asked.question, call, loaded, names)
        ties = call("ties", without_names(asked.words, names))
        plan = write_plan(finder.model(caller), asked, loaded.shape.columns, ties, caller.stop)
        if plan is None and asked.may_decline:
            return Output("No query answers that.", {"document": names[0], "sql": None})
        if plan is None:
            raise InvalidInput(NO_PLAN)
        plan = _without_idle_conditions(plan, call, loaded)
        outcome, by_sheet = _carry_out(plan, call, loaded), _for_each_sheet(plan, call, loaded)
    doubt = doubt_about(plan, asked.question, ties, outcome.selected)
    if len({*loaded.documents}) < len(names):
        doubt = "Some of the documents have other columns, and were left out."
    return _by_plan(outcome, by_sheet, doubt, cite(outcome), names)


def _tables_of(scope: Scope, caller: Caller, document: Document, new_job: Callable[[], Job]) -> Tables:
    documents, contents, given = scope.documents, scope.contents, (caller.principal, document.id)
    if document.due_for_reread:
        contents.hurry(caller.principal, {document.id: document.source_id})
    if document.reader < READER:
        job = new_job()
        job.password, job.scans, job.thorough = documents.password(*given), documents.scans(*given), False
        return read_file(document.name, documents.original(*given), job, caller.stop).as_tables(document.name)
    rows, words = partial(contents.rows_as_stored, *given), partial(documents.text, *given)
    return Tables(document.name, contents.tables(*given), rows, words, partial(contents.outline, *given))


def _by_sql(sql: str, call: Call, loaded: Loaded, names: Sequence[str]) -> Output:
    table, cut = call("query", sql, TIME_LIMIT_SECONDS)
    found = f"The result has {'more than ' * cut}{counted(len(table.rows), 'row')}"
    if len(table.rows) == len(table.columns) == 1:
        found = f"The result is {table.rows[0][0] or 'empty'}"
    summary = f"{shorten(found, 200)}. {_account(loaded, sql, names)}"
    written = CitedText(f"{as_markdown(summary)}\n\n{_listed(table)}")
    return replace(_output(summary, sql, table, loaded, names), written=written)


def _without_idle_conditions(plan: Plan, call: Call, loaded: Loaded) -> Plan:
    """One that the model has inferred and that every row meets changes nothing, and would only cast doubt."""
    inferred = [group[0] for group in plan.alternatives if len(group) == 1 and not group[0].span]
    met = (call("matching", conditions(replace(plan, where=(each,))), TIME_LIMIT_SECONDS).count for each in inferred)
    idle = [each for each, count in zip(inferred, met, strict=True) if count == loaded.shape.rows]
    where = tuple(each for each in plan.where if each not in idle)
    return replace(plan, where=where) if where or plan.operation not in (*BESIDE_A_ROW, Operation.SHARE) else plan


def _carry_out(plan: Plan, call: Call, loaded: Loaded) -> Outcome:
    result, _ = call("query", as_sql(plan), TIME_LIMIT_SECONDS)
    used = call("matching", rows_used(plan), TIME_LIMIT_SECONDS)
    selected = used if rows_used(plan) == conditions(plan) else call("matching", conditions(plan), TIME_LIMIT_SECONDS)
    return Outcome(plan, loaded, result, selected.count, used)


def _for_each_sheet(plan: Plan, call: Call, loaded: Loaded) -> Outcome | None:
    """Sheets of one layout need not belong together, as with a budget and its outcome, so a total shows its parts."""
    if not loaded.shape.origin or plan.operation is not Operation.TOTAL or plan.show:
        return None
    return _carry_out(replace(plan, show=(Quantity(loaded.shape.origin),)), call, loaded)


def _citations(scope: Scope, caller: Caller, outcome: Outcome, documents: Sequence[Document]) -> list[Citation]:
    """Of the rows that it rests on, if they are few."""
    found = []
    for sheet, start in outcome.used.places if outcome.used.count <= _MOST_CITED else ():
        document = documents[outcome.loaded.documents[sheet]]
        if outcome.loaded.kind == "row" and document.reader >= READER:
            passages = scope.contents.passages_over(caller.principal, document.id, [(start, start + 1)])
            lines = [each for each in sentences_between(passages, start, start + 1) if each.place == start]
            found += [Citation(0, each.passage, ((each.start, each.end),)) for each in lines[-1:]]
    return found


def _by_plan(
    outcome: Outcome, by_sheet: Outcome | None, doubt: str, cited: Sequence[Citation], names: Sequence[str]
) -> Output:
    sql, sentence, table, writer = as_sql(outcome.plan), told(outcome), (by_sheet or outcome).table, Writer()
    opening, account = f"{sentence[:-1]}{writer.markers(cited)}.", _account(outcome.loaded, sql, names)
    parts = [opening, as_markdown(account), *[_listed(table)] * (len(table.rows) > 1)]
    mark = Mark(0, len(opening), Verdict.UNCERTAIN if doubt else Verdict.EVIDENCE_FOUND, doubt)
    written = replace(writer.finish(), text="\n\n".join(parts), marks=(mark,))
    summary = " ".join(filter(None, (shorten(statement(sentence), 400), doubt, account)))
    output = _output(summary, sql, outcome.result, outcome.loaded, names)
    rows = {"rows_used": outcome.used.count, "first_rows_used": asdict(_first_of(outcome.used.first))}
    passages = tuple(each.passage for each in written.citations)
    return replace(output, result=output.result | rows, passages=passages, written=written, table=table)


def _output(summary: str, sql: str, table: Table, loaded: Loaded, names: Sequence[str]) -> Output:
    result = {"document": names[0], "sql": sql, "rows_read": loaded.shape.rows} | asdict(table)
    return Output(summary, result, conclusive=True, read_in_full=() if loaded.others else tuple(names), table=table)


def _account(loaded: Loaded, sql: str, names: Sequence[str]) -> str:
    return about_the_query(names[0] if len(names) == 1 else "", loaded, sql)


def _listed(table: Table) -> str:
    return table.as_markdown() + f"\n\nThe export has all {len(table.rows):,} rows." * (len(table.rows) > ROWS_SHOWN)


def _first_of(table: Table) -> Table:
    """As many rows as are worth saving with an answer."""
    rows, room = [], _MOST_CHARACTERS_OF_ROWS
    for row in table.rows:
        if (room := room - sum(len(cell) + 4 for cell in row)) < 0:
            break
        rows.append(row)
    return replace(table, rows=tuple(rows))

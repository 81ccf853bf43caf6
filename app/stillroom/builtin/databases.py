"""Tools for chains that query a SQLite file or a PostgreSQL server, and can only read."""

import itertools
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from stillroom.builtin.files.grants import GrantedFolders, is_plain, shown
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.table import Table
from stillroom.core.text import counted
from stillroom.evidence.finder import Finder
from stillroom.evidence.tables.databases import SAMPLE_ROWS, Tables, choose_table, quoted, sql_for
from stillroom.evidence.tables.service import MOST_ROWS, TIME_LIMIT_SECONDS, as_table
from stillroom.network.gate import Network
from stillroom.network.services import postgres
from stillroom.tools.arguments import parameters, text
from stillroom.tools.credentials import ServiceCredentials
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool
from stillroom.workers.worker import Worker

QUERY_SQLITE, QUERY_POSTGRES = "query_sqlite", postgres.PURPOSE
_POSTGRES_COLUMNS = (
    "SELECT table_schema, table_name, column_name FROM information_schema.columns"
    " WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2, ordinal_position"
)

Select = Callable[[str, dict[str, Any] | None], tuple[Table, bool]]


def database_tools(
    grants: GrantedFolders, network: Network, credentials: ServiceCredentials, finder: Finder
) -> list[Tool]:
    def answer(
        caller: Caller, arguments: dict[str, Any], tables: Callable[[], Tables], select: Select, is_postgres: bool
    ) -> Output:
        if not (sql := arguments.get("sql")):
            question, as_text = arguments["question"], "{}::text" if is_postgres else "{} COLLATE NOCASE"
            table = choose_table(tables(), arguments.get("table", ""), question)
            sample, _ = select(f"SELECT * FROM {quoted(*table)} LIMIT {SAMPLE_ROWS}", None)
            sql = sql_for(finder.model(caller), question, table, sample, as_text.format, caller.stop)
            sql = sql.replace(" LIKE '", " ILIKE '") if is_postgres else sql
        found, cut = select(sql, arguments.get("parameters"))
        notices = (f"Only the first {MOST_ROWS:,} rows were taken.",) * cut
        result = {"sql": sql, "columns": found.columns, "rows": found.rows}
        return Output(f"The result has {counted(len(found.rows), 'row')}.", result, notices=notices)

    def query_sqlite(caller: Caller, arguments: dict[str, Any]) -> Step:
        _require_one(arguments)
        if not is_plain(path := grants.resolve(caller.principal, arguments["path"])):
            raise NotFound(f"There is no file {shown(path)}.")

        def run() -> Output:
            with closing(
                Worker("The database's reader", "stillroom.evidence.tables.service:FileService", path)
            ) as file:
                call = partial(file.call, stop=caller.stop, patience=2 * TIME_LIMIT_SECONDS)
                select: Select = lambda sql, values: call("query", sql, TIME_LIMIT_SECONDS, values)  # noqa: E731
                return answer(caller, arguments, partial(call, "tables"), select, False)

        return Step(f"query {shown(path)}", run)

    def query_postgres(caller: Caller, arguments: dict[str, Any]) -> Step:
        _require_one(arguments)
        settings = postgres.settings_of(
            credentials.get(caller.principal, "postgres-url"), arguments.get("database", "")
        )

        def rows(sql: str, values: dict[str, Any] | None, most: int) -> tuple[list[str], list[tuple[Any, ...]]]:
            return postgres.select(network, settings, sql, values, most, TIME_LIMIT_SECONDS, caller.stop)

        def tables() -> Tables:
            groups = itertools.groupby(rows(_POSTGRES_COLUMNS, None, 100_000)[1], lambda row: row[:2])
            return {table: [row[2] for row in columns] for table, columns in groups}

        def select(sql: str, values: dict[str, Any] | None) -> tuple[Table, bool]:
            return as_table(*rows(sql, values, MOST_ROWS + 1))

        sent = (
            f"{arguments['sql']}\n{arguments.get('parameters', '')}"
            if "sql" in arguments
            else f"A SELECT for: {arguments['question']}"
        )
        run = partial(answer, caller, arguments, tables, select, True)
        return Step(f"query the database {settings.get('dbname', '')}".strip(), run, sent.strip(), [settings["host"]])

    asking = {"question": text("In words"), "table": text("The table for the question"), "sql": text("Or one SELECT")}
    asking["parameters"] = {"type": "object", "description": "The values of the SELECT's placeholders"}
    return [
        Tool(
            QUERY_SQLITE,
            "Query a SQLite file in a granted folder, for a chain",
            parameters({"path": text("The file's path")}, asking),
            frozenset({Effect.FILES}),
            query_sqlite,
            listed=False,
            shows_only_passages=True,
            lacks=grants.missing,
        ),
        Tool(
            QUERY_POSTGRES,
            "Query your PostgreSQL server, for a chain",
            parameters(None, {"database": text("If not the one in your address"), **asking}),
            frozenset({Effect.NETWORK}),
            query_postgres,
            listed=False,
            lacks=partial(credentials.missing, "PostgreSQL"),
        ),
    ]


def _require_one(arguments: dict[str, Any]) -> None:
    if ("sql" in arguments) == ("question" in arguments):
        raise InvalidInput("Give either a question or sql.")

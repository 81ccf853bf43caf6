"""The queries that an answer rests on. They are saved with its calls, and go when a call's details go."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.table import Table
from stillroom.solvers.library import QUERY_TABLE
from stillroom.tools.tool import ToolResult


@dataclass(frozen=True)
class Query:
    sql: str
    rows_used: int = 0
    first_rows: Table | None = None
    """None if the SQL was given, and not made from a plan."""


def queries_of(calls: Sequence[ToolResult]) -> list[Query]:
    found = []
    for result in (each.result for each in calls if each.tool_name == QUERY_TABLE and each.result.get("sql")):
        used = result.get("first_rows_used")
        table = Table(tuple(used["columns"]), tuple(map(tuple, used["rows"]))) if used else None
        found.append(Query(result["sql"], result.get("rows_used", 0), table))
    return found

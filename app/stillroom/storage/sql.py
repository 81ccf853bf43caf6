"""What a store needs of a database, be it SQLite or PostgreSQL."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol


class Sql(Protocol):
    """Values are bound to `?`, or to `?1` and `?2`."""

    in_list: str
    """SQL that follows a column, and tests it against a list of any length. That is bound as one value."""

    def run(self, sql: str, *values: Any) -> list[Any]: ...

    def run_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> object: ...

    def value(self, sql: str, *values: Any) -> Any: ...

    def transaction(self, *, write: bool = True) -> AbstractContextManager[None]: ...

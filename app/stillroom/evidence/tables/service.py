"""The services that run a query in a child process: on one table of a document, or on a SQLite file."""

import functools
import gc
import re
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import apsw
import apsw.ext

from stillroom.core.errors import InvalidInput
from stillroom.core.structure import TableOutline
from stillroom.core.table import ROWS_SHOWN, Table
from stillroom.core.text import printable, shorten
from stillroom.evidence.tables.columns import Cells, Column, Shape, Sheet, for_sql, plain_spelling
from stillroom.evidence.tables.ties import Ties, has_words, ties_of
from stillroom.knowledge.structure import rows_from

TIME_LIMIT_SECONDS = 10.0
MOST_ROWS = 10_000
_MOST_UNITS = 40
_ADDING = "sum|avg|total"
_MEMORY_BYTES, _CELL_BYTES = 1 << 30, 100_000
_ALLOWED = {apsw.SQLITE_SELECT, apsw.SQLITE_FUNCTION, apsw.SQLITE_RECURSIVE}


@dataclass(frozen=True)
class Matching:
    """The rows that a condition holds for."""

    count: int
    first: Table
    """The first of them, as they are displayed."""
    places: list[tuple[int, int]]


class _Querying:
    _what = "its tables"

    def __init__(self, cancelled: threading.Event, database: apsw.Connection) -> None:
        self._cancelled = cancelled
        self._database = database

    def query(self, sql: str, seconds: float, values: Mapping[str, Any] | None = None) -> tuple[Table, bool]:
        """With whether there were more rows than the limit."""
        database = self._database
        self._limit(seconds)
        try:
            if (details := apsw.ext.query_info(database, sql, values)).query_remaining:
                raise InvalidInput("Give one statement.")
            rows = [row for row, _ in zip(database.execute(sql, values), range(MOST_ROWS + 1), strict=False)]
        except apsw.InterruptError:
            raise InvalidInput(f"The query did not finish within {seconds:g} seconds.") from None
        except apsw.AuthError:
            raise InvalidInput(f"Only a SELECT from {self._what} is allowed.") from None
        except (apsw.Error, MemoryError, KeyError, TypeError) as error:
            raise InvalidInput(f"The query failed: {error}.") from None
        return as_table([name for name, _ in details.description], rows)

    def _limit(self, seconds: float) -> None:
        database, deadline = self._database, time.monotonic() + seconds
        apsw.hard_heap_limit(_MEMORY_BYTES)
        database.limit(apsw.SQLITE_LIMIT_LENGTH, _CELL_BYTES)
        database.authorizer = _authorise
        database.set_progress_handler(lambda: time.monotonic() > deadline or self._cancelled.is_set(), 1000)


class TableService(_Querying):
    """The table is alone in a database in memory."""

    _what = "the table “data”"

    def __init__(self, cancelled: threading.Event) -> None:
        super().__init__(cancelled, apsw.Connection(":memory:"))
        self._columns: list[Column] = []
        self._cells = Cells({}, {}, [])
        self._filled: set[str] = set()

    def load(self, sheets: Sequence[tuple[str, TableOutline, Sequence[str]]]) -> Shape:
        """Each comes with its name, and its rows as they are stored."""
        gc.disable()  # It would go through the growing lists again and again.
        shape, self._cells = for_sql([Sheet(name, table, list(map(rows_from, runs))) for name, table, runs in sheets])
        self._columns = columns = shape.columns
        kinds = (f'"{each.name}" {_declared(each)}' for each in columns)
        self._database.create_collation("spelling", _by_spelling)
        self._database.execute(f"CREATE TABLE data ({', '.join(kinds)})")
        self._database.create_scalar_function("has_words", lambda *both: has_words(*both), 2, deterministic=True)
        return shape

    def ties(self, question: str) -> Ties:
        return ties_of(question, self._columns, self._cells.values)

    def matching(self, where: str, seconds: float) -> Matching:
        sql = f"SELECT rowid FROM data WHERE {where or 'true'}"
        self._fill_for(sql)
        units_in = next((each.units_in for each in _calculated_with(sql, self._columns) if each.units_in), None)
        rows: list[int] = []
        for _ in self._each_unit(units_in, "rowid AS rowid, *") if units_in else [""]:
            self._limit(seconds)
            try:
                rows += (row - 1 for (row,) in self._database.execute(sql))
            except apsw.InterruptError:
                raise InvalidInput(f"The query did not finish within {seconds:g} seconds.") from None
        first, texts = sorted(rows)[:ROWS_SHOWN], [self._cells.texts[each.name] for each in self._columns]
        cells = tuple(tuple(each[row] for each in texts) for row in first)
        titles = tuple(each.title for each in self._columns)
        return Matching(len(rows), Table(titles, cells), [self._cells.places[row] for row in first])

    def query(self, sql: str, seconds: float, values: Mapping[str, Any] | None = None) -> tuple[Table, bool]:
        """It refuses what would be silently wrong, and keeps amounts in different currencies or units apart."""
        self._fill_for(sql)
        try:
            result, calculated = super().query(sql, seconds, values), _calculated_with(sql, self._columns)
        except InvalidInput as error:
            names = shorten(", ".join(column.name for column in self._columns), 300)
            raise InvalidInput(f"{error} The columns are: {names}.") from None
        for column in self._columns:
            if column.doubt and column in (*calculated, *_compared(sql, self._columns)):
                raise InvalidInput(f"Nothing can be worked out from {column.name}: {column.doubt}.")
            if column.kind != "number" and re.search(
                rf'(?i)\b(?:{_ADDING})\s*\(\s*(?:distinct\s+)?"?{column.name}"?\s*[-+*/)]', sql
            ):
                such_as = f", such as “{column.examples[0]}”" if column.examples else ""
                raise InvalidInput(f"{column.name} cannot be added up, as it holds {column.kind}s{such_as}.")
        units_in = next((column.units_in for column in calculated if column.units_in), None)
        return self._for_each_unit(sql, seconds, values, units_in) or result if units_in else result

    def _fill_for(self, sql: str) -> None:
        """Most of the time for a large sheet goes into this, so only the columns that the query names are filled."""
        has_all = "*" in re.sub(r"\(\s*\*\s*\)", "", sql)
        named = [each for each in self._columns if has_all or each.name in sql.lower()] or self._columns[:1]
        if (wanted := {name for each in named for name in (each.name, each.units_in) if name}) <= self._filled:
            return
        self._filled, self._database.authorizer = wanted, None
        self._database.set_progress_handler(None)
        names = ", ".join(f'"{name}"' for name in wanted)
        with self._database as database:
            database.execute("DELETE FROM data")
            rows = zip(*(self._cells.values[name] for name in wanted), strict=True)
            database.executemany(f"INSERT INTO data ({names}) VALUES ({', '.join('?' * len(wanted))})", rows)

    def _for_each_unit(
        self, sql: str, seconds: float, values: Mapping[str, Any] | None, units_in: str
    ) -> tuple[Table, bool] | None:
        """None if the query has found only one of them."""
        results, deadline = {}, time.monotonic() + seconds
        for unit in self._each_unit(units_in, "*"):
            table, cut = super().query(sql, deadline - time.monotonic(), values)
            if rows := [row for row in table.rows if any(row)]:
                results[unit] = rows, cut
        if len(results) < 2:
            return None
        start = int(units_in in table.columns)  # The query may name the unit itself.
        with_units = tuple((unit, *row)[start:] for unit, (rows, _) in results.items() for row in rows)
        return Table((units_in, *table.columns)[start:], with_units), any(cut for _, cut in results.values())

    def _each_unit(self, units_in: str, selected: str) -> Iterator[str]:
        """While each is yielded, `data` has only the rows that are in it."""
        database = self._database
        units = database.execute(f'SELECT DISTINCT "{units_in}" FROM data LIMIT {_MOST_UNITS + 1}').fetchall()
        if len(units) > _MOST_UNITS:
            raise InvalidInput(
                f"Its amounts are in more than {_MOST_UNITS} different units, and cannot be added or compared."
            )
        for (unit,) in units:
            database.authorizer, own = None, f'"{units_in}" IS {apsw.format_sql_value(unit)}'
            database.execute(f"CREATE TEMP VIEW data AS SELECT {selected} FROM main.data WHERE {own}")
            try:
                yield str(unit or "not stated")
            finally:
                database.authorizer = None
                database.set_progress_handler(None)
                database.execute("DROP VIEW temp.data")


class FileService(_Querying):
    def __init__(self, cancelled: threading.Event, path: Path) -> None:
        try:
            super().__init__(cancelled, apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY))
            self._database.config(apsw.SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0)
            self._database.set_busy_timeout(2000)
            self._names = self._database.execute(
                "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')"
            ).fetchall()
        except apsw.Error as error:
            raise InvalidInput(f"It cannot be opened as a SQLite database: {error}.") from None

    def tables(self) -> dict[tuple[str, str], list[str]]:
        found = {}
        for name in (str(name) for (name,) in self._names if not str(name).startswith("sqlite_")):
            with suppress(apsw.Error):  # Such as one that needs an extension.
                found["main", name] = [
                    str(each) for (each,) in self._database.execute("SELECT name FROM pragma_table_info(?)", (name,))
                ]
        return found


def _declared(column: Column) -> str:
    """A collation in Python is slow, so only a column that needs it has it."""
    if column.kind == "number":
        return "NUMERIC"
    return "TEXT COLLATE spelling" if column.has_variants else "TEXT COLLATE NOCASE"


_spelling = functools.cache(plain_spelling)


def _by_spelling(left: str, right: str) -> int:
    left, right = _spelling(left), _spelling(right)
    return (left > right) - (left < right)


def _calculated_with(sql: str, columns: Sequence[Column]) -> list[Column]:
    """Those that the query adds up, takes the least or the most of, or sorts by."""
    parts = re.findall(rf"(?is)\b(?:{_ADDING}|min|max)\s*\((?:[^()]|\([^()]*\))*\)|\border\s+by\b.*", sql)
    return _named_in(" ".join(parts), columns)


def _compared(sql: str, columns: Sequence[Column]) -> list[Column]:
    return _named_in(" ".join(re.findall(r"(?is)\bwhere\b.*", sql)), columns)


def _named_in(sql: str, columns: Sequence[Column]) -> list[Column]:
    words = set(re.findall(r"\w+", re.sub(r"'[^']*'", "", sql).lower()))
    return [column for column in columns if column.name in words]


def as_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> tuple[Table, bool]:
    """With whether there were more rows than the limit."""
    cells = tuple(tuple(map(_shown, row)) for row in rows[:MOST_ROWS])
    return Table(tuple(columns), cells), len(rows) > MOST_ROWS


def _authorise(action: int, table: str | None, *_: object) -> int:
    reads = action == apsw.SQLITE_READ and not str(table).lower().startswith(("sqlite_", "pragma_", "dbstat"))
    return int(apsw.SQLITE_OK if reads or action in _ALLOWED else apsw.SQLITE_DENY)


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".") if abs(value) >= 0.001 else f"{value:g}"
    if isinstance(value, bytes):
        return f"({len(value):,} bytes)"
    return "" if value is None else printable(str(value))

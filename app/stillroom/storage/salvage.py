"""Read what is intact of a damaged database, without changing it."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import apsw

from stillroom.storage.database import unlock
from stillroom.storage.layout import log_of
from stillroom.storage.migrations import columns_by_format
from stillroom.storage.pages import damaged_pages

_UNREADABLE = (apsw.Error, UnicodeDecodeError, MemoryError)
_MOST_MISSES = 1000
"""After so many row numbers in a row that give nothing, the rest of a table is lost, unless its end is intact."""


@dataclass(frozen=True)
class Row:
    number: int
    values: Mapping[str, Any]
    is_sure: bool
    """Otherwise it lay on a damaged page, and any of its values may be wrong."""

    def __getitem__(self, column: str) -> Any:
        return self.values.get(column)


class Salvage:
    """SQLite refuses a page whose authentication tag is wrong. A second connection, which ignores tags, reads on."""

    def __init__(self, path: Path, key: bytes) -> None:
        self.incomplete: set[str] = set()
        """The tables read so far that may have held more than their sure rows."""
        self._path = path
        self._key = key
        self._checked, self._unchecked = self._connect(checking=True), self._connect(checking=False)

    def rows(self, table: str) -> Iterator[Row]:
        end = _run(self._checked, f"SELECT max(rowid) FROM {table}")
        rowid, misses, last = 0, 0, (end and end[0][0]) or 0
        while misses < _MOST_MISSES or rowid < last:
            following = f"WHERE rowid > {rowid} ORDER BY rowid LIMIT 1"
            if (found := _read(self._checked, table, "rowid", following, is_sure=True)) is None:
                is_sure = self._note_damage(table)
                if _read(self._unchecked, table, "rowid", following, is_sure=is_sure) == []:
                    return
                exact = f"WHERE rowid = {(rowid := rowid + 1)}"
                found = _read(self._checked, table, "rowid", exact, is_sure=True)
                found = found or _read(self._unchecked, table, "rowid", exact, is_sure=is_sure)
                misses = 0 if found else misses + 1
                yield from found or ()
            elif found:
                rowid, misses = found[0].number, 0
                yield found[0]
            else:
                return
        self.incomplete.add(table)

    def rows_at_once(self, table: str) -> list[Row]:
        """For a small table that has no row numbers to step through."""
        if (found := _read(self._checked, table, "0", "", is_sure=True)) is None:
            found = _read(self._unchecked, table, "0", "", is_sure=self._note_damage(table))
        return found or []

    def files(self, table: str) -> Iterator[tuple[str, bytes, bool]]:
        """From a table of parts: each document's id, its bytes, and whether all the parts that were found are sure."""
        for id, group in itertools.groupby(self.rows(table), lambda row: row["document_id"]):
            parts = [row for row in group if isinstance(row["data"], bytes)]
            in_order = [row["part"] for row in parts] == list(range(len(parts)))
            yield id, b"".join(row["data"] for row in parts), in_order and all(row.is_sure for row in parts)

    def lacks(self, table: str) -> bool:
        """Whether the database is of a format that has no such table."""
        return _run(self._checked, f"SELECT name FROM sqlite_schema WHERE name = '{table}'") == []

    def close(self) -> None:
        for connection in filter(None, (self._checked, self._unchecked)):
            connection.close()

    def _note_damage(self, table: str) -> bool:
        """Return whether its rows are sure. Even then, a damaged schema may lead to other pages than the table's."""
        if not {table, "sqlite_schema"} <= self._whole_tables:
            self.incomplete.add(table)
        return table in self._whole_tables

    @cached_property
    def _whole_tables(self) -> set[str]:
        """Those whose rows are intact, whatever has become of the pages that lead to them."""
        if not (pages := _run(self._unchecked, "SELECT name, pageno, pagetype FROM dbstat")):
            return set()
        damaged = damaged_pages(self._path, self._key)
        hit = {table for table, number, kind in pages if number in damaged and kind != "internal"}
        return {table for table, _, _ in pages} - hit

    def _connect(self, *, checking: bool) -> apsw.Connection | None:
        # An immutable file needs no side files, and so opens on a full disk too.
        has_log = log_of(self._path).exists() and log_of(self._path).stat().st_size
        address = self._path.absolute().as_uri() + ("" if has_log else "?immutable=1")
        with suppress(apsw.Error):
            connection = apsw.Connection(address, flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)
            connection.config(apsw.SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1)  # It then bears a cut file and a bad schema.
            unlock(connection, self._key, checking=checking)
            return connection
        return None


def _read(
    connection: apsw.Connection | None, table: str, number: str, condition: str, *, is_sure: bool
) -> list[Row] | None:
    """The columns are known by their order, since the file's own names for them may be damaged."""
    if not (found := _run(connection, f"SELECT {number}, * FROM {table} {condition}")):
        return None if found is None else []
    columns = next((each for each in columns_by_format()[table] if len(each) == len(found[0]) - 1), None)
    return [Row(row[0], dict(zip(columns, row[1:], strict=True)), is_sure) for row in found] if columns else None


def _run(connection: apsw.Connection | None, sql: str) -> list[Any] | None:
    """None if it cannot be read."""
    with suppress(*_UNREADABLE):
        return connection.execute(sql).fetchall() if connection else None
    return None

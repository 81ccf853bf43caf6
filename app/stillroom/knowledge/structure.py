"""Keep a document's structure in a store, and load the part of it that a range of the text needs."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from stillroom.core.mail import Envelope, MailRole
from stillroom.core.structure import Definition, Holds, Member, Section, TableColumn, TableOutline, TableRows, Total
from stillroom.core.text import fold
from stillroom.storage.sql import Sql

_ENTRIES_IN_A_RECORD = 500
_OPENING_CHARACTERS = 30
_ALL = (1 << 31) - 1
MEMBER_COLUMNS = "part, kind, title, author, date, start, stop, role, digest, sender, recipients, copied, sent, ids"


class Part(StrEnum):
    SECTIONS = "sections"
    DEFINITIONS = "definitions"
    TABLE = "table"
    ROWS = "rows"


@dataclass(frozen=True)
class Record:
    """One row of the table `structure`."""

    kind: Part
    number: int
    """Of the table that it belongs to, if any."""
    start: int
    stop: int
    """The range of the text that it is about."""
    data: str


@dataclass(frozen=True)
class StoredMember:
    member: Member
    chunks: Sequence[tuple[int, int]]
    """The first of each run of its own chunks, and the one after the last, counted from the document's first."""


def as_records(
    sections: Sequence[Section],
    definitions: Sequence[Definition],
    tables: Iterable[tuple[TableOutline, Iterable[TableRows]]],
) -> Iterator[Record]:
    for kind, entries in ((Part.SECTIONS, sections), (Part.DEFINITIONS, definitions)):
        for at in range(0, len(entries), _ENTRIES_IN_A_RECORD):
            some = entries[at : at + _ENTRIES_IN_A_RECORD]
            yield Record(kind, 0, some[0].start, max(each.end for each in some), _as_json(some))
    for table, runs in tables:
        yield Record(Part.TABLE, table.number, table.start, table.end, _as_json(table))
        for rows in runs:
            yield Record(Part.ROWS, table.number, rows.starts[0], rows.starts[-1] + 1, _as_json(rows))


def table_from(data: str) -> TableOutline:
    given = dict(zip((each.name for each in fields(TableOutline)), json.loads(data), strict=True))
    given["columns"] = [TableColumn(title, Holds(holds), doubt) for title, holds, doubt in given["columns"]]
    given["totals"] = {int(row): Total(total) for row, total in given["totals"].items()}
    return TableOutline(**given)


def rows_from(data: str) -> TableRows:
    first, starts, texts, values, units, pages, boxes, spans = json.loads(data)
    boxes = {at: [box and tuple(box) for box in column] for at, column in boxes.items()}
    values, units, boxes = ({int(at): column for at, column in each.items()} for each in (values, units, boxes))
    return TableRows(first, starts, texts, values, units, pages, boxes, list(map(tuple, spans)))


def member_from(row: Sequence[Any]) -> Member:
    """Of the `MEMBER_COLUMNS`."""
    part, kind, title, author, day, start, end, role, digest, *envelope = row
    return Member(part, kind, title, author, day, start, end, MailRole(role), Envelope(*envelope), digest)


def _as_row(member: Member) -> tuple[object, ...]:
    envelope, place = member.envelope, (member.start, member.end)
    facts = member.part, member.kind, member.title, member.author, member.date, *place, str(member.role), member.digest
    return *facts, envelope.sender, envelope.to, envelope.cc, envelope.sent, envelope.ids


def opening_of(data: str) -> tuple[int, int]:
    """The place of a run's first row in its table, and in the text, without decoding the rest."""
    row, start = re.findall(r"\d+", data[:_OPENING_CHARACTERS])[:2]
    return int(row), int(start)


def _as_json(value: object) -> str:
    """A dataclass is written as the list of its fields, so their order is part of the format."""

    def as_list(each: Any) -> list[Any]:
        return [getattr(each, field.name) for field in fields(each)]

    return json.dumps(value, default=as_list, ensure_ascii=False, separators=(",", ":"))


class Structure:
    """A rebuild's structure is staged beside the one that serves. Writing is a step of the caller's transaction."""

    def __init__(self, database: Sql) -> None:
        self._database = database

    def sections(self, id: str, start: int = 0, end: int = _ALL) -> list[Section]:
        """Those that have some of this range, in order, and so each before those within it."""
        found = (Section(*each) for data in self._data(id, Part.SECTIONS, start, end) for each in json.loads(data))
        return [each for each in found if each.start < end and start < each.end]

    def definitions(self, id: str) -> list[Definition]:
        return [Definition(*each) for data in self._data(id, Part.DEFINITIONS, 0, _ALL) for each in json.loads(data)]

    def tables(self, id: str, start: int = 0, end: int = _ALL) -> list[TableOutline]:
        return list(map(table_from, self._data(id, Part.TABLE, start, end)))

    def rows_as_stored(self, id: str, table: int, start: int = 0, end: int = _ALL) -> list[str]:
        """The runs that have the rows which begin in this range, each for `rows_from`."""
        return self._data(id, Part.ROWS, start, end, table)

    def members(self, ids: Sequence[str]) -> dict[str, list[StoredMember]]:
        """Of those documents that have any. Such a document's own text is its member without a name."""
        sql = f"SELECT document_id, chunks, {MEMBER_COLUMNS} FROM members"
        found: dict[str, list[StoredMember]] = {}
        where = f"document_id {self._database.in_list} AND NOT staged ORDER BY document_id, number"
        for id, chunks, *facts in self._database.run(f"{sql} WHERE {where}", list(ids)):
            found.setdefault(id, []).append(StoredMember(member_from(facts), json.loads(chunks)))
        return found

    def members_as(self, ids: Sequence[str], roles: Sequence[MailRole]) -> list[tuple[str, Member]]:
        """Those in these roles, each with the id of its document, in order."""
        among = self._database.in_list
        where = f"document_id {among} AND role {among} AND NOT staged ORDER BY document_id, number"
        sql = f"SELECT document_id, {MEMBER_COLUMNS} FROM members WHERE {where}"
        return [(row[0], member_from(row[1:])) for row in self._database.run(sql, list(ids), list(map(str, roles)))]

    def records(self, id: str) -> list[Record]:
        """For another store to take over."""
        sql = "SELECT kind, number, start, stop, data FROM structure WHERE document_id = ? AND NOT staged"
        return [Record(Part(kind), *rest) for kind, *rest in self._database.run(sql, id)]

    def save(self, id: str, records: Sequence[Record], members: Sequence[StoredMember], *, staged: bool) -> None:
        self.drop(id, staged=staged)
        self._database.run_many(
            "INSERT INTO structure (document_id, staged, kind, number, start, stop, data) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(id, staged, str(each.kind), each.number, each.start, each.stop, each.data) for each in records],
        )
        self._database.run_many(
            f"INSERT INTO members (document_id, staged, number, chunks, folded_part, {MEMBER_COLUMNS})"
            f" VALUES (?, ?, ?, ?, ?, ?{', ?' * MEMBER_COLUMNS.count(',')})",
            [
                (id, staged, number, json.dumps(each.chunks), fold(each.member.part), *_as_row(each.member))
                for number, each in enumerate(members)
            ],
        )

    def publish(self, id: str) -> None:
        """What is staged takes the place of what has served."""
        self.drop(id, staged=False)
        for table in ("structure", "members"):
            self._database.run(f"UPDATE {table} SET staged = ? WHERE document_id = ?", False, id)

    def drop(self, id: str, *, staged: bool) -> None:
        for table in ("structure", "members"):
            self._database.run(f"DELETE FROM {table} WHERE document_id = ? AND staged = ?", id, staged)

    def _data(self, id: str, kind: Part, start: int, end: int, table: int | None = None) -> list[str]:
        sql = "SELECT data FROM structure WHERE document_id = ? AND NOT staged AND kind = ? AND start < ? AND stop > ?"
        sql += "" if table is None else f" AND number = {table:d}"
        return [data for (data,) in self._database.run(f"{sql} ORDER BY start", id, str(kind), min(end, _ALL), start)]

"""The tables that hold reviews, in their owner's personal store."""

import json
import time
from collections.abc import Sequence
from typing import Any

from stillroom.core.column import Column, ValueKind
from stillroom.core.text import fold
from stillroom.evidence.values import Value, value_from
from stillroom.reviews.records import EMPTY, Action, Cell, Change, Place, Review, Run, SavedColumn
from stillroom.storage.database import IN_LIST, Database

_CELL = ", ".join(Cell._fields)
_AT = "row_id = ? AND column_id = ?"

StoredRow = tuple[int, str, str, str, str]
"""Its id, its document's id, its member, its name and its version."""


class ReviewStore:
    """A change of more than one statement is a step of a transaction that the caller holds."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def all(self) -> list[Review]:
        return self._select("1 ORDER BY created DESC")

    def find(self, reference: str) -> Review | None:
        return next(iter(self._select("id = ? OR folded_name = ? ORDER BY id != ?1", reference, fold(reference))), None)

    def insert(self, review: Review) -> None:
        self.database.run(
            "INSERT INTO reviews (id, name, folded_name, source_ids, document_ids, state, created)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(review.id, review.name, fold(review.name), list(review.source_ids), list(review.document_ids)),
            *(str(review.run), review.created),
        )

    def rename(self, id: str, name: str) -> None:
        self.database.run("UPDATE reviews SET name = ?, folded_name = ? WHERE id = ?", name, fold(name), id)

    def set_run(self, id: str, run: Run) -> None:
        self.database.run("UPDATE reviews SET state = ?, edition = edition + 1 WHERE id = ?", str(run), id)

    def delete(self, id: str) -> None:
        self.database.run("DELETE FROM reviews WHERE id = ?", id)

    def sizes(self, id: str) -> tuple[int, int, int]:
        """How many rows, columns and verified cells it has."""
        tables = ("review_rows WHERE", "review_columns WHERE", "review_cells WHERE verified_by IS NOT NULL AND")
        rows, columns, verified = (self.database.value(f"SELECT count(*) FROM {t} review_id = ?", id) for t in tables)
        return rows, columns, verified

    def columns(self, id: str) -> tuple[SavedColumn, ...]:
        sql = "SELECT id, kind, question, title, wording, on_trial FROM review_columns WHERE review_id = ?"
        return tuple(
            SavedColumn(ValueKind(kind), question, title, id=own, wording=wording, on_trial=bool(on_trial))
            for own, kind, question, title, wording, on_trial in self.database.run(f"{sql} ORDER BY position, id", id)
        )

    def add_column(self, id: str, column: Column, *, on_trial: bool) -> None:
        self.database.run(
            "INSERT INTO review_columns (review_id, position, kind, question, title, on_trial)"
            " SELECT ?1, coalesce(max(position), 0) + 1, ?2, ?3, ?4, ?5 FROM review_columns WHERE review_id = ?1",
            *(id, str(column.kind), column.question, column.title, on_trial),
        )

    def change_column(self, column_id: int, column: Column, *, on_trial: bool) -> None:
        self.database.run(
            "UPDATE review_columns SET wording = wording + (kind != ?1 OR question != ?2), kind = ?1, question = ?2,"
            " title = ?3, on_trial = ?4 WHERE id = ?5",
            *(str(column.kind), column.question, column.title, on_trial, column_id),
        )

    def order_columns(self, column_ids: Sequence[int]) -> None:
        self.database.run_many("UPDATE review_columns SET position = ? WHERE id = ?", list(enumerate(column_ids)))

    def remove_column(self, column_id: int) -> None:
        self.database.run("DELETE FROM review_columns WHERE id = ?", column_id)

    def end_trials(self, id: str) -> None:
        self.database.run("UPDATE review_columns SET on_trial = 0 WHERE review_id = ?", id)

    def rows(self, id: str) -> list[StoredRow]:
        return self.database.run(
            "SELECT id, document_id, member, name, version FROM review_rows WHERE review_id = ?", id
        )

    def put_row(self, id: str, row_id: int | None, *facts: str) -> int:
        """`facts` are the rest of a `StoredRow`. Without an id, it is a new one."""
        saved: int = self.database.value(
            "INSERT INTO review_rows VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
            " document_id = excluded.document_id, name = excluded.name, version = excluded.version RETURNING id",
            *(row_id, id, *facts),
        )
        return saved

    def remove_empty_rows(self, row_ids: Sequence[int]) -> set[int]:
        """Return the ids of those that have been removed."""
        empty = "NOT EXISTS (SELECT 1 FROM review_cells WHERE row_id = review_rows.id)"
        sql = f"DELETE FROM review_rows WHERE id {IN_LIST} AND {empty} RETURNING id"
        return {id for (id,) in self.database.run(sql, list(row_ids))}

    def reviewed_documents(self) -> list[str]:
        return [id for (id,) in self.database.run("SELECT DISTINCT document_id FROM review_rows")]

    def erase_documents(self, document_ids: Sequence[str]) -> None:
        """From every review."""
        self.database.run(f"DELETE FROM review_rows WHERE document_id {IN_LIST}", list(document_ids))
        self.database.after_commit(self.database.scrub)

    def cells(self, id: str, after: int = 0) -> dict[Place, Cell]:
        """Those that have changed after this revision."""
        sql = f"SELECT row_id, column_id, {_CELL} FROM review_cells WHERE review_id = ? AND revision > ?"
        return {row[:2]: Cell._make(row[2:]) for row in self.database.run(sql, id, after)}

    def cell(self, place: Place) -> Cell:
        return next(map(Cell._make, self.database.run(f"SELECT {_CELL} FROM review_cells WHERE {_AT}", *place)), EMPTY)

    def has(self, id: str, place: Place) -> bool:
        sql = "SELECT 1 FROM review_rows r JOIN review_columns c USING (review_id) WHERE review_id = ?"
        return bool(self.database.value(f"{sql} AND r.id = ? AND c.id = ?", id, *place))

    def put_cell(self, id: str, place: Place, cell: Cell, value: Value | None = None) -> None:
        """Without `value`, its text and its evidence stay as they are."""
        if value:
            cell = cell._replace(text=value.text, verdict=str(value.verdict), has_quote=bool(value.citations))
        revision = self.database.value("UPDATE reviews SET revision = revision + 1 WHERE id = ? RETURNING revision", id)
        updates = ", ".join(f"{name} = excluded.{name}" for name in Cell._fields)
        self.database.run(
            f"INSERT INTO review_cells (review_id, row_id, column_id, {_CELL}) VALUES (?, ?, ?{', ?' * len(cell)})"
            f" ON CONFLICT DO UPDATE SET {updates}",
            *(id, *place, *cell._replace(revision=revision, verdict=str(cell.verdict))),
        )
        if value:
            self.database.run("REPLACE INTO review_evidence VALUES (?, ?, ?)", *place, value.as_json())

    def value(self, place: Place) -> Value | None:
        stored = self.database.value(f"SELECT value FROM review_evidence WHERE {_AT}", *place)
        return value_from(stored) if stored else None

    def history(self, place: Place) -> list[Change]:
        sql = f"SELECT user, time, action, before, after FROM review_history WHERE {_AT} ORDER BY rowid"
        return [Change(user, at, Action(action), *texts) for user, at, action, *texts in self.database.run(sql, *place)]

    def note_change(self, place: Place, user: str, action: Action, before: str | None, after: str | None) -> None:
        values = (*place, user, time.time(), str(action), before, after)
        self.database.run("INSERT INTO review_history VALUES (?, ?, ?, ?, ?, ?, ?)", *values)

    def _select(self, condition: str, *values: Any) -> list[Review]:
        sql = "SELECT id, name, source_ids, document_ids, state, created, edition, revision FROM reviews"
        return [
            Review(id, name, tuple(json.loads(sources)), tuple(json.loads(documents)), Run(run), *rest)
            for id, name, sources, documents, run, *rest in self.database.run(f"{sql} WHERE {condition}", *values)
        ]

"""Create, load, change and delete a user's reviews."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.column import MAX_COLUMNS, Column, checked_column
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, one_line, shorten
from stillroom.knowledge.records import new_id
from stillroom.reviews.records import MAX_ROWS, Review, ReviewTable, Run, SavedColumn
from stillroom.reviews.rows import Rows
from stillroom.reviews.store import ReviewStore
from stillroom.storage.data_folder import DataFolder


class Reviews:
    """A `reference` is a review's name, in any letter case, or its id."""

    def __init__(self, data: DataFolder, rows: Rows, log: AuditLog, changes: Changes) -> None:
        self._data = data
        self._rows = rows
        self._log = log
        self._changes = changes

    def all(self, principal: Principal) -> list[Review]:
        """The latest first."""
        return self.store(principal).all()

    def find(self, principal: Principal, reference: str) -> Review:
        if (review := self.store(principal).find(one_line(reference))) is None:
            raise NotFound(f"There is no review “{shorten(reference, 80)}”.")
        return review

    def sizes(self, principal: Principal, reference: str) -> tuple[int, int, int]:
        """How many rows, columns and verified cells it has."""
        return self.store(principal).sizes(self.find(principal, reference).id)

    def create(
        self,
        principal: Principal,
        name: str,
        sources: Sequence[str],
        columns: Sequence[Column],
        documents: Sequence[str] = (),
        *,
        on_trial: bool = False,
    ) -> Review:
        """Of these documents, or without any, of all in the sources. Nothing is read until it is filled."""
        name, columns = checked_name(name, "review"), _checked(columns)
        if not (source_ids := self._rows.sources.ids_of(principal, sources) if sources else []):
            raise InvalidInput("A review needs a source.")
        ids = tuple(dict.fromkeys(self._rows.documents.find(principal, each, source_ids).id for each in documents))
        if len(self._rows.subjects(principal, source_ids, ids)) > MAX_ROWS:
            raise InvalidInput(f"A review can have at most {MAX_ROWS:,} rows. Choose some of the documents.")
        review = Review(new_id(), name, tuple(source_ids), ids, Run.FILLING, time.time())
        with (store := self.store(principal)).database.transaction():
            _require_free(store, name, review.id)
            store.insert(review)
            for column in columns:
                store.add_column(review.id, column, on_trial=on_trial)
        self._rows.current(principal, store, review)
        self._log.note(principal, "review created", columns=len(columns))
        self._changes.publish(Topic.REVIEWS)
        return review

    def table(self, principal: Principal, reference: str) -> ReviewTable:
        """With a row for each document that is there now, and none for one that is deleted or closed to the user."""
        store, review = self.store(principal), self.find(principal, reference)
        rows, withheld = self._rows.current(principal, store, review)
        return self.updated(principal, ReviewTable(replace(review, revision=0), (), rows, {}, withheld))

    def updated(self, principal: Principal, table: ReviewTable) -> ReviewTable:
        """The same rows, with the columns and cells as they are now. This takes little time."""
        with (store := self.store(principal)).database.transaction(write=False):
            review = self.find(principal, table.review.id)
            changed, columns = store.cells(review.id, after=table.review.revision), store.columns(review.id)
        shown = {row.id for row in table.rows}
        cells = {**table.cells, **{place: cell for place, cell in changed.items() if place[0] in shown}}
        return replace(table, review=review, columns=columns, cells=cells)

    def rename(self, principal: Principal, reference: str, name: str) -> None:
        with self._changing(principal, reference) as (store, review):
            _require_free(store, name := checked_name(name, "review"), review.id)
            store.rename(review.id, name)

    def set_run(self, principal: Principal, reference: str, run: Run) -> None:
        with self._changing(principal, reference) as (store, review):
            store.set_run(review.id, run)

    def fill_all(self, principal: Principal, reference: str) -> None:
        """Have it go on, also with the columns that have only been tried."""
        with self._changing(principal, reference) as (store, review):
            store.end_trials(review.id)
            store.set_run(review.id, Run.FILLING)

    def add_column(self, principal: Principal, reference: str, column: Column, *, on_trial: bool = False) -> None:
        with self._changing(principal, reference) as (store, review):
            store.add_column(review.id, _checked([*store.columns(review.id), column])[-1], on_trial=on_trial)
            store.set_run(review.id, Run.FILLING)

    def change_column(
        self, principal: Principal, reference: str, id: int, column: Column, *, on_trial: bool = False
    ) -> None:
        """With another kind or question, its cells are out of date. Those that are no person's are filled again."""
        with self._changing(principal, reference) as (store, review):
            column = _checked([*_without(store.columns(review.id), id), column])[-1]
            store.change_column(id, column, on_trial=on_trial)
            store.set_run(review.id, Run.FILLING if on_trial else review.run)

    def move_column(self, principal: Principal, reference: str, id: int, position: int) -> None:
        """The first position is 0."""
        with self._changing(principal, reference) as (store, review):
            ids = [each.id for each in _without(store.columns(review.id), id)]
            ids.insert(max(0, position), id)
            store.order_columns(ids)

    def remove_column(self, principal: Principal, reference: str, id: int) -> None:
        with self._changing(principal, reference) as (store, review):
            _without(store.columns(review.id), id)
            store.remove_column(id)
            store.set_run(review.id, review.run)
            store.database.after_commit(store.database.scrub)

    def delete(self, principal: Principal, reference: str) -> None:
        with self._changing(principal, reference) as (store, review):
            store.delete(review.id)
            store.database.after_commit(store.database.scrub)
        self._log.note(principal, "review deleted")

    def forget_deleted(self, principal: Principal) -> None:
        """Erase the rows of deleted documents. No reader shows them in any case."""
        self._rows.forget_deleted(principal, self.store(principal))

    def store(self, principal: Principal) -> ReviewStore:
        return ReviewStore(self._data.personal(principal))

    @contextmanager
    def _changing(self, principal: Principal, reference: str) -> Iterator[tuple[ReviewStore, Review]]:
        with (store := self.store(principal)).database.transaction():
            yield store, self.find(principal, reference)
        self._changes.publish(Topic.REVIEWS)


def _checked(columns: Sequence[Column]) -> list[Column]:
    if len(columns) > MAX_COLUMNS:
        raise InvalidInput(f"A review can have at most {MAX_COLUMNS} columns.")
    checked = list(map(checked_column, columns))
    questions = [each.question for each in checked]
    if twice := next((each for each in questions if questions.count(each) > 1), None):
        raise InvalidInput(f"Two columns ask “{shorten(twice, 80)}”.")
    return checked


def _without(columns: Sequence[SavedColumn], id: int) -> list[SavedColumn]:
    if all(each.id != id for each in columns):
        raise NotFound("That column is no longer in the review.")
    return [each for each in columns if each.id != id]


def _require_free(store: ReviewStore, name: str, own_id: str) -> None:
    if (other := store.find(name)) and other.id != own_id:
        raise InvalidInput(f"There is already a review named {other.name}. Give another name, or resume that one.")

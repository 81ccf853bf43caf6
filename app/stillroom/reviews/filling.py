"""Fill the cells of a review that are due, one at a time, giving way to any question."""

import threading
import time
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from stillroom.builtin.solving import Solving
from stillroom.core.changes import Changes, Topic
from stillroom.core.column import ValueKind
from stillroom.core.errors import AccessDenied, Cancelled, NotFound, StillroomError
from stillroom.core.principal import Principal
from stillroom.core.progress import Progress
from stillroom.core.text import counted, time_in_words
from stillroom.knowledge.ingest.controls import Indexing
from stillroom.knowledge.ingest.scheduler import Ingestion
from stillroom.llm.model import ChatModel
from stillroom.reviews.records import Cell, Place, Review, Row, Run, SavedColumn, is_due
from stillroom.reviews.reviews import Reviews
from stillroom.solvers.library import SEARCH
from stillroom.tools.tool import Caller
from stillroom.tools.vault_guard import VaultGuard
from stillroom.workers.cpu import Foreground

_POLL_SECONDS = 0.3
_FAILURES_IN_A_ROW = 3
_PACE_OF_THE_LAST = 60


@dataclass
class _Attempt:
    """What one call of `fill` learns as it goes."""

    principal: Principal
    model: str | None
    statements: dict[str, str] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)
    failed: dict[Place, StillroomError] = field(default_factory=dict)
    failures_in_a_row: int = 0

    def progress(self, left: int, cells: int) -> Progress:
        recent = self.seconds[-_PACE_OF_THE_LAST:]
        forecast = f", {time_in_words(left * sum(recent) / len(recent))} to go" if len(recent) > 1 else ""
        return Progress(f"{cells - left:,} of {counted(cells, 'cell')}{forecast}", cells - left, cells)


@dataclass(frozen=True)
class Filling:
    reviews: Reviews
    solving: Solving
    indexing: Indexing
    ingestion: Ingestion
    guard: VaultGuard
    foreground: Foreground
    changes: Changes
    lock: Path
    """Held for each cell, so that two processes never fill the same."""

    def fill(
        self, principal: Principal, reference: str, stop: threading.Event, model: str | None = None
    ) -> Iterator[Progress]:
        """Until no cell is due, or it is paused. Each cell is saved at once, so calling this again resumes it."""
        id, attempt = self.reviews.find(principal, reference).id, _Attempt(principal, model)
        while (table := self.reviews.table(principal, id)).review.run is Run.FILLING:
            if not (due := [each for each in table.due() if (each[0].id, each[1].id) not in attempt.failed]):
                break
            ready = [(row, column) for row, column in due if row.is_ready]
            if (yield from self._wait_for_indexing(principal, stop)):
                continue
            if not ready:
                raise StillroomError(self.ingestion.problem or "Some of its documents have not been indexed yet.")
            # A row's questions for a value begin with the same excerpts, which are read once if they come in a run.
            order = {row.id: number for number, row in enumerate(table.rows)}
            ready.sort(key=lambda each: (order[each[0].id], each[1].kind is ValueKind.YES_NO))
            cells = len(due) + table.count_filled()
            for done, (row, column) in enumerate(ready):
                if self.reviews.find(principal, id).edition != table.review.edition:
                    break
                yield attempt.progress(len(due) - done, cells)
                self._try(attempt, table.review, row, column, stop)
                if column is ready[-1][1] and self._is_indexing(principal):
                    break
        self._report_failures(attempt, id)

    def _wait_for_indexing(self, principal: Principal, stop: threading.Event) -> Generator[Progress, None, bool]:
        """Indexing and the model would slow each other down. Return whether there was any."""
        if not self._is_indexing(principal):
            return False
        yield Progress("Waiting until the documents are indexed")
        while self._is_indexing(principal):
            self.ingestion.wake()
            if stop.wait(_POLL_SECONDS):
                raise Cancelled
        return True

    def _is_indexing(self, principal: Principal) -> bool:
        return self.indexing.is_busy(principal, rereads_too=True)

    def _try(self, attempt: _Attempt, review: Review, row: Row, column: SavedColumn, stop: threading.Event) -> None:
        """One cell that fails holds no other up. Several in a row have a common cause, which the user is told."""
        try:
            self.foreground.patiently(partial(self._fill_cell, attempt, review, row, column), stop)
            attempt.failures_in_a_row = 0
        except Cancelled:
            raise
        except StillroomError as error:
            if not self.solving.scope.documents.among(attempt.principal, [row.document_id]):
                return  # It has been updated, deleted or closed to the user, which the next pass finds.
            attempt.failed[row.id, column.id] = error
            attempt.failures_in_a_row += 1
            if attempt.failures_in_a_row == _FAILURES_IN_A_ROW:
                raise

    def _fill_cell(
        self, attempt: _Attempt, review: Review, row: Row, column: SavedColumn, stop: threading.Event
    ) -> None:
        subject = row.subject
        assert subject
        user, place, store = attempt.principal, (row.id, column.id), self.reviews.store(attempt.principal)
        with self._alone(stop):
            if not is_due(store.cell(place), row, column):
                return
            caller = Caller(user, stop=stop, sources=lambda: [subject.document.source_id], typed=column.asked)
            (model := self._model(caller, attempt.model)).load(stop)
            started = time.monotonic()
            value = self.solving.value(caller, model, subject, column, attempt.statements)
            with store.database.transaction():  # A person may have given the value meanwhile.
                if store.has(review.id, place) and is_due(before := store.cell(place), row, column):
                    filled = Cell(version=row.version, wording=column.wording, note=before.note, model=model.id)
                    store.put_cell(review.id, place, filled, value)
        attempt.seconds.append(time.monotonic() - started)
        self.changes.publish(Topic.REVIEWS)

    def _model(self, caller: Caller, reference: str | None) -> ChatModel:
        """It is opened for each cell, since a question in between may have used another."""
        toolbox = self.solving.toolbox
        if refusal := toolbox.refusal(caller.principal, toolbox.tools[SEARCH]):
            raise AccessDenied(refusal)
        if (model := self.solving.models.open(caller.principal, reference)) is None:
            raise NotFound("A review needs a chat model, and none is installed yet.")
        if model.host and self.guard.is_at_stake(caller):
            raise AccessDenied("A remote model does not read your vault for a review. Use a model on this computer.")
        return model

    def _alone(self, stop: threading.Event) -> AbstractContextManager[object]:
        while not stop.is_set():
            with suppress(Timeout):
                return FileLock(self.lock).acquire(_POLL_SECONDS)
        raise Cancelled

    def _report_failures(self, attempt: _Attempt, id: str) -> None:
        due = self.reviews.table(attempt.principal, id).due() if attempt.failed else ()
        if errors := [
            attempt.failed[row.id, column.id] for row, column in due if (row.id, column.id) in attempt.failed
        ]:
            raise StillroomError(f"{counted(len(errors), 'cell')} could not be filled. {errors[0]}")

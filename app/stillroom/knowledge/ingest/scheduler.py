"""The background thread that works through the queues on this computer."""

import itertools
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.faults import describe
from stillroom.encoders.embedder import Embedders
from stillroom.extract.job import Job
from stillroom.knowledge.ingest.index_worker import IndexWorker
from stillroom.knowledge.ingest.pace import Pace
from stillroom.knowledge.local.queue import LocalQueue, Unembedded
from stillroom.knowledge.local.store import LocalStore
from stillroom.knowledge.records import Source
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.team.ingestion import TeamIngestion
from stillroom.storage.database import StorageError
from stillroom.storage.room import require_room
from stillroom.workers.cpu import Foreground
from stillroom.workers.worker import Worker

_POLL_SECONDS = 1.0
_RETRY_SECONDS = 15
_RESERVE_LEFT = 0.5
"""The indexes of what has been accepted may use the rest of the disk's reserve."""


class Ingestion:
    """One process at a time works the queues; the others watch, and take over if it ends.

    Reading comes before embedding, because it is far quicker and makes a document searchable by keyword.
    Only a document that a question has been about is embedded at once.
    Rereading comes last, because it is slow and only refines what can be searched already.
    The team's queue has a thread of its own, so that trouble with the server never holds up this one.
    """

    def __init__(
        self,
        sources: Sources,
        embedders: Embedders,
        new_job: Callable[[], Job],
        foreground: Foreground,
        changes: Changes,
        lock: Path,
    ) -> None:
        def must_wait() -> bool:
            return self.paused or self.gives_way

        self.paused = False
        self.problem: str | None = None
        """Why nothing can be indexed, when the cause is not any one document. `wake` tries again."""
        self._foreground = foreground
        self._stores = sources.stores
        self._worker = IndexWorker("stillroom-ingestion", embedders, new_job, must_wait, changes)
        self.team = TeamIngestion(
            sources.team, IndexWorker("stillroom-team", embedders, new_job, must_wait, changes), changes
        )
        self._changes = changes
        self._lock = FileLock(lock, timeout=0)
        self._waiting: dict[str, tuple[float, str]] = {}
        """The sources whose remote embedder is out of reach: when to try again, and why."""

    @property
    def pace(self) -> Pace:
        return max(self._worker.pace, self.team.worker.pace, key=lambda pace: pace.reading_seconds)

    @property
    def gives_way(self) -> bool:
        """Whether it stands still because the model or a search is at work."""
        return not self._foreground.wait_until_free(0)

    def is_held_up(self, source: Source) -> bool:
        """Whether its documents wait for something that other sources do not need."""
        return bool(self.team.problem_with(source)) if source.in_team else source.id in self._waiting

    def problem_with(self, source: Source) -> str | None:
        """Why this computer cannot index its documents."""
        if source.in_team:
            return self.team.problem_with(source)
        return self.problem or self._waiting.get(source.id, (0, None))[1]

    def wake(self) -> None:
        """Start or resume work. Until this is first called, this process leaves the queues alone."""
        self.problem, self._waiting = None, {}
        self._worker.wake(self._run)
        self.team.wake()

    def interrupt(self) -> None:
        """Put down the document in hand. It is taken up again if it is still wanted."""
        self._worker.stop_reading.set()
        self.team.worker.stop_reading.set()

    def close(self) -> None:
        self._worker.close()
        self.team.worker.close()

    def _run(self) -> None:
        seen: list[int] = []
        deletions = None
        while not self._worker.stop.is_set():
            self._worker.woken.clear()
            try:
                if self.problem is None and not self.paused and self._has_work():
                    with suppress(Timeout), self._lock:
                        self._worker.drain(self._step)
                versions = [store.database.value("PRAGMA data_version") for store in self._stores]
                if versions != seen:  # Perhaps by another process, whose notices do not reach this one.
                    seen = versions
                    self._changes.publish(Topic.LIBRARY)
                before, deletions = deletions, sum(store.deletions() for store in self._stores)
                if before not in (None, deletions):
                    self._changes.publish(Topic.DELETIONS)
            except Cancelled:
                return
            except Exception as error:
                self.problem = f"Indexing is paused. {describe(error)}"
                self._changes.publish(Topic.LIBRARY)
            self._worker.woken.wait(_POLL_SECONDS)

    def _step(self, reader: Worker) -> bool:
        if self._has_work():
            require_room(self._stores[0].database.path.parent, 0, reserve_share=_RESERVE_LEFT)
        waiting = [id for id, (until, _) in self._waiting.items() if until > time.monotonic()]
        if self._embed_next(LocalQueue.urgent_to_embed, waiting):
            return True
        for store in self._stores:
            if taken := store.queue.take_next_to_read():
                if read := self._worker.read(reader, store, *taken):
                    store.queue.save_chunks(taken[0].id, *read)
                self._changes.publish(Topic.LIBRARY)
                return True
        if self._embed_next(LocalQueue.next_to_embed, waiting):
            return True
        if self._reread(reader, waiting):
            self._changes.publish(Topic.LIBRARY)
            return True
        for store in self._stores:
            store.queue.tidy_up()
        return False

    def _embed_next(self, take: Callable[[LocalQueue, int, list[str]], list[Unembedded]], waiting: list[str]) -> bool:
        for store in self._stores:
            if chunks := take(store.queue, self._worker.batch, waiting):
                self._embed_or_wait(store.queue, chunks)
                self._changes.publish(Topic.LIBRARY)
                return True
        return False

    def _has_work(self) -> bool:
        return any(store.queue.has_work() or store.queue.has_rereads() for store in self._stores)

    def _reread(self, reader: Worker, waiting: list[str]) -> bool:
        """The most urgent document, if any is due. It is put down for a new one."""
        for store in sorted(self._stores, key=lambda each: -(each.queue.urgency() or 0)):
            if taken := store.queue.next_to_reread(waiting):
                gives_way = partial(self._is_overtaken, store, taken[0].id, self._urgency())
                if read := self._worker.reread(reader, store, *taken, gives_way):
                    store.queue.save_chunks(taken[0].id, *read, reread=True)
                return True
        return False

    def _urgency(self) -> float:
        return max(store.queue.urgency() or 0 for store in self._stores)

    def _is_overtaken(self, store: LocalStore, id: str, urgency_before: float) -> bool:
        """By a new document, or by one that a question has since been about."""
        is_another_asked_for = self._urgency() > max(urgency_before, store.queue.urgency(id) or 0)
        return is_another_asked_for or any(each.queue.has_unread() for each in self._stores)

    def _embed_or_wait(self, queue: LocalQueue, chunks: list[Unembedded]) -> None:
        """A model server that is away holds up only the sources that use it."""
        ids = {chunk.source_id for chunk in chunks}
        try:
            self._embed(queue, chunks)
            self._waiting = {id: why for id, why in self._waiting.items() if id not in ids}
        except StillroomError as error:
            if isinstance(error, Cancelled | StorageError) or not chunks[0].embedder.is_remote:
                raise
            why = f"Its documents are found by keyword, and wait for the model server. {error}"
            self._waiting = self._waiting | dict.fromkeys(ids, (time.monotonic() + _RETRY_SECONDS, why))

    def _embed(self, queue: LocalQueue, chunks: list[Unembedded]) -> None:
        embedder = self._worker.embedders.ready(chunks[0].embedder, self._worker.stop)
        outcome = self._worker.embed(embedder, [chunk.text for chunk in chunks])
        shares = [list(share) for _, share in itertools.groupby(chunks, lambda chunk: chunk.document_id)]
        if not isinstance(outcome, str):
            queue.save_vectors(chunks, outcome, embedder.profile(self._worker.stop))
        elif len(shares) == 1:
            queue.fail(chunks[0].document_id, outcome)
        else:
            for share in shares:
                self._embed(queue, share)

"""The background thread that works through the queues."""

import itertools
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.text import shorten
from stillroom.encoders.catalogue import ENGLISH
from stillroom.encoders.embedder import Embedders
from stillroom.extract.errors import NeedsPassword
from stillroom.extract.job import Job
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.knowledge.chunking import Chunk
from stillroom.knowledge.pace import Pace
from stillroom.knowledge.queue import Queue, Unembedded
from stillroom.knowledge.reader import Advance, Extracted
from stillroom.knowledge.records import Chunking, Document
from stillroom.knowledge.store import Store
from stillroom.storage.database import StorageError
from stillroom.workers.cpu import Foreground, usable_cores
from stillroom.workers.worker import Worker

_POLL_SECONDS = 1.0
_CHUNKS_PER_CORE = 6


class Ingestion:
    """One process at a time works the queues; the others watch, and take over if it ends.

    Reading comes before embedding, because it is far quicker and makes a document searchable by keyword.
    """

    def __init__(
        self,
        stores: Sequence[Store],
        embedders: Embedders,
        new_job: Callable[[], Job],
        foreground: Foreground,
        changes: Changes,
        lock: Path,
    ) -> None:
        self.paused = False
        self.pace = Pace()
        self.problem: str | None = None
        """Why nothing can be indexed, when the cause is not any one document. `wake` tries again."""
        self._queues = [Queue(store) for store in stores]
        self._embedders = embedders
        self._new_job = new_job
        self._foreground = foreground
        self._changes = changes
        self._lock = FileLock(lock, timeout=0)
        self._stop = threading.Event()
        self._stop_reading = threading.Event()
        self._woken = threading.Event()
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()

    def wake(self) -> None:
        """Start or resume work. Until this is first called, this process leaves the queues alone."""
        self.problem = None
        self._woken.set()
        with self._starting:
            if self._thread is None and not self._stop.is_set():
                self._thread = threading.Thread(target=self._run, name="stillroom-ingestion", daemon=True)
                self._thread.start()

    def interrupt(self) -> None:
        """Put down the document in hand. It is taken up again if it is still wanted."""
        self._stop_reading.set()

    def close(self) -> None:
        with self._starting:
            self._stop.set()
        self.interrupt()
        self._woken.set()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        seen: list[int] = []
        deletions = None
        while not self._stop.is_set():
            self._woken.clear()
            try:
                if self.problem is None and not self.paused and any(queue.has_work() for queue in self._queues):
                    with suppress(Timeout), self._lock:
                        self._drain()
                versions = [queue.store.database.value("PRAGMA data_version") for queue in self._queues]
                if versions != seen:  # Perhaps by another process, whose notices do not reach this one.
                    seen = versions
                    self._changes.publish(Topic.LIBRARY)
                before, deletions = deletions, sum(queue.store.deletions() for queue in self._queues)
                if before not in (None, deletions):
                    self._changes.publish(Topic.DELETIONS)
            except Cancelled:
                return
            except Exception as error:
                self.problem = f"Indexing is paused. {error}"
                self._changes.publish(Topic.LIBRARY)
            self._woken.wait(_POLL_SECONDS)

    def _drain(self) -> None:
        self._embedders.ready(self._embedders.default.choice, self._stop)
        sizing = (self._embedders.tokenizer, ENGLISH.max_tokens)
        reader = Worker("The reader", "stillroom.knowledge.reader:Reader", *sizing)
        batch, self.pace = _CHUNKS_PER_CORE * usable_cores(), Pace()
        with closing(reader):
            while not self._stop.is_set():
                if self._must_wait():
                    self._stop.wait(0.05)
                elif not self._step(reader, batch):
                    return

    def _must_wait(self) -> bool:
        return self.paused or not self._foreground.wait_until_free(0)

    def _step(self, reader: Worker, batch: int) -> bool:
        self._stop_reading.clear()
        if self._stop.is_set():
            raise Cancelled
        for queue in self._queues:
            if taken := queue.take_next_to_read():
                self._changes.publish(Topic.LIBRARY)
                self._read(reader, queue, *taken)
                self._changes.publish(Topic.LIBRARY)
                return True
        for queue in self._queues:
            if chunks := queue.next_to_embed(batch):
                started = time.monotonic()
                self._embed(queue, chunks)
                self.pace.embedding_seconds += time.monotonic() - started
                self.pace.chunks_embedded += len(chunks)
                return True
        return False

    def _read(self, reader: Worker, queue: Queue, document: Document, chunking: Chunking) -> None:
        try:
            extracted, chunks = self._extract(reader, queue, document, chunking)
        except Cancelled:
            return
        except StorageError:
            raise
        except StillroomError as error:
            queue.fail(document.id, shorten(str(error), 600), locked=isinstance(error, NeedsPassword))
        else:
            queue.save_chunks(document.id, extracted, chunks)
            self.pace.bytes_read += document.size
            self.pace.chunks_made += len(chunks)
        finally:
            self.pace.bytes_under_way = 0

    def _extract(
        self, reader: Worker, queue: Queue, document: Document, chunking: Chunking
    ) -> tuple[Extracted, list[Chunk]]:
        store, job, clock = queue.store, self._new_job(), time.monotonic()
        job.password, job.scans = store.password(document.id), store.scans(document.id)
        extracted: Extracted | None = None
        chunks: list[Chunk] = []

        def hold() -> bool:
            nonlocal clock
            waiting, before, clock = self._must_wait(), clock, time.monotonic()
            self.pace.reading_seconds += 0 if waiting else clock - before
            return waiting

        request = (document.name, store.original(document.id), job, chunking)
        items = reader.stream("read", *request, stop=self._stop_reading, patience=PATIENCE_SECONDS, hold=hold)
        with closing(items):
            for item in items:
                if not queue.is_being_read(document.id):
                    raise Cancelled
                if isinstance(item, Advance):
                    store.save_scans(document.id, item.scans)
                    self.pace.bytes_under_way = item.share * document.size
                    self._changes.publish(Topic.LIBRARY)
                elif isinstance(item, Extracted):
                    extracted = item
                    queue.mark_chunking(document.id)
                    self._changes.publish(Topic.LIBRARY)
                else:
                    chunks += item
        assert extracted
        return extracted, chunks

    def _embed(self, queue: Queue, chunks: list[Unembedded]) -> None:
        embedder = self._embedders.ready(chunks[0].embedder, self._stop)
        try:
            vectors = embedder.embed([chunk.text for chunk in chunks], self._stop)
        except Cancelled:
            raise
        except StillroomError as error:
            embedder.embed(["test"], self._stop)  # If even this fails, no document is to blame.
            shares = [list(share) for _, share in itertools.groupby(chunks, lambda chunk: chunk.document_id)]
            if len(shares) == 1:
                queue.fail(chunks[0].document_id, shorten(str(error), 300))
            else:
                for share in shares:
                    self._embed(queue, share)
        else:
            queue.save_vectors(chunks, vectors, embedder.profile(self._stop))
        self._changes.publish(Topic.LIBRARY)

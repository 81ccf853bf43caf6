"""The background thread that works through the queues."""

import itertools
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.text import shorten
from stillroom.encoders.embedder import MAX_TOKENS, Embedder
from stillroom.knowledge.chunking import Chunk
from stillroom.knowledge.queue import Queue, Unembedded
from stillroom.knowledge.reader import Extracted
from stillroom.knowledge.records import Document, Status
from stillroom.knowledge.store import Store
from stillroom.storage.database import StorageError
from stillroom.workers.cpu import Foreground, usable_cores
from stillroom.workers.worker import Worker

PATIENCE_SECONDS = 120.0
"""How long a parser may stay on one page, or on one file that has no pages."""

_POLL_SECONDS = 1.0
_CHUNKS_PER_CORE = 6


class Ingestion:
    """One process at a time works the queues; the others watch, and take over if it ends.

    Reading comes before embedding, because it is far quicker and makes a document searchable by keyword.
    """

    def __init__(
        self, stores: Sequence[Store], embedder: Embedder, foreground: Foreground, changes: Changes, lock: Path
    ) -> None:
        self.problem: str | None = None
        """Why nothing can be indexed, when the cause is not any one document. `wake` tries again."""
        self._queues = [Queue(store) for store in stores]
        self._embedder = embedder
        self._foreground = foreground
        self._changes = changes
        self._lock = FileLock(lock, timeout=0)
        self._stop = threading.Event()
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

    def close(self) -> None:
        with self._starting:
            self._stop.set()
        self._woken.set()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        seen: list[int] = []
        while not self._stop.is_set():
            self._woken.clear()
            try:
                if self.problem is None and any(queue.has_work() for queue in self._queues):
                    with suppress(Timeout), self._lock:
                        self._drain()
                versions = [queue.store.database.value("PRAGMA data_version") for queue in self._queues]
                if versions != seen:  # Perhaps by another process, whose notices do not reach this one.
                    seen = versions
                    self._changes.publish(Topic.LIBRARY)
            except Cancelled:
                return
            except Exception as error:
                self.problem = f"Indexing is paused. {error}"
                self._changes.publish(Topic.LIBRARY)
            self._woken.wait(_POLL_SECONDS)

    def _drain(self) -> None:
        for _ in self._embedder.install(self._stop):
            pass
        reader = Worker("The reader", "stillroom.knowledge.reader:Reader", self._embedder.tokenizer, MAX_TOKENS)
        batch = _CHUNKS_PER_CORE * usable_cores()
        with closing(reader):
            while not self._stop.is_set():
                if self._foreground.wait_until_free(0.1) and not self._step(reader, batch):
                    return

    def _step(self, reader: Worker, batch: int) -> bool:
        for queue in self._queues:
            if document := queue.next_to_read():
                self._read(reader, queue, document)
                return True
        for queue in self._queues:
            if chunks := queue.next_to_embed(batch):
                self._embed(queue, chunks)
                return True
        return False

    def _read(self, reader: Worker, queue: Queue, document: Document) -> None:
        self._mark(queue, document, Status.EXTRACTING)
        extracted: Extracted | None = None
        chunks: list[Chunk] = []
        data = queue.store.original(document.id)
        try:
            with closing(
                reader.stream("read", document.name, data, stop=self._stop, patience=PATIENCE_SECONDS)
            ) as items:
                for item in items:
                    if isinstance(item, Extracted):
                        extracted = item
                        self._mark(queue, document, Status.CHUNKING)
                    elif item:
                        chunks += item
        except (Cancelled, StorageError):
            raise
        except StillroomError as error:
            queue.fail(document.id, shorten(str(error), 300))
        else:
            assert extracted
            queue.save_chunks(document.id, extracted, chunks)
        self._changes.publish(Topic.LIBRARY)

    def _embed(self, queue: Queue, chunks: list[Unembedded]) -> None:
        try:
            vectors = self._embedder.embed([chunk.text for chunk in chunks], self._stop)
        except Cancelled:
            raise
        except StillroomError as error:
            self._embedder.embed(["test"], self._stop)  # If even this fails, no document is to blame.
            shares = [list(share) for _, share in itertools.groupby(chunks, lambda chunk: chunk.document_id)]
            if len(shares) == 1:
                queue.fail(chunks[0].document_id, shorten(str(error), 300))
            else:
                for share in shares:
                    self._embed(queue, share)
        else:
            queue.save_vectors(chunks, vectors)
        self._changes.publish(Topic.LIBRARY)

    def _mark(self, queue: Queue, document: Document, status: Status) -> None:
        queue.mark(document.id, status)
        self._changes.publish(Topic.LIBRARY)

"""What a background thread needs in order to read and embed documents, for whichever store."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Away, Cancelled, StillroomError
from stillroom.core.text import shorten
from stillroom.encoders.base import Embedder
from stillroom.encoders.catalogue import ENGLISH
from stillroom.encoders.embedder import Embedders
from stillroom.extract.errors import NeedsPassword
from stillroom.extract.job import Job
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.knowledge.ingest.pace import Pace
from stillroom.knowledge.ingest.reader_process import Advance, Extracted, Pieces
from stillroom.knowledge.records import Chunking, Document
from stillroom.knowledge.store import Store
from stillroom.storage.database import StorageError
from stillroom.workers.cpu import usable_cores
from stillroom.workers.worker import Worker

_CHUNKS_PER_CORE = 6


class IndexWorker:
    def __init__(
        self,
        name: str,
        embedders: Embedders,
        new_job: Callable[[], Job],
        must_wait: Callable[[], bool],
        changes: Changes,
    ) -> None:
        """`name` is the thread's."""
        self.embedders = embedders
        self.must_wait = must_wait
        self.pace = Pace()
        self.batch = _CHUNKS_PER_CORE * usable_cores()
        self.stop = threading.Event()
        self.stop_reading = threading.Event()
        """It makes the document in hand be put down."""
        self.woken = threading.Event()
        self._name = name
        self._new_job = new_job
        self._changes = changes
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()

    def wake(self, work: Callable[[], None]) -> None:
        """The first time, this starts the thread."""
        self.woken.set()
        with self._starting:
            if self._thread is None and not self.stop.is_set():
                self._thread = threading.Thread(target=work, name=self._name, daemon=True)
                self._thread.start()

    def close(self) -> None:
        with self._starting:
            self.stop.set()
        self.stop_reading.set()
        self.woken.set()
        if self._thread:
            self._thread.join()

    def drain(self, step: Callable[[Worker], bool]) -> None:
        """Take steps until one finds nothing to do. Each is handed the reader."""
        self.embedders.ready(self.embedders.default.choice, self.stop)
        reader = Worker(
            "The reader",
            "stillroom.knowledge.ingest.reader_process:Reader",
            self.embedders.tokenizer,
            ENGLISH.max_tokens,
        )
        self.pace = Pace()
        with closing(reader):
            while True:
                self.stop_reading.clear()
                self.wait_for_turn()
                if not step(reader):
                    return

    def wait_for_turn(self) -> None:
        while self.must_wait() and not self.stop.wait(0.05):
            pass
        if self.stop.is_set():
            raise Cancelled

    def read(
        self, reader: Worker, store: Store, document: Document, chunking: Chunking
    ) -> tuple[Extracted, Pieces] | None:
        """None if it has failed, or was put down."""
        self._changes.publish(Topic.LIBRARY)
        try:
            is_wanted = partial(store.queue.is_being_read, document.id)
            extracted, pieces = self._extract(reader, store, document, chunking, is_wanted, thorough=False)
        except Cancelled:
            return None
        except (StorageError, Away):
            raise
        except StillroomError as error:
            store.queue.fail(document.id, shorten(str(error), 600), locked=isinstance(error, NeedsPassword))
            return None
        finally:
            self.pace.bytes_under_way = 0
        self.pace.bytes_read += document.size
        self.pace.chunks_made += len(pieces.chunks)
        return extracted, pieces

    def reread(
        self, reader: Worker, store: Store, document: Document, chunking: Chunking, gives_way: Callable[[], bool]
    ) -> tuple[Extracted, Pieces] | None:
        """With the slow steps. None if it was put down for something more urgent, or has to stay as it is."""

        def is_wanted() -> bool:
            return store.queue.urgency(document.id) is not None and not gives_way()

        pace, self.pace = self.pace, Pace()  # It would spoil the estimate for new documents.
        try:
            extracted, pieces = self._extract(reader, store, document, chunking, is_wanted, thorough=True)
            if not extracted.lacks_a_program or extracted.warning == document.warning:
                return extracted, pieces
        except Cancelled:
            return None
        except (StorageError, Away):
            raise
        except StillroomError:
            pass
        finally:
            self.pace = pace
        store.queue.give_up_rereading(document.id)
        return None

    def embed(self, embedder: Embedder, texts: Sequence[str]) -> list[bytes] | str:
        """The vectors, or what is wrong with these texts. It raises if the embedder itself is at fault."""
        started = time.monotonic()
        try:
            vectors = embedder.embed(texts, self.stop)
        except Cancelled:
            raise
        except StillroomError as error:
            embedder.embed(["test"], self.stop)
            return shorten(str(error), 300)
        self.pace.embedding_seconds += time.monotonic() - started
        self.pace.chunks_embedded += len(texts)
        return vectors

    def _extract(
        self,
        reader: Worker,
        store: Store,
        document: Document,
        chunking: Chunking,
        is_wanted: Callable[[], bool],
        *,
        thorough: bool,
    ) -> tuple[Extracted, Pieces]:
        job, clock = self._new_job(), time.monotonic()
        job.password, job.scans = store.password(document.id), store.scans(document.id)
        job.regions, job.thorough = store.regions(document.id), thorough
        extracted: Extracted | None = None
        pieces = Pieces()

        def hold() -> bool:
            nonlocal clock
            waiting, before, clock = self.must_wait(), clock, time.monotonic()
            self.pace.reading_seconds += 0 if waiting else clock - before
            return waiting

        request = (document.name, store.original(document.id), job, chunking)
        items = reader.stream("read", *request, stop=self.stop_reading, patience=PATIENCE_SECONDS, hold=hold)
        with closing(items):
            for item in items:
                if not is_wanted():
                    raise Cancelled
                if isinstance(item, Advance):
                    store.save_scans(document.id, item.scans)
                    store.save_regions(document.id, item.regions)
                    self.pace.bytes_under_way = item.share * document.size
                    self._changes.publish(Topic.LIBRARY)
                elif isinstance(item, Extracted):
                    extracted = item
                    store.queue.mark_chunking(document.id)
                    self._changes.publish(Topic.LIBRARY)
                else:
                    pieces.add(item)
        assert extracted
        return extracted, pieces

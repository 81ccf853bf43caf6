"""This computer's share in the work of a team's queue."""

from functools import partial

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Away, Cancelled, InvalidInput, StillroomError
from stillroom.core.faults import describe
from stillroom.core.text import shorten
from stillroom.knowledge.ingest.chunking import embedding_text
from stillroom.knowledge.ingest.index_worker import IndexWorker
from stillroom.knowledge.records import Document, Source, Status
from stillroom.knowledge.team.membership import Standing, Team
from stillroom.knowledge.team.notices import ANOTHER_MODEL, lacking
from stillroom.knowledge.team.store import TeamStore
from stillroom.network.team.link import Refused
from stillroom.workers.worker import Worker

POLL_SECONDS = 3.0
_ABOUT_THE_DATA = ("22", "23", "54")
"""The classes of SQLSTATE for which another try would end the same way."""


class TeamIngestion:
    """It takes documents of the sources that the user may write to, whoever added them."""

    def __init__(self, team: Team, worker: IndexWorker, changes: Changes) -> None:
        self.worker = worker
        self._team = team
        self._changes = changes
        self._unfit: dict[str, str] = {}
        """Why this computer leaves a source's documents to others."""
        self._problem: str | None = None
        changes.subscribe(lambda topic: worker.woken.set() if topic in (Topic.PRIVACY, Topic.TEAM) else None)

    def problem_with(self, source: Source) -> str | None:
        if why := self._unfit.get(source.id):
            return f"This computer leaves the documents of {source.name} to your colleagues' computers. {why}"
        return self._problem

    def wake(self) -> None:
        self._problem, self._unfit = None, {}
        self.worker.wake(self._run)

    def _run(self) -> None:
        seen: tuple[object, ...] = (Standing(), None, None)
        while not self.worker.stop.is_set():
            self.worker.woken.clear()
            try:
                seen = self._tell_of_changes(seen)
                if self._team.joined and not self.worker.must_wait() and self._sources(self._team.store):
                    self.worker.drain(self._step)
                self._problem = None
            except Away:
                pass
            except Cancelled:
                return
            except Exception as error:
                self._problem = f"The team's documents are not being indexed on this computer. {describe(error)}"
            self.worker.woken.wait(POLL_SECONDS)

    def _tell_of_changes(self, seen: tuple[object, ...]) -> tuple[object, ...]:
        """Those that colleagues make, and the server's coming and going."""
        standing = self._team.standing(self._team.user)
        now = (standing, *(self._team.store.pulse() if standing.me else seen[1:]))
        if now != seen:
            self._changes.publish(
                Topic.LIBRARY, *[Topic.TEAM] * (now[0] != seen[0]), *[Topic.DELETIONS] * (now[2] != seen[2])
            )
        return now

    def _sources(self, store: TeamStore) -> dict[str, Source]:
        """Those that have work which this computer can do."""
        writable = [source for source in store.sources() if source.level.allows(Level.WRITE)]
        busy = store.queue.sources_with_work() if writable else set()
        found = {source: self._why_unfit(store, source) for source in writable if source.id in busy}
        before, self._unfit = self._unfit, {source.id: why for source, why in found.items() if why}
        if self._unfit != before:
            self._changes.publish(Topic.LIBRARY)
        return {source.id: source for source, why in found.items() if not why}

    def _why_unfit(self, store: TeamStore, source: Source) -> str | None:
        if not self.worker.embedders.is_at_hand(source.embedder):
            return lacking(source.embedder)
        try:
            profile = self.worker.embedders.ready(source.embedder, self.worker.stop).profile(self.worker.stop)
        except Cancelled:
            raise
        except StillroomError as error:
            return str(error)
        others = {
            s.id for s in store.index.vectors.spaces() if s.embedder == source.embedder and not profile.made(s.probe)
        }
        return ANOTHER_MODEL if others and others & store.queue.spaces_in_use(source.id) else None

    def _step(self, reader: Worker) -> bool:
        store = self._team.store
        with store.queue.claim(list(sources := self._sources(store)), self.worker.stop) as document:
            if document is None:
                return False
            store.outdate()  # Its source's settings may have changed just before it was queued.
            source = next((each for each in store.sources() if each.id == document.source_id), None)
            try:
                if source and source.embedder == sources[source.id].embedder:
                    self._index(reader, store, source, document)
            except (Refused, InvalidInput) as error:
                if isinstance(error, Refused) and not error.state.startswith(_ABOUT_THE_DATA):
                    raise
                store.queue.fail(document.id, shorten(str(error), 300))
        self._changes.publish(Topic.LIBRARY)
        return True

    def _index(self, reader: Worker, store: TeamStore, source: Source, document: Document) -> None:
        worker, queue, id = self.worker, store.queue, document.id
        if reread := document.status is Status.READY and not document.rebuilding:
            gives_way = partial(self._is_overtaken, store, id, queue.urgency() or 0, queue.has_unread())
            read = worker.reread(reader, store, document, source.chunking, gives_way)
        else:
            read = worker.read(reader, store, document, source.chunking)
        if read is None:
            return
        (extracted, pieces), embedder = read, worker.embedders.ready(source.embedder, worker.stop)
        space = store.index.vectors.space_for(source.embedder, embedder.profile(worker.stop))
        old_space, known = store.index.known_vectors(id, pieces.chunks) if reread else (None, [])
        vectors = {at: vector for at, vector in enumerate(known) if vector and old_space == space}
        lacking = [at for at in range(len(pieces.chunks)) if at not in vectors]
        for start in range(0, len(lacking), worker.batch):
            worker.wait_for_turn()
            if not queue.is_wanted(id, reread=reread):
                return
            batch = lacking[start : start + worker.batch]
            texts = [embedding_text(pieces.chunks[at].heading, pieces.chunks[at].text) for at in batch]
            if isinstance(outcome := worker.embed(embedder, texts), str):
                raise InvalidInput(outcome)
            vectors |= zip(batch, outcome, strict=True)
        queue.finish(id, extracted, pieces, space, [vectors[at] for at in sorted(vectors)], reread=reread)

    def _is_overtaken(self, store: TeamStore, id: str, urgency_before: float, had_unread: bool) -> bool:
        """What waited before is another computer's to do, or it would have been taken first."""
        is_another_asked_for = (store.queue.urgency() or 0) > max(urgency_before, store.queue.urgency(id) or 0)
        return is_another_asked_for or (not had_unread and store.queue.has_unread())

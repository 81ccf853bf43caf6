"""This computer's share in the work of a team's queue."""

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Away, Cancelled, InvalidInput, StillroomError
from stillroom.core.faults import describe
from stillroom.core.text import shorten
from stillroom.knowledge.chunking import embedding_text
from stillroom.knowledge.index.index import as_row
from stillroom.knowledge.records import Document, Source
from stillroom.knowledge.shift import Shift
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

    def __init__(self, team: Team, shift: Shift, changes: Changes) -> None:
        self.shift = shift
        self._team = team
        self._changes = changes
        self._unfit: dict[str, str] = {}
        """Why this computer leaves a source's documents to others."""
        self._problem: str | None = None
        changes.subscribe(lambda topic: shift.woken.set() if topic in (Topic.PRIVACY, Topic.TEAM) else None)

    def problem_with(self, source: Source) -> str | None:
        if why := self._unfit.get(source.id):
            return f"This computer leaves the documents of {source.name} to your colleagues' computers. {why}"
        return self._problem

    def wake(self) -> None:
        self._problem, self._unfit = None, {}
        self.shift.wake(self._run)

    def _run(self) -> None:
        seen: tuple[object, ...] = (Standing(), None, None)
        while not self.shift.stop.is_set():
            self.shift.woken.clear()
            try:
                seen = self._tell_of_changes(seen)
                if self._team.joined and not self.shift.must_wait() and self._sources(self._team.store):
                    self.shift.drain(self._step)
                self._problem = None
            except Away:
                pass
            except Cancelled:
                return
            except Exception as error:
                self._problem = f"The team's documents are not being indexed on this computer. {describe(error)}"
            self.shift.woken.wait(POLL_SECONDS)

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
        if not self.shift.embedders.is_at_hand(source.embedder):
            return lacking(source.embedder)
        try:
            profile = self.shift.embedders.ready(source.embedder, self.shift.stop).profile(self.shift.stop)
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
        with store.queue.claim(list(sources := self._sources(store)), self.shift.stop) as document:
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
        if (read := self.shift.read(reader, store, document, source.chunking)) is None:
            return
        (extracted, chunks), vectors = read, list[bytes]()
        embedder = self.shift.embedders.ready(source.embedder, self.shift.stop)
        for start in range(0, len(chunks), self.shift.batch):
            self.shift.wait_for_turn()
            if not store.queue.is_being_read(document.id):
                return
            texts = [embedding_text(chunk.heading, chunk.text) for chunk in chunks[start : start + self.shift.batch]]
            if isinstance(outcome := self.shift.embed(embedder, texts), str):
                raise InvalidInput(outcome)
            vectors += outcome
        space = store.index.vectors.space_for(source.embedder, embedder.profile(self.shift.stop))
        store.queue.finish(document.id, extracted, list(map(as_row, chunks)), space, vectors)

"""Copy a source from this computer to the team, with its chunks and vectors, so that nothing is embedded again."""

import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import counted, fold
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.ingest.scheduler import Ingestion
from stillroom.knowledge.local.store import LocalStore
from stillroom.knowledge.records import Source
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.team.copies import Copies
from stillroom.knowledge.team.notices import ANOTHER_MODEL
from stillroom.knowledge.team.store import TeamStore


@dataclass(frozen=True)
class Publication:
    """How far it has come."""

    target: Source
    total: int
    copied: int = 0
    unchanged: int = 0
    queued: int = 0
    """Those that were not ready here. The team's computers read them."""
    removed: int = 0
    """Copies of documents that the source no longer has."""

    @property
    def done(self) -> int:
        return self.copied + self.unchanged + self.queued

    @property
    def description(self) -> str:
        further = {"there already": self.unchanged, "still to be read there": self.queued, "removed": self.removed}
        counts = [
            f"{counted(self.copied, 'document')} copied",
            *(f"{n:,} {state}" for state, n in further.items() if n),
        ]
        return f"Published {self.target.name} to the team: {', '.join(counts)}."


class Publishing:
    def __init__(self, sources: Sources, ingestion: Ingestion, changes: Changes) -> None:
        self._sources = sources
        self._ingestion = ingestion
        self._changes = changes

    def publish(self, principal: Principal, source: str, stop: threading.Event | None = None) -> Iterator[Publication]:
        """To the user's team source of the same name, which is made if need be. The one here stays.

        Each document is one transaction. Run again, it resumes, and brings what has been added or changed.
        """
        found, team = self._sources.find(principal, source, Level.MANAGE), self._sources.team.store_for(principal)
        if found.personal or found.in_team:
            raise InvalidInput(
                "Your vault never leaves this computer." if found.personal else "That is the team's already."
            )
        here, target = self._sources.local_store_of(found), self._target(principal, team, found)
        documents = [document for document in here.documents(found.id) if document.replaces is None]
        self._sources.journal.note(
            principal, "source published", found, documents=len(documents), host=team.database.host
        )
        outcomes, copies = Counter[str](), Copies(here, found, team, target, self._spaces(here, team, found, target))
        yield Publication(target, len(documents))
        try:
            for document in documents:
                if stop and stop.is_set():
                    raise Cancelled
                outcomes[copies.bring(document.id)] += 1
                yield Publication(target, len(documents), **outcomes)
            if removed := copies.remove_the_rest():
                self._changes.publish(Topic.DELETIONS)
                yield Publication(target, len(documents), **outcomes, removed=removed)
        finally:
            self._changes.publish(Topic.LIBRARY)
            if outcomes["queued"]:
                self._ingestion.wake()

    def _target(self, principal: Principal, team: TeamStore, source: Source) -> Source:
        team.outdate()
        own = [each for each in team.sources() if each.is_of(principal)]
        namesake = next((each for each in own if fold(each.name) == fold(source.name)), None)
        earlier = team.published_from(source.id)
        target = next((each for each in own if each.id == earlier), namesake)
        if target is None:
            target = team.insert_source(source.name, source.description, like=source)
        elif target.name != source.name and namesake in (None, target):
            team.update_source(target.id, source.name, target.description)
            target = replace(target, name=source.name)
        team.outdate()
        if target.embedder != source.embedder:
            raise InvalidInput(f"Your team source {target.name} has another search model. Give both the same.")
        team.note_published_from(target.id, source.id)
        return target

    def _spaces(self, here: LocalStore, team: TeamStore, source: Source, target: Source) -> dict[int, int]:
        """For each space here that the source has vectors in, the team's."""
        with here.database.transaction(write=False):
            used = here.index.selections.get([source.id], Filters()).spaces
        profiles = {id: here.index.vectors.profile_of(id) for id in used}
        choices = {space.id: space.embedder for space in here.index.vectors.spaces()}
        spaces = {id: team.index.vectors.space_for(choices[id], profile) for id, profile in profiles.items()}
        if spaces and team.queue.spaces_in_use(target.id) - set(spaces.values()):
            raise InvalidInput(f"{source.name} cannot be added to the team's source of that name. {ANOTHER_MODEL}")
        return spaces

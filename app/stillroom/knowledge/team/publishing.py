"""Copy a source from this computer to the team, with its chunks and vectors, so that nothing is embedded again."""

import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import counted, fold
from stillroom.extract.blocks import About
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.ingestion import Ingestion
from stillroom.knowledge.local.store import LocalStore
from stillroom.knowledge.reader import Extracted
from stillroom.knowledge.records import Document, Source, Status
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.team.notices import ANOTHER_MODEL
from stillroom.knowledge.team.store import TeamStore
from stillroom.knowledge.versions import supersede, versions_from


@dataclass(frozen=True)
class Publication:
    """How far it has come."""

    target: Source
    total: int
    copied: int = 0
    unchanged: int = 0
    queued: int = 0
    """Those that were not ready here. The team's computers read them."""

    @property
    def done(self) -> int:
        return self.copied + self.unchanged + self.queued

    @property
    def description(self) -> str:
        further = {"there already": self.unchanged, "still to be read there": self.queued}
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
        outcomes, spaces = Counter[str](), self._spaces(here, team, found, target)
        yield Publication(target, len(documents))
        try:
            for document in documents:
                if stop and stop.is_set():
                    raise Cancelled
                outcomes[_copy(here, team, document.id, target, spaces)] += 1
                yield Publication(target, len(documents), **outcomes)
        finally:
            self._changes.publish(Topic.LIBRARY)
            if outcomes["queued"]:
                self._ingestion.wake()

    def _target(self, principal: Principal, team: TeamStore, source: Source) -> Source:
        team.outdate()
        own = (each for each in team.sources() if each.is_of(principal) and fold(each.name) == fold(source.name))
        target = next(own, None) or team.insert_source(source.name, source.description, like=source)
        team.outdate()
        if target.embedder != source.embedder:
            raise InvalidInput(f"Your team source {target.name} has another search model. Rename one of the two.")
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


def _copy(here: LocalStore, team: TeamStore, id: str, target: Source, spaces: dict[int, int]) -> str:
    """Return the field of `Publication` that it counts for."""
    with team.database.transaction(), here.database.transaction(write=False):
        if (document := here.document(id)) is None:
            return "unchanged"
        versions = versions_from(team, target, document.path) if document.path else _namesakes(team, target, document)
        if any(each.sha256 == document.sha256 and each.status is not Status.FAILED for each in versions):
            return "unchanged"
        copy, _ = supersede(
            team, target, versions, document.name, document.path, here.original(id), lambda *_, **__: None
        )
        team.set_password(copy, password := here.password(id))
        team.save_scans(copy, here.scans(id))
        published = here.index.published(id)
        if document.status is not Status.READY or published is None or published.space_id not in spaces:
            return "queued"
        about = About(document.kind, document.title, document.author, document.date, document.pages)
        extracted = Extracted(here.text(id) or "", about, document.warning, document.locked, bool(password))
        vectors = list(here.index.vectors.read(published.space_id, published.chunk_ids).values())
        team.queue.save(copy, extracted, here.index.rows(id), spaces[published.space_id], vectors)
        return "copied"


def _namesakes(team: TeamStore, target: Source, note: Document) -> list[Document]:
    """A note has no path to tell its versions by, so only its very copy counts."""
    return [each for each in team.named(target.id, note.name) if (each.path, each.sha256) == (None, note.sha256)]

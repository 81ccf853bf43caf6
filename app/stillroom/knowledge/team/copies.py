"""Bring the team's copies of a source's documents into line with that source."""

from dataclasses import replace

from stillroom.extract.extraction import About
from stillroom.knowledge.ingest.reader_process import Extracted, Pieces
from stillroom.knowledge.ingest.versions import versions_from
from stillroom.knowledge.local.store import LocalStore
from stillroom.knowledge.records import Document, Source, Status
from stillroom.knowledge.team.store import TeamStore


class Copies:
    """Each copy names the document that it was made from. What colleagues have added names none, and is left alone."""

    def __init__(
        self, here: LocalStore, source: Source, team: TeamStore, target: Source, spaces: dict[int, int]
    ) -> None:
        """`spaces` has the team's space for each space here that the source has vectors in."""
        self._here, self._source = here, source
        self._team, self._target = team, target
        self._spaces = spaces
        origins = team.origins(target.id, source.id)
        newer = here.trash.latest(list(origins.values()))
        self._by_origin: dict[str, list[str]] = {}
        """The copies' ids, by the newest version of what they were made from."""
        self._claimed: set[str] = set()
        for copy, origin in origins.items():
            self._by_origin.setdefault(newer[origin][1] if origin in newer else origin, []).append(copy)

    def bring(self, id: str) -> str:
        """Return the field of `Publication` that the document counts for."""
        team, here = self._team, self._here
        with team.database.transaction(), here.database.transaction(write=False):
            if (document := here.document(id)) is None:
                return "unchanged"
            copies = team.with_ids(self._by_origin.get(id, [])) or self._unmarked_copies(document)
            self._claimed.update(copy.id for copy in copies)
            same = (document.sha256, document.name, document.path)
            fitting = (c for c in copies if (c.sha256, c.name, c.path) == same and c.status is not Status.FAILED)
            if copy := next(fitting, None):
                team.set_origin(copy.id, self._source.id, id)
                for other in (each for each in copies if each.id not in (copy.id, copy.replaces)):
                    team.trash.put(other, copy)
                if document.is_corrected and document.record and not copy.is_corrected:
                    team.correct(copy, document.record)
                return "unchanged"
            return self._copy(document, copies)

    def remove_the_rest(self) -> int:
        """Those of a deleted document are erased. The others go to the trash. Return how many there were."""
        lacking = self._by_origin.keys() - self._here.sources_of(list(self._by_origin)).keys()
        is_deleted, count = self._here.gone_among(list(lacking)), 0
        for origin in lacking:
            with self._team.database.transaction():
                copies = self._team.with_ids([id for id in self._by_origin[origin] if id not in self._claimed])
                if is_deleted[origin]:
                    self._team.delete_documents(copies)
                else:
                    for copy in copies:
                        self._team.trash.put(copy)
            count += bool(copies)
        return count

    def _unmarked_copies(self, document: Document) -> list[Document]:
        """Format 1 marked none. They are known by their path, or by their content if that path has gone."""
        found = versions_from(self._team, self._target, document.path) if document.path else []
        if not found:
            twins = self._team.own_unmarked(self._target.id, document.sha256)
            found = [twin for twin in twins if not (twin.path and self._here.at_path(self._source.id, twin.path))][:1]
        return found

    def _copy(self, document: Document, earlier: list[Document]) -> str:
        team, here, id = self._team, self._here, document.id
        serving = next((each for each in earlier if each.status is Status.READY), None)
        copy_id = team.insert_document(
            self._target.id,
            document.name,
            document.path,
            here.original(id),
            document.sha256,
            serving.id if serving else None,
        )
        team.set_origin(copy_id, self._source.id, id)
        team.set_password(copy_id, password := here.password(id))
        team.save_scans(copy_id, here.scans(id))
        team.save_regions(copy_id, here.regions(id))
        if document.is_corrected and document.record:
            team.correct(replace(document, id=copy_id), document.record)
        for other in (each for each in earlier if each is not serving):
            team.trash.put(other, team.document(copy_id))
        published = here.index.published(id)
        if document.status is not Status.READY or published is None or published.space_id not in self._spaces:
            return "queued"
        about = About(document.kind, document.title, document.author, document.date, document.pages, document.record)
        is_due = document.due_for_reread or document.rebuilding
        extracted = Extracted(here.text(id) or "", about, document.warning, document.locked, bool(password), is_due)
        pieces = Pieces(here.index.rows(id), here.structure.records(id), here.structure.members([id]).get(id, []))
        vectors = list(here.index.vectors.read(published.space_id, published.chunk_ids).values())
        team.queue.save(copy_id, extracted, pieces, self._spaces[published.space_id], vectors, document.reader)
        return "copied"

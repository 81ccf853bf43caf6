"""A team's sources and documents, as one of its people may see them."""

import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from stillroom.access.rules import Level
from stillroom.core.bib_record import BibRecord
from stillroom.core.errors import Away, StillroomError
from stillroom.core.principal import Principal
from stillroom.knowledge.records import TEAM_MARK, Chunking, Document, Method, Source, new_id
from stillroom.knowledge.store import SOURCE_COLUMNS, Store
from stillroom.knowledge.team.index import TeamIndex
from stillroom.knowledge.team.queue import TeamQueue
from stillroom.knowledge.team.schema import greet
from stillroom.knowledge.team.vectors import choice_from
from stillroom.knowledge.trash.table import TrashTable
from stillroom.network.team.link import Link

FRESH_SECONDS = 1.0
"""So long the list of sources is taken on trust. The server checks each statement whatever the list says."""
_SURVEY_SECONDS = 4.0
"""Local work asks for the list too, and so waits this long, once, for a server that hangs."""
_NOTED_SECONDS = 60
_ADDING = 3
"""The class of an advisory lock."""


@dataclass(frozen=True)
class Survey:
    me: Principal
    sources: list[Source]
    withheld: set[str]
    """The ids of the organisation's other sources."""


class TeamStore(Store):
    in_team = True

    def __init__(self, link: Link) -> None:
        self.database: Link = link
        self.index: TeamIndex = TeamIndex(link)
        self.queue: TeamQueue = TeamQueue(self)
        self.trash = TrashTable(self)
        self._survey: tuple[float, Survey] | None = None
        self._noted: dict[str, float] = {}

    def survey(self) -> Survey:
        """It raises `Away` if the store cannot be used."""
        self.database.pool.require_usable()
        if (known := self._survey) is None or time.monotonic() - known[0] > FRESH_SECONDS:
            try:
                self._survey = known = time.monotonic(), self._look()
            except Away:
                raise
            except StillroomError as error:
                raise Away(str(error)) from error
        return known[1]

    def outdate(self) -> None:
        self._survey = None

    def sources(self) -> list[Source]:
        return self.survey().sources

    def new_id(self) -> str:
        return TEAM_MARK + new_id()

    def viewing(self, stop: threading.Event) -> AbstractContextManager[None]:
        return self.database.transaction(write=False, stop=stop)

    def note_use(self, action: str, source_ids: Sequence[str], document: str = "") -> None:
        """Turning a document's pages counts as one reading."""
        now = time.monotonic()
        if not document or now - self._noted.get(document, -_NOTED_SECONDS) >= _NOTED_SECONDS:
            self.database.run("SELECT note_use(?, ?, ?)", action, list(source_ids), document)
            self._noted = {id: at for id, at in self._noted.items() if now - at < _NOTED_SECONDS} | {document: now}

    def insert_source(self, name: str, description: str, like: Source | None = None) -> Source:
        """`like` lends its chunking and its embedder."""
        me = self.survey().me
        source = Source(self.new_id(), name, description, False, me.organisation, me.user, seen_as=me.user)
        return self._insert_source(replace(source, chunking=like.chunking, embedder=like.embedder) if like else source)

    def at_path(self, source_id: str, path: str) -> list[Document]:
        """The same path on a colleague's computer is another file. Nobody else adds at this one until the commit."""
        self.database.run(f"SELECT pg_advisory_xact_lock({_ADDING}, hashtext(? || ?))", source_id, path)
        return self._select(
            "source_id = ? AND path = ? AND (adder = session_user OR path ~ '^https{0,1}://')", source_id, path
        )

    def correct(self, document: Document, record: BibRecord) -> None:
        """Its labels are written only together with its chunks."""
        self._save_record(document.id, record, document.date)
        if self.index.published(document.id):
            self.queue.redo(document.id)

    def remove_document(self, id: str) -> None:
        self.database.run("DELETE FROM documents WHERE id = ?", id)

    def note_deleted(self, ids: Sequence[str]) -> None:
        """The server has noted each of them itself."""

    def gone_among(self, ids: Sequence[str]) -> dict[str, bool]:
        return dict(self.database.run("SELECT id, is_certain FROM deleted_among(?)", list(ids))) if ids else {}

    def published_from(self, local_source_id: str) -> str | None:
        """The id of the source that it has been published to."""
        id: str | None = self.database.value("SELECT id FROM sources WHERE origin = ?", local_source_id)
        return id

    def note_published_from(self, source_id: str, local_source_id: str) -> None:
        self.database.run("UPDATE sources SET origin = ? WHERE id = ? AND origin IS NULL", local_source_id, source_id)

    def origins(self, source_id: str, local_source_id: str) -> dict[str, str]:
        """For each copy of a document of that source on this computer, that document's id."""
        sql = "SELECT id, split_part(origin, '/', 2) FROM documents WHERE source_id = ? AND starts_with(origin, ?)"
        return dict(self.database.run(f"{sql} AND adder = session_user", source_id, f"{local_source_id}/"))

    def copies_of(self, local_source_ids: Sequence[str]) -> set[str]:
        """The ids of the documents that were published from those sources on this computer."""
        sql = "SELECT id FROM documents WHERE split_part(origin, '/', 1) = ANY (?)"
        return {id for (id,) in self.database.run(sql, list(local_source_ids))}

    def set_origin(self, id: str, local_source_id: str, local_id: str) -> None:
        sql = "UPDATE documents SET origin = ?1 WHERE id = ?2 AND origin IS DISTINCT FROM ?1"
        self.database.run(sql, f"{local_source_id}/{local_id}", id)

    def own_unmarked(self, source_id: str, sha256: str) -> list[Document]:
        """Those with that content which the user has added, and which name no origin."""
        return self._select(
            "source_id = ? AND sha256 = ? AND adder = session_user AND origin IS NULL", source_id, sha256
        )

    def _remove_documents(self, documents: Sequence[Document]) -> None:
        self.database.run("DELETE FROM documents WHERE id = ANY (?)", [document.id for document in documents])

    def pulse(self) -> tuple[object, object]:
        """What differs after any change to the documents, and what differs after a deletion."""
        ((*state, deletions),) = self.database.run(
            "SELECT count(*), sum(rowid), sum(hashtext(id || status || coalesce(rebuild, ''))), deletions()"
            " FROM documents"
        )
        return state, deletions

    def _look(self) -> Survey:
        with self.database.holding(seconds=_SURVEY_SECONDS):
            me, sources, withheld = greet(self.database), [], set()
            rows = self.database.run(
                f"SELECT source_id, rank, {SOURCE_COLUMNS} FROM levels() LEFT JOIN sources ON id = source_id"
            )
        for id, rank, organisation, creator, _, name, about, embedder, method, size, overlap in rows:
            if not rank:
                withheld.add(id)
                continue
            settings = Chunking(Method(method), size, overlap), choice_from(embedder), list(Level)[rank], me.user
            sources.append(Source(id, name, about, False, organisation, creator, *settings))
        return Survey(me, sources, withheld)

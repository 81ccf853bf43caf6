"""A user's own tags on documents. A tag stays with its document when that is updated."""

from collections.abc import Sequence
from contextlib import suppress

from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Away, NotFound
from stillroom.core.naming import DocumentName
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, fold, one_line, shorten
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.sources import Sources
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import IN_LIST


class Tags:
    def __init__(self, data: DataFolder, sources: Sources, documents: Documents, changes: Changes) -> None:
        self._data = data
        self._sources = sources
        self._documents = documents
        self._changes = changes

    def all(self, principal: Principal) -> dict[str, list[DocumentName]]:
        """In order of name, each with those of its documents that the user may read."""
        rows = self._current(principal)
        known = {each.id: each for each in self._documents.among(principal, list({id for id, _ in rows}))}
        tagged: dict[str, list[DocumentName]] = {}
        for id, name in (row for row in rows if row[0] in known):
            tagged.setdefault(name, []).append(known[id])
        return tagged

    def documents(self, principal: Principal, tag: str) -> list[DocumentName]:
        """Never none, which would stand for all documents."""
        for name, documents in self.all(principal).items():
            if fold(name) == fold(one_line(tag)):
                return documents
        raise NotFound(f"No document has the tag “{shorten(tag, 80)}”.")

    def add(self, principal: Principal, tag: str, documents: Sequence[str]) -> None:
        name, ids = checked_name(tag, "tag"), [self._documents.find(principal, each).id for each in documents]
        with (database := self._data.personal(principal)).transaction():
            name = database.value("SELECT name FROM tags WHERE folded_name = ?", fold(name)) or name
            database.run_many("INSERT INTO tags VALUES (?, ?, ?)", [(id, name, fold(name)) for id in ids])
        self._changes.publish(Topic.NOTES)

    def remove(self, principal: Principal, tag: str, documents: Sequence[str]) -> None:
        ids = [self._documents.find(principal, each).id for each in documents]
        self._current(principal)
        sql = f"DELETE FROM tags WHERE folded_name = ? AND document_id {IN_LIST}"
        self._data.personal(principal).run(sql, fold(one_line(tag)), ids)
        self._changes.publish(Topic.NOTES)

    def forget_deleted(self, principal: Principal) -> None:
        database = self._data.personal(principal)
        if ids := list({id for id, _ in self._current(principal)}):
            database.run(
                f"DELETE FROM tags WHERE document_id {IN_LIST}", list(self._documents.standing(principal, ids)[0])
            )

    def _current(self, principal: Principal) -> list[tuple[str, str]]:
        """Each document's id and tag, once the tags have moved on to the newest versions."""
        database, newest = self._data.personal(principal), dict[str, str]()
        ids = [id for (id,) in database.run("SELECT DISTINCT document_id FROM tags")]
        for source in self._sources.all(principal) if ids else ():
            with suppress(Away):
                newest |= self._documents.newest(principal, source.id, ids)
        if moved := [(new, old) for old, new in newest.items() if new != old]:
            database.run_many("UPDATE OR REPLACE tags SET document_id = ? WHERE document_id = ?", moved)
        return database.run("SELECT document_id, name FROM tags ORDER BY folded_name, rowid")

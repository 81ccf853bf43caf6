"""A user's highlights, notes and saved answers, in their personal store."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from stillroom.agent.events import Answer
from stillroom.audit.log import AuditLog
from stillroom.chat.export.answers import as_part
from stillroom.chat.export.memo import Memo
from stillroom.core.changes import Changes, Topic
from stillroom.core.citation import Citation
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.structure import PageBox
from stillroom.core.text import MAX_NAME, as_markdown, loosely, printable, shorten
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.records import Document, new_id
from stillroom.notes.records import COLUMNS, Note, NoteKind
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import IN_LIST
from stillroom.storage.files import exporting

MAX_NOTE = 200_000


class Notes:
    """No note is given with the words of a document that is deleted or closed to the user."""

    def __init__(self, data: DataFolder, documents: Documents, log: AuditLog, changes: Changes) -> None:
        self._data = data
        self._documents = documents
        self._log = log
        self._changes = changes

    def all(self, principal: Principal, containing: str = "") -> list[Note]:
        """The latest first. Each word of `containing` must be in its title, its text, a quote or a document's name."""
        stored = self._select(principal, "1 ORDER BY updated DESC")
        deleted, withheld = self._documents.standing(principal, {id for note in stored for id in note.document_ids})
        shown, words = filter(None, (note.without(deleted | withheld) for note in stored)), loosely(containing).split()
        texts = ((note, " ".join([note.title, note.text, *(c.reference for c in note.citations)])) for note in shown)
        return [note for note, text in texts if not words or all(map(loosely(text).__contains__, words))]

    def on(self, principal: Principal, document: Document) -> list[Note]:
        """Those that cite this document, or an earlier version of it, in the order of its pages."""
        notes = self.all(principal)
        ids = {
            c.passage.document_id for note in notes for c in note.citations if c.passage.source_id == document.source_id
        }
        versions = self._documents.newest(principal, document.source_id, list(ids))
        own = {document.id, *(id for id, newest in versions.items() if newest == document.id)}
        places = {
            note.id: min(
                ((c.passage.page or 0, c.passage.start) for c in note.citations if c.passage.document_id in own),
                default=None,
            )
            for note in notes
        }
        return sorted((note for note in notes if places[note.id]), key=lambda note: places[note.id] or (0, 0))

    def add(self, principal: Principal, title: str, text: str) -> Note:
        return self._put(principal, Note(new_id(), NoteKind.NOTE, title, text))

    def highlight(
        self, principal: Principal, selected: Citation, boxes: Sequence[PageBox] = (), text: str = ""
    ) -> Note:
        cited = (replace(selected, number=1),)
        return self._put(principal, Note(new_id(), NoteKind.HIGHLIGHT, "", text, cited, tuple(boxes)))

    def save_answer(self, principal: Principal, question: str, answer: Answer) -> Note:
        """With its references, and with any warning."""
        part = as_part(question, answer)
        text = "\n\n".join([part.markdown, *(f"*{as_markdown(each)}*" for each in part.remarks)])
        return self._put(principal, Note(new_id(), NoteKind.ANSWER, question, text, answer.citations))

    def edit(self, principal: Principal, id: str, title: str, text: str) -> Note:
        """Its references stay."""
        if not (found := self._select(principal, "id = ?", id)):
            raise NotFound("That note has been deleted.")
        (note,) = found
        kind = NoteKind.NOTE if note.kind is NoteKind.ANSWER and text != note.text else note.kind
        return self._put(principal, replace(note, kind=kind, title=title, text=text))

    def delete(self, principal: Principal, *ids: str) -> None:
        (database := self._data.personal(principal)).run(f"DELETE FROM notes WHERE id {IN_LIST}", list(ids))
        database.scrub()
        self._changes.publish(Topic.NOTES)

    def export(self, principal: Principal, ids: Sequence[str], path: Path, *, replace: bool = False) -> None:
        """As a memo, in this order. The name's ending says the format."""
        notes = {note.id: note for note in self.all(principal)}
        if not (parts := [notes[id].as_part for id in ids if id in notes]):
            raise NotFound("There is no note to export.")
        data = Memo((len(parts) == 1 and parts[0].heading) or "Notes", parts).as_file(path.suffix.lower())
        with exporting(path, replace=replace) as file:
            self._log.note(principal, "export", of="notes", notes=len(parts))
            file.write(data)

    def forget_deleted(self, principal: Principal) -> None:
        """Erase the words of deleted documents. No reader shows them in any case."""
        database = self._data.personal(principal)
        ids = [id for (id,) in database.run("SELECT DISTINCT value FROM notes, json_each(document_ids)")]
        if not (ids and (deleted := self._documents.standing(principal, ids)[0])):
            return
        with database.transaction():
            database.after_commit(database.scrub)
            cites = f"EXISTS (SELECT 1 FROM json_each(document_ids) WHERE value {IN_LIST})"
            for note in self._select(principal, cites, list(deleted)):
                database.run("DELETE FROM notes WHERE id = ?", note.id)
                if rest := note.without(deleted):
                    self._store(principal, rest)

    def _put(self, principal: Principal, note: Note) -> Note:
        if len(note.text) > MAX_NOTE:
            raise InvalidInput(f"A note can have at most {MAX_NOTE:,} characters.")
        note = replace(note, title=shorten(note.title, MAX_NAME), text=printable(note.text), updated=time.time())
        self._store(principal, note)
        self._changes.publish(Topic.NOTES)
        return note

    def _store(self, principal: Principal, note: Note) -> None:
        cited = json.dumps(list(map(asdict, note.citations)))
        values = (note.id, str(note.kind), note.title, note.text, cited, list(note.boxes), sorted(note.document_ids))
        self._data.personal(principal).run("REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *values, note.updated)

    def _select(self, principal: Principal, condition: str, *values: object) -> list[Note]:
        rows = self._data.personal(principal).run(f"SELECT {', '.join(COLUMNS)} FROM notes WHERE {condition}", *values)
        return [Note.from_row(dict(zip(COLUMNS, row, strict=True))) for row in rows]

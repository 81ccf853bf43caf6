"""Load saved turns through the rule in `quotes`. Nothing else reads an answer from the database."""

import json
from collections.abc import Sequence
from dataclasses import replace

from stillroom.agent.events import Answer
from stillroom.chat.quotes import Closed, Saved, screened, whereabouts
from stillroom.chat.stored import decode
from stillroom.core.principal import Principal
from stillroom.knowledge.documents import Documents
from stillroom.storage.database import IN_LIST, Database


class Screen:
    """For one reading: it asks once what has become of the documents that these chats quote."""

    def __init__(self, database: Database, documents: Documents, principal: Principal, chat: str | None = None) -> None:
        """Without `chat`, it is for all of them."""
        self._database = database
        self._chat = chat
        sql = "SELECT DISTINCT value FROM turns, json_each(document_ids)"
        ids = [id for (id,) in (database.run(f"{sql} WHERE conversation_id = ?", chat) if chat else database.run(sql))]
        deleted, withheld = documents.standing(principal, ids)
        if deleted and (seen_at := self._whereabouts_in_format_1(deleted)):
            deleted, withheld = documents.standing(principal, ids, seen_at)
        self.closed = Closed(deleted, withheld, documents.withheld_sources(principal))

    def touched_chats(self) -> set[str]:
        """Those in which any answer's text may have been taken."""
        sql = f"SELECT DISTINCT conversation_id FROM turns, json_each(document_ids) WHERE value {IN_LIST}"
        return {id for (id,) in self._database.run(sql, [*self.closed.deleted, *self.closed.withheld])}

    def answers(self, chat: str, ids: Sequence[int] | None = None) -> dict[int, Answer]:
        """By the turn's id, in order: of `ids`, or of all of the chat's turns."""
        # What an earlier turn has lost bears on the later ones.
        turns = self._saved(chat, None if self.closed.deleted or self.closed.withheld else ids)
        shown = zip(turns, screened(turns, self.closed), strict=True)
        return {turn.id: answer for turn, answer in shown if ids is None or turn.id in ids}

    def rid_of_deleted(self) -> dict[int, Answer]:
        """Each answer that holds anything of a deleted document, as it is without that."""
        only_deleted, changed = replace(self.closed, withheld=frozenset(), sources=frozenset()), dict[int, Answer]()
        for turns in map(self._saved, self.touched_chats()):
            pairs = zip(turns, screened(turns, only_deleted), strict=True)
            changed |= {turn.id: answer for turn, answer in pairs if answer != turn.answer}
        return changed

    def _saved(self, chat: str, ids: Sequence[int] | None = None) -> list[Saved]:
        sql = "SELECT id, question, answer, details, history, source_ids FROM turns WHERE conversation_id = ?"
        if ids is None:
            rows = self._database.run(f"{sql} ORDER BY id", chat)
        else:
            rows = self._database.run(f"{sql} AND id {IN_LIST} ORDER BY id", chat, list(ids))
        return [
            Saved(
                id,
                question,
                decode(text, details),
                None if history is None else frozenset(json.loads(history)),
                frozenset(json.loads(sources)),
            )
            for id, question, text, details, history, sources in rows
        ]

    def _whereabouts_in_format_1(self, documents: set[str]) -> dict[str, tuple[str, str]]:
        rows = self._database.run(
            "SELECT answer, details FROM turns WHERE history IS NULL AND conversation_id = coalesce(?, conversation_id)"
            f" AND EXISTS (SELECT 1 FROM json_each(document_ids) WHERE value {IN_LIST})",
            *(self._chat, list(documents)),
        )
        return {id: place for row in rows for id, place in whereabouts(decode(*row)).items()}

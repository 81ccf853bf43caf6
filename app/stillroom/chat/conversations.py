"""Saved conversations, in their owner's personal store."""

import json
import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from stillroom.agent.events import Answer, Outcome
from stillroom.chat.quotes import REMOVED, WITHHELD, quoted_documents, without
from stillroom.chat.stored import decode, encode
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, one_line, shorten
from stillroom.knowledge.documents import Documents
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import IN_LIST

_TITLE_CHARACTERS = 60
_RECENT = 20
_UNFINISHED = Answer("", Outcome.STOPPED, notice="This answer was not finished.")


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str
    source_ids: tuple[str, ...] | None
    """None stands for every source, also those created later."""
    updated: float
    agent: str | None = None
    skills: tuple[str, ...] = ()


@dataclass(frozen=True)
class Turn:
    id: int
    asked: float
    question: str
    answer: Answer
    images: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Said:
    """A question of any chat, and its answer."""

    title: str
    asked: float
    question: str
    answer: str
    document_ids: list[str]


class Conversations:
    def __init__(self, data: DataFolder, documents: Documents, changes: Changes) -> None:
        self._data = data
        self._documents = documents
        self._changes = changes

    def all(self, principal: Principal, containing: str = "") -> list[Conversation]:
        """The latest first. Each word of `containing` must be in the title, a question or an answer."""
        return self._select(
            principal,
            "NOT EXISTS (SELECT 1 FROM json_each(?) AS word WHERE NOT instr(casefold(title), word.value) AND NOT EXISTS"
            " (SELECT 1 FROM turns WHERE conversation_id = conversations.id"
            " AND instr(casefold(question || ' ' || answer), word.value))) ORDER BY updated DESC",
            json.dumps(one_line(containing).casefold().split()),
        )

    def get(self, principal: Principal, id: str) -> Conversation:
        for conversation in self._select(principal, "id = ?", one_line(id)):
            return conversation
        raise NotFound(f"There is no chat “{shorten(id, 80)}”.")

    def turns(self, principal: Principal, id: str) -> list[Turn]:
        """Without the quotes of documents that the user may no longer read."""
        return self._read(principal, self._turn_ids(principal, id))

    def recent_turns(self, principal: Principal, id: str, until: int | None = None) -> list[Turn]:
        """At least the last twenty, up to the turn `until`. The first stays the same for twenty turns."""
        ids = [turn for turn in self._turn_ids(principal, id) if until is None or turn <= until]
        return self._read(principal, ids[max(0, len(ids) // _RECENT - 1) * _RECENT :])

    def quoting_deleted(self, principal: Principal) -> int:
        """How many saved answers hold words of documents that have been deleted or replaced."""
        return len(self._quoting(principal, self._deleted(principal)))

    def remove_quotes(self, principal: Principal) -> int:
        """Of such documents, for good. Return from how many answers."""
        with (database := self._data.personal(principal)).transaction():
            database.after_commit(database.scrub)
            database.run("DELETE FROM job_steps")
            for turn in (turns := self._quoting(principal, deleted := self._deleted(principal))):
                answer = decode(*database.run("SELECT answer, details FROM turns WHERE id = ?", turn)[0])
                sql = "UPDATE turns SET answer = ?, document_ids = ?, details = ? WHERE id = ?"
                database.run(sql, *_columns(without(answer, deleted, REMOVED)), turn)
        self._changes.publish(Topic.CHATS, Topic.DELETIONS)
        return len(turns)

    def said_within(self, principal: Principal, source_ids: Sequence[str], most: int) -> list[Said]:
        """The latest answered turns, of the chats that have used no other source."""
        rows = self._data.personal(principal).run(
            "SELECT title, asked, question, answer, document_ids"
            " FROM turns JOIN conversations ON conversations.id = conversation_id"
            " WHERE answer != '' AND conversation_id NOT IN (SELECT conversation_id FROM turns, json_each(source_ids)"
            f" WHERE value NOT {IN_LIST}) ORDER BY turns.id DESC LIMIT ?",
            *(json.dumps(source_ids), most),
        )
        return [Said(title, asked, question, answer, json.loads(ids)) for title, asked, question, answer, ids in rows]

    def create(self, principal: Principal, first_question: str) -> Conversation:
        conversation = Conversation(secrets.token_hex(6), shorten(first_question, _TITLE_CHARACTERS), None, time.time())
        values = (conversation.id, conversation.title, conversation.updated)
        self._write(principal, "INSERT INTO conversations (id, title, updated) VALUES (?, ?, ?)", *values)
        return conversation

    def rename(self, principal: Principal, id: str, title: str) -> None:
        sql = "UPDATE conversations SET title = ? WHERE id = ?"
        self._write(principal, sql, checked_name(title, "chat"), self.get(principal, id).id)

    def choose_sources(self, principal: Principal, id: str, source_ids: Sequence[str] | None) -> None:
        stored = None if source_ids is None else json.dumps(source_ids)
        self._write(principal, "UPDATE conversations SET source_ids = ? WHERE id = ?", stored, id)

    def choose_setup(self, principal: Principal, id: str, agent: str | None, skills: Sequence[str]) -> None:
        sql = "UPDATE conversations SET agent = ?, skills = ? WHERE id = ?"
        self._write(principal, sql, agent or None, json.dumps(list(skills)), id)

    def delete(self, principal: Principal, id: str) -> None:
        self._write(principal, "DELETE FROM conversations WHERE id = ?", self.get(principal, id).id)
        self._data.personal(principal).scrub()

    def begin_turn(
        self, principal: Principal, id: str, question: str, replacing: int | None = None, images: Sequence[bytes] = ()
    ) -> int:
        """Save the question at once. With `replacing`, that turn and those after it are dropped."""
        database, now = self._data.personal(principal), time.time()
        with database.transaction():
            self.get(principal, id)
            database.run("DELETE FROM turns WHERE conversation_id = ? AND id >= ?", id, replacing)
            database.run("UPDATE conversations SET updated = ? WHERE id = ?", now, id)
            sql = "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, '[]', ?, ?) RETURNING id"
            turn: int = database.value(sql, id, now, question, *_columns(_UNFINISHED))
            database.run_many("INSERT INTO images VALUES (?, ?)", [(turn, image) for image in images])
        self._changes.publish(Topic.CHATS)
        return turn

    def finish_turn(self, principal: Principal, turn: int, answer: Answer, source_ids: Collection[str]) -> None:
        sql = "UPDATE turns SET answer = ?, document_ids = ?, details = ?, source_ids = ? WHERE id = ?"
        self._write(principal, sql, *_columns(answer), json.dumps(sorted(source_ids)), turn)

    def _turn_ids(self, principal: Principal, id: str) -> list[int]:
        sql = "SELECT id FROM turns WHERE conversation_id = ? ORDER BY id"
        return [turn for (turn,) in self._data.personal(principal).run(sql, self.get(principal, id).id)]

    def _read(self, principal: Principal, ids: Sequence[int]) -> list[Turn]:
        sql = f"SELECT id, asked, question, answer, details, source_ids FROM turns WHERE id {IN_LIST} ORDER BY id"
        database, turns = self._data.personal(principal), []
        closed = self._documents.withheld_sources(principal)
        for turn, asked, question, text, details, sources in database.run(sql, json.dumps(ids)):
            answer = decode(text, details)
            if closed:  # One that has gone may have been replaced, in a source that is no longer shared.
                gone, withheld = self._documents.standing(principal, quoted_documents(answer))
                answer = without(answer, withheld | gone if closed & {*json.loads(sources)} else withheld, WITHHELD)
            images = database.run("SELECT data FROM images WHERE turn_id = ? ORDER BY rowid", turn)
            turns.append(Turn(turn, asked, question, answer, tuple(data for (data,) in images)))
        return turns

    def _deleted(self, principal: Principal) -> set[str]:
        rows = self._data.personal(principal).run("SELECT DISTINCT value FROM turns, json_each(document_ids)")
        return self._documents.standing(principal, [id for (id,) in rows])[0]

    def _quoting(self, principal: Principal, document_ids: set[str]) -> list[int]:
        sql = f"SELECT DISTINCT turns.id FROM turns, json_each(document_ids) WHERE value {IN_LIST}"
        return [id for (id,) in self._data.personal(principal).run(sql, json.dumps(list(document_ids)))]

    def _select(self, principal: Principal, condition: str, *values: Any) -> list[Conversation]:
        sql = f"SELECT id, title, source_ids, updated, agent, skills FROM conversations WHERE {condition}"
        return [
            Conversation(
                id,
                title,
                None if sources is None else tuple(json.loads(sources)),
                updated,
                agent,
                tuple(json.loads(skills)),
            )
            for id, title, sources, updated, agent, skills in self._data.personal(principal).run(sql, *values)
        ]

    def _write(self, principal: Principal, sql: str, *values: Any) -> None:
        self._data.personal(principal).run(sql, *values)
        self._changes.publish(Topic.CHATS)


def _columns(answer: Answer) -> tuple[str, str, str]:
    return answer.text, json.dumps(sorted(quoted_documents(answer))), encode(answer)

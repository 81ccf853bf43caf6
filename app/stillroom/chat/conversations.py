"""Saved conversations, in their owner's personal store."""

import json
import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from stillroom.agent.events import Answer, Outcome
from stillroom.chat.quotes import quoted_documents
from stillroom.chat.screen import Screen
from stillroom.chat.stored import encode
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
    document_ids: tuple[str, ...] = ()
    """Those that the user has chosen to ask about. Without any, each question finds its own."""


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
        words = one_line(containing).casefold().split()
        found = self._select(
            principal,
            "NOT EXISTS (SELECT 1 FROM json_each(?) AS word WHERE NOT instr(casefold(title), word.value) AND NOT EXISTS"
            " (SELECT 1 FROM turns WHERE conversation_id = conversations.id"
            " AND instr(casefold(question || ' ' || answer), word.value))) ORDER BY updated DESC",
            words,
        )
        if not (words and found):
            return found
        touched = (screen := self._screen(principal)).touched_chats()

        def still_matches(chat: Conversation) -> bool:
            questions = self._data.personal(principal).run(
                "SELECT question FROM turns WHERE conversation_id = ?", chat.id
            )
            texts = [chat.title, *(each for (each,) in questions), *(a.text for a in screen.answers(chat.id).values())]
            return all(any(word in text.casefold() for text in texts) for word in words)

        return [chat for chat in found if chat.id not in touched or still_matches(chat)]

    def get(self, principal: Principal, id: str) -> Conversation:
        for conversation in self._select(principal, "id = ?", one_line(id)):
            return conversation
        raise NotFound(f"There is no chat “{shorten(id, 80)}”.")

    def turns(self, principal: Principal, id: str) -> list[Turn]:
        """Without the words of documents that have been deleted, or that the user may not read now."""
        return self._read(principal, id, self._turn_ids(principal, id))

    def recent_turns(self, principal: Principal, id: str, until: int | None = None) -> list[Turn]:
        """At least the last twenty, up to the turn `until`. The first stays the same for twenty turns."""
        ids = [turn for turn in self._turn_ids(principal, id) if until is None or turn <= until]
        return self._read(principal, id, ids[max(0, len(ids) // _RECENT - 1) * _RECENT :])

    def closed_documents(self, principal: Principal, id: str) -> set[str]:
        """The ids of those that the chat quotes, and whose words it does not show just now."""
        closed = self._screen(principal, id).closed
        return {*closed.deleted, *closed.withheld}

    def quoting_deleted(self, principal: Principal) -> int:
        """How many saved answers still hold words of deleted documents. No reader shows them."""
        return len(self._screen(principal).rid_of_deleted())

    def remove_quotes(self, principal: Principal) -> int:
        """Erase those words for good. Return from how many answers."""
        screen = self._screen(principal)
        with (database := self._data.personal(principal)).transaction():
            database.after_commit(database.scrub)
            database.run("DELETE FROM job_steps")
            for turn, answer in (answers := screen.rid_of_deleted()).items():
                sql = "UPDATE turns SET answer = ?, document_ids = ?, details = ? WHERE id = ?"
                database.run(sql, *_columns(answer), turn)
        self._changes.publish(Topic.CHATS, Topic.DELETIONS)
        return len(answers)

    def said_within(self, principal: Principal, source_ids: Sequence[str], most: int) -> list[Said]:
        """The latest answered turns, of the chats that have used no other source."""
        rows = self._data.personal(principal).run(
            "SELECT conversation_id, turns.id, title, asked, question, answer, document_ids"
            " FROM turns JOIN conversations ON conversations.id = conversation_id"
            " WHERE answer != '' AND conversation_id NOT IN (SELECT conversation_id FROM turns, json_each(source_ids)"
            f" WHERE value NOT {IN_LIST}) ORDER BY turns.id DESC LIMIT ?",
            *(json.dumps(source_ids), most),
        )
        screen, said = self._screen(principal), []
        shown = {chat: screen.answers(chat) for chat in screen.touched_chats() & {row[0] for row in rows}}
        quoted_so_far: dict[str, set[str]] = {}
        for chat, turn, title, asked, question, text, ids in reversed(rows):
            documents = set(json.loads(ids))
            if chat in shown:
                text, documents = shown[chat][turn].text, quoted_documents(shown[chat][turn])
            if text:  # An answer may repeat an earlier one of its chat, and so rests on that one's documents too.
                quoted_so_far.setdefault(chat, set()).update(documents)
                said.append(Said(title, asked, question, text, sorted(quoted_so_far[chat])))
        return said[::-1]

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

    def choose_documents(self, principal: Principal, id: str, document_ids: Sequence[str]) -> None:
        self._write(principal, "UPDATE conversations SET chosen_ids = ? WHERE id = ?", list(document_ids), id)

    def choose_setup(self, principal: Principal, id: str, agent: str | None, skills: Sequence[str]) -> None:
        sql = "UPDATE conversations SET agent = ?, skills = ? WHERE id = ?"
        self._write(principal, sql, agent or None, json.dumps(list(skills)), id)

    def delete(self, principal: Principal, id: str) -> None:
        self._write(principal, "DELETE FROM conversations WHERE id = ?", self.get(principal, id).id)
        self._data.personal(principal).scrub()

    def begin_turn(
        self,
        principal: Principal,
        id: str,
        question: str,
        replacing: int | None = None,
        images: Sequence[bytes] = (),
        history: Sequence[int] = (),
    ) -> int:
        """Save the question at once. With `replacing`, that turn and those after it are dropped.

        `history` has the ids of the earlier turns that the model is shown.
        """
        database, now = self._data.personal(principal), time.time()
        with database.transaction():
            self.get(principal, id)
            database.run("DELETE FROM turns WHERE conversation_id = ? AND id >= ?", id, replacing)
            database.run("UPDATE conversations SET updated = ? WHERE id = ?", now, id)
            turn: int = database.value(
                "INSERT INTO turns (conversation_id, asked, question, history, source_ids, answer, document_ids,"
                " details) VALUES (?, ?, ?, ?, '[]', ?, ?, ?) RETURNING id",
                *(id, now, question, list(history), *_columns(_UNFINISHED)),
            )
            database.run_many("INSERT INTO images VALUES (?, ?)", [(turn, image) for image in images])
        self._changes.publish(Topic.CHATS)
        return turn

    def finish_turn(self, principal: Principal, turn: int, answer: Answer, source_ids: Collection[str]) -> None:
        sql = "UPDATE turns SET answer = ?, document_ids = ?, details = ?, source_ids = ? WHERE id = ?"
        self._write(principal, sql, *_columns(answer), json.dumps(sorted(source_ids)), turn)

    def revise_turn(self, principal: Principal, turn: int, answer: Answer) -> None:
        """With an answer that draws on the same sources."""
        sql = "UPDATE turns SET answer = ?, document_ids = ?, details = ? WHERE id = ?"
        self._write(principal, sql, *_columns(answer), turn)

    def _turn_ids(self, principal: Principal, id: str) -> list[int]:
        sql = "SELECT id FROM turns WHERE conversation_id = ? ORDER BY id"
        return [turn for (turn,) in self._data.personal(principal).run(sql, self.get(principal, id).id)]

    def _read(self, principal: Principal, chat: str, ids: Sequence[int]) -> list[Turn]:
        database, turns = self._data.personal(principal), []
        answers = self._screen(principal, chat := one_line(chat)).answers(chat, ids)
        sql = f"SELECT id, asked, question FROM turns WHERE id {IN_LIST} ORDER BY id"
        for turn, asked, question in database.run(sql, list(answers)):
            images = database.run("SELECT data FROM images WHERE turn_id = ? ORDER BY rowid", turn)
            turns.append(Turn(turn, asked, question, answers[turn], tuple(data for (data,) in images)))
        return turns

    def _screen(self, principal: Principal, chat: str | None = None) -> Screen:
        return Screen(self._data.personal(principal), self._documents, principal, chat)

    def _select(self, principal: Principal, condition: str, *values: Any) -> list[Conversation]:
        sql = f"SELECT id, title, source_ids, updated, agent, skills, chosen_ids FROM conversations WHERE {condition}"
        return [
            Conversation(
                id,
                title,
                None if sources is None else tuple(json.loads(sources)),
                updated,
                agent,
                tuple(json.loads(skills)),
                tuple(json.loads(chosen)),
            )
            for id, title, sources, updated, agent, skills, chosen in self._data.personal(principal).run(sql, *values)
        ]

    def _write(self, principal: Principal, sql: str, *values: Any) -> None:
        self._data.personal(principal).run(sql, *values)
        self._changes.publish(Topic.CHATS)


def _columns(answer: Answer) -> tuple[str, str, str]:
    return answer.text, json.dumps(sorted(quoted_documents(answer))), encode(answer)

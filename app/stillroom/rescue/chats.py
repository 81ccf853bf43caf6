"""The chats in a damaged personal store, under the same rule as in a whole one."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from stillroom.chat.conversations import Turn
from stillroom.chat.export.answers import memo_of
from stillroom.chat.quotes import Closed, Saved, quoted_documents, screened, whereabouts
from stillroom.chat.stored import decode
from stillroom.storage.salvage import Row, Salvage

_UNTITLED = "A chat whose title is lost"

IsOpen = Callable[[str, tuple[str, str] | None], bool]
"""Given a document's id, and its source's id and its name if an answer knows them."""


@dataclass(frozen=True)
class SalvagedChat:
    title: str
    markdown: str | None
    """None if no turn of it is intact."""
    lost_turns: int


def salvaged_chats(stores: Sequence[Salvage], is_open: IsOpen) -> Iterator[SalvagedChat]:
    """`stores` are copies of one personal store, the present one first."""
    titles, turns = dict[str, str](), dict[str, dict[float, Row]]()
    for store in stores:
        for row in (row for row in store.rows("conversations") if row.is_sure):
            titles.setdefault(row["id"], row["title"])
        for row in store.rows("turns"):
            of_the_chat = turns.setdefault(row["conversation_id"], {})
            if not (row["asked"] in of_the_chat and of_the_chat[row["asked"]].is_sure):
                of_the_chat[row["asked"]] = row
    for id in dict.fromkeys([*titles, *turns]):
        rows = list(turns.get(id, {}).values())
        sure = sorted((row for row in rows if row.is_sure), key=lambda row: row["asked"])
        if id in titles or sure:
            title = titles.get(id, _UNTITLED)
            markdown = memo_of(title, _shown(sure, is_open), appendix=True).as_markdown() if sure else None
            yield SalvagedChat(title, markdown, len(rows) - len(sure))


def _shown(rows: Sequence[Row], is_open: IsOpen) -> list[Turn]:
    saved = [Saved(r["id"], r["question"], decode(r["answer"], r["details"]), _history(r), frozenset()) for r in rows]
    places = {id: place for turn in saved for id, place in whereabouts(turn.answer).items()}
    closed = {id for turn in saved for id in quoted_documents(turn.answer) if not is_open(id, places.get(id))}
    answers = screened(saved, Closed(withheld=closed))
    return [Turn(row["id"], row["asked"], row["question"], answer) for row, answer in zip(rows, answers, strict=True)]


def _history(row: Row) -> frozenset[int] | None:
    with suppress(TypeError):
        return frozenset(json.loads(row["history"]))
    return None

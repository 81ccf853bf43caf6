"""The routes that OpenAI's clients use. An agent is a model."""

import itertools
import secrets
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from stillroom.agent.events import AgentEvent, Answer, Exchange, Finished, Outcome, Text
from stillroom.api.replies import Json, event, streamed
from stillroom.api.visit import Visiting
from stillroom.chat.records import as_record
from stillroom.core.errors import Cancelled, InvalidInput, StillroomError
from stillroom.core.text import printable
from stillroom.evidence.attribution import strip_markers

router = APIRouter(tags=["Chat"])
_EXTRAS = ("citations", "checks", "coverage", "outcome", "notice", "tools", "table", "attachments", "documents")
_INSTRUCTING = ("system", "developer")
_one_turn = threading.Lock()
"""Turns side by side would only take the model from each other."""


class TextPart(BaseModel):
    type: Literal["text"]
    text: str


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[TextPart] | None = None

    @property
    def text(self) -> str:
        given = self.content or ""
        return printable(given if isinstance(given, str) else "\n".join(part.text for part in given))


class ChatRequest(BaseModel):
    model: str = Field(description="An agent's id or name")
    messages: list[ChatMessage] = Field(min_length=1, max_length=2000, description="The last is the user's question")
    stream: bool | None = False
    temperature: float | None = Field(None, ge=0, le=2)
    n: Literal[1] | None = 1
    sources: list[str] | None = Field(None, max_length=1000, description="Only these, by name or id")
    documents: list[str] | None = Field(None, max_length=1000, description="Ask of these alone, by name or id")


@router.get("/v1/models", summary="List the agents, the default first")
def list_models(visit: Visiting) -> dict[str, Any]:
    agents = visit.workspace.agents.load(visit.user).agents
    usual = {"object": "model", "created": 0, "owned_by": "stillroom"}
    return {"object": "list", "data": [{"id": each.id or each.name, "name": each.name, **usual} for each in agents]}


@router.post(
    "/v1/chat/completions",
    summary="Answer a question, with citations",
    description=f"Nothing is saved. The reply, or the last chunk of a stream, also has: {', '.join(_EXTRAS)}.",
    responses={200: {"content": {"text/event-stream": {}}}},
)
def complete(asked: ChatRequest, visit: Visiting) -> Response:
    question, history = _conversation(asked.messages)
    instructions = "\n".join(each.text for each in asked.messages if each.role in _INSTRUCTING)
    given = (visit.caller(asked.sources), question, history, asked.model, instructions, asked.temperature)
    events = _in_turn(visit.workspace.chat.reply(*given, documents=asked.documents or ()), visit.stop)
    head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time()), "model": asked.model}
    if asked.stream:
        return streamed(_chunks(events, head | {"object": "chat.completion.chunk"}), visit.threads)
    *_, finished = events
    assert isinstance(finished, Finished)
    message = {"message": {"role": "assistant", "content": finished.answer.text}}
    return Json(head | {"object": "chat.completion"} | _ending(finished.answer, message))


def _conversation(messages: list[ChatMessage]) -> tuple[str, list[Exchange]]:
    """The question, and what came before. Several messages of one side in a row are one turn.

    What a client's own tools have returned counts as part of a reply, since the user's words can start an action.
    """
    said = [each for each in messages if each.role not in _INSTRUCTING]
    turns = [list(turn) for _, turn in itertools.groupby(said, lambda each: each.role == "user")]
    turns = turns if turns and turns[0][0].role == "user" else turns[1:]  # A greeting answers nothing.
    if not turns or said[-1].role == "assistant":
        raise InvalidInput("The last message must be the user's, or a tool's result.")
    in_order = (sorted(turn, key=lambda each: each.role != "assistant") for turn in turns)
    texts = ["\n\n".join(filter(None, (each.text for each in turn))) for turn in in_order]
    return texts[::2][-1], list(map(Exchange, texts[::2], texts[1::2]))


def _in_turn(events: Generator[AgentEvent, None, None], stop: threading.Event) -> Iterator[AgentEvent]:
    while not _one_turn.acquire(timeout=0.05):
        if stop.is_set():
            raise Cancelled
    try:
        with closing(events):
            yield from events
    finally:
        _one_turn.release()


def _chunks(events: Iterator[AgentEvent], head: dict[str, Any]) -> Iterator[bytes]:
    """The words come before they are cited, so they have no markers."""

    def chunk(**delta: str) -> bytes:
        return event(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]})

    yield chunk(role="assistant", content="")
    written = ""
    for each in events:
        if isinstance(each, Text):
            written += each.text
            yield chunk(content=each.text)
    assert isinstance(each, Finished)
    ending, whole, so_far = (
        _ending(each.answer, {"delta": {}}),
        strip_markers(each.answer.text),
        strip_markers(written).strip(),
    )
    if whole.startswith(so_far) and (rest := whole.removeprefix(so_far)):  # Such as a list that code has added.
        yield chunk(content=rest)
    yield event(head | ending)
    yield b"data: [DONE]\n\n"


def _ending(answer: Answer, choice: dict[str, Any]) -> dict[str, Any]:
    if answer.outcome in (Outcome.FAILED, Outcome.STOPPED):
        raise Cancelled if answer.outcome is Outcome.STOPPED else StillroomError(answer.notice)
    read, written = answer.timing.tokens_reused + answer.timing.tokens_read, answer.timing.tokens_written
    record, reason = as_record("", None, answer), "length" if answer.is_cut_off else "stop"
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return {"choices": [{"index": 0, **choice, "finish_reason": reason}], "usage": usage} | {
        key: record[key] for key in _EXTRAS
    }

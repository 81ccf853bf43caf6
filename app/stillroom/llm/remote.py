"""A chat model on a server that speaks the OpenAI protocol."""

import json
import math
import re
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.remote import REMOTE
from stillroom.core.text import printable
from stillroom.llm.dialect import Dialect
from stillroom.llm.model import THINKING, Choice, Decision, Ending, Loaded, Message, Piece, Sampling, Thought
from stillroom.llm.thoughts import ThoughtSplitter
from stillroom.network.api import at, list_at, text_at
from stillroom.network.gate import NetworkError
from stillroom.network.services.openai import Endpoint, Refused

_READING_SPEED = 1000.0
"""Taken for granted, so that the model gets the whole token budget."""
_THOUGHT_TOKENS, _CALL_TOKENS, _LEAST_TOKENS = 2048, 2048, 64
_FRAME_TOKENS = 8
_ROUGH_TOKEN = re.compile(r"[A-Za-z]{1,5}|\S|\n")
_FUNCTION = "answer"


class RemoteModel:
    uses_tools = True
    sees = False
    loaded = True

    def __init__(self, endpoint: Endpoint, name: str, context: int) -> None:
        self.id = REMOTE + name
        self.host = endpoint.host
        self._dialect = Dialect(endpoint)
        self._name = name
        self._context = context
        self._takes_schemas = True
        """Until the server has refused them."""
        self._thinks = False
        """Until it has been seen to."""

    def load(self, stop: threading.Event) -> Loaded:
        return Loaded(self._context, _READING_SPEED, can_think=True)

    def prepare(self, messages: Sequence[Message], stop: threading.Event, *, think: bool = False) -> None:
        """The server keeps its own cache of prompts, and nothing is sent before there is a question."""

    def count(self, messages: Sequence[Message], stop: threading.Event) -> int:
        """The protocol has no way to ask, so this is an estimate that errs on the high side."""
        return sum(len(_ROUGH_TOKEN.findall(message.content)) + _FRAME_TOKENS for message in messages)

    def reply(
        self, messages: Sequence[Message], sampling: Sampling, stop: threading.Event
    ) -> Generator[Piece, None, None]:
        """A server has one temperature for thought and reply. So a model that is seen to think is asked again."""
        with closing(self._pieces(messages, sampling, stop)) as pieces:
            first = next(pieces)
            if self._thinks or not (sampling.think and isinstance(first, Thought)):
                yield first
                yield from pieces
                return
        self._thinks = True
        yield from self._pieces(messages, sampling, stop)

    def choose(self, messages: Sequence[Message], choice: Choice, stop: threading.Event) -> list[str]:
        """The assistant's messages are examples, each a list with commas."""
        key = choice.of
        shown = [
            Message("assistant", json.dumps({key: each.content.split(", ")})) if each.role == "assistant" else each
            for each in messages
        ]
        items = {"type": "string", "enum": [*choice.options, choice.nothing]}
        listed = {"type": "array", "items": items, "minItems": 1, "maxItems": choice.most}
        schema = {"type": "object", "properties": {key: listed}, "required": [key]}
        chosen = list_at(json.loads(self.fill(shown, schema, stop)), key)
        return [name for name in chosen if name in choice.options][: choice.most]

    def fill(self, messages: Sequence[Message], schema: dict[str, Any], stop: threading.Event) -> str:
        """By `response_format`, or where the server refuses that, as the call of a function that it must make."""
        schema, sampling = {"additionalProperties": False, **schema}, Sampling(_CALL_TOKENS)
        if self._takes_schemas:
            held = {"type": "json_schema", "json_schema": {"name": _FUNCTION, "schema": schema}}
            try:
                return self._json_from(self._complete(messages, sampling, stop, response_format=held), schema)
            except Refused as error:
                if not error.is_about_the_request:
                    raise
        tools = [{"type": "function", "function": {"name": _FUNCTION, "parameters": schema}}]
        written = self._json_from(self._complete(messages, sampling, stop, tools=tools, tool_choice="required"), schema)
        self._takes_schemas = False
        return written

    def decide(self, messages: Sequence[Message], schema: dict[str, Any], stop: threading.Event) -> Decision:
        return Decision(self.fill(messages, schema, stop))

    def likelihoods(self, messages: Sequence[Message], texts: Sequence[str], stop: threading.Event) -> list[float]:
        """Of the first token alone."""
        events = self._complete(messages, Sampling(1), stop, logprobs=True, top_logprobs=10)
        choices = list(map(_first, events))
        odds = {
            text_at(each, "token"): math.exp(min(0, value))
            for choice in choices
            for position in list_at(choice, "logprobs", "content")[:1]
            for each in list_at(position, "top_logprobs")
            if isinstance(value := at(each, "logprob"), int | float)
        } or {"".join(text_at(choice, "delta", "content") for choice in choices): 1.0}
        begun = [(token.strip(), odd) for token, odd in odds.items() if token.strip()]
        return [sum(odd for token, odd in begun if text.strip().startswith(token)) for text in texts]

    def _pieces(
        self, messages: Sequence[Message], sampling: Sampling, stop: threading.Event
    ) -> Generator[Piece, None, None]:
        splitter, finish, usage, pieces, first = ThoughtSplitter(), "", None, 0, 0.0
        with closing(self._complete(messages, sampling, stop)) as events:
            for event in events:
                choice, usage = _first(event), at(event, "usage") or usage
                finish = text_at(choice, "finish_reason") or finish
                thought, text = _thought_of(choice), text_at(choice, "delta", "content")
                if thought or text:
                    pieces, first = pieces + 1, first or time.monotonic()
                if thought:
                    yield Thought(printable(thought))
                if text:
                    yield from splitter.feed(printable(text))
        yield from splitter.flush()
        if not finish:
            raise NetworkError(f"The model server at {self.host} broke off its reply.")
        reused = _number(usage, "prompt_tokens_details", "cached_tokens")
        written = _number(usage, "completion_tokens") or pieces
        speed = written / max(time.monotonic() - first, 1e-3) if first else 0.0
        yield Ending(finish == "length", reused, max(0, _number(usage, "prompt_tokens") - reused), written, speed)

    def _complete(
        self, messages: Sequence[Message], sampling: Sampling, stop: threading.Event, **more: Any
    ) -> Generator[Any, None, None]:
        room = max(self._context - self.count(messages, stop), _LEAST_TOKENS)
        sent = [{"role": message.role, "content": message.content} for message in messages]
        with_thought = min(room, sampling.max_tokens + _THOUGHT_TOKENS)
        body = {"model": self._name, "messages": sent, "temperature": sampling.temperature, **more}
        body |= {"stream": True, "stream_options": {"include_usage": True}}
        body |= {"chat_template_kwargs": {"enable_thinking": sampling.think}, "max_tokens": with_thought}
        if not sampling.think:  # Ollama heeds only this, and refuses other efforts for a model that cannot think.
            body |= {"reasoning_effort": "none", "max_tokens": min(room, sampling.max_tokens)}
        elif self._thinks:
            body |= {"temperature": max(sampling.temperature, THINKING.temperature), "top_p": THINKING.top_p}
        return self._dialect.stream(body, with_thought, stop)

    def _json_from(self, events: Iterator[Any], schema: dict[str, Any]) -> str:
        import jsonschema

        text, thought, call, finish = "", "", "", ""
        for choice in map(_first, events):
            text, finish = text + text_at(choice, "delta", "content"), text_at(choice, "finish_reason") or finish
            thought += _thought_of(choice)
            calls = (each for each in list_at(choice, "delta", "tool_calls") if not at(each, "index"))
            call += "".join(text_at(each, "function", "arguments") for each in calls)
        if finish == "length":
            raise InvalidInput(f"The call grew longer than {_CALL_TOKENS:,} tokens. Keep it shorter.")
        written = call or "".join(piece for piece in ThoughtSplitter().feed(text) if isinstance(piece, str))
        written = written.strip() or thought  # LM Studio takes all that a reasoning model writes for a thought.
        try:
            jsonschema.validate(json.loads(written), schema)
        except (ValueError, RecursionError, jsonschema.ValidationError):
            raise NetworkError(
                f"The model server at {self.host} did not keep to the form that it was asked for."
            ) from None
        return written


def _first(event: Any) -> Any:
    return next(iter(list_at(event, "choices")), None)


def _thought_of(choice: Any) -> str:
    return text_at(choice, "delta", "reasoning_content") or text_at(choice, "delta", "reasoning")


def _number(data: Any, *path: str) -> int:
    return value if isinstance(value := at(data, *path), int) else 0

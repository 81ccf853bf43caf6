"""Servers of the OpenAI protocol differ in the fields that they take. Each is sent until the server has refused it."""

import re
from collections.abc import Generator
from threading import Event
from typing import Any

from stillroom.network.services.openai import Endpoint, Refused

_PATH = "/chat/completions"
_EXTRAS = ("chat_template_kwargs", "reasoning_effort", "stream_options")
"""A server that does not name the field that it minds is tried without all of these."""
_DISPENSABLE = (*_EXTRAS, "max_tokens", "temperature", "top_p", "top_logprobs", "logprobs")


class Dialect:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._refused: frozenset[str] = frozenset()

    def stream(self, body: dict[str, Any], room_to_think: int, stop: Event) -> Generator[Any, None, None]:
        """`room_to_think` is the limit in tokens for a model that cannot be told not to."""
        refused = self._refused
        while True:
            sent = {name: value for name, value in body.items() if name not in refused}
            if "max_tokens" in refused:  # As by OpenAI's reasoning models.
                sent["max_completion_tokens"] = room_to_think if "reasoning_effort" in refused else body["max_tokens"]
            try:
                for event in self._endpoint.stream(_PATH, sent, stop):
                    self._refused = refused
                    yield event
                return
            except Refused as error:
                if not (error.is_about_the_request and (minded := _minded(str(error), sent))):
                    raise
                refused |= minded


def _minded(complaint: str, sent: dict[str, Any]) -> set[str]:
    named = set(re.findall(r"\w+", complaint)) & sent.keys()
    if named & {"response_format", "tools", "tool_choice"}:
        return set()
    return named.intersection(_DISPENSABLE) or sent.keys() & _EXTRAS

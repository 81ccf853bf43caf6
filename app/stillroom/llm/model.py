"""What the rest of Stillroom needs of a chat model."""

import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Sampling:
    max_tokens: int
    temperature: float = 0.0


@dataclass(frozen=True)
class CutOff:
    """Ends a reply that reached `max_tokens`, or the end of the context, before the model had finished."""


class ChatModel(Protocol):
    """Each method raises `Cancelled` within a second of `stop` being set."""

    @property
    def id(self) -> str: ...

    @property
    def loaded(self) -> bool: ...

    def load(self, stop: threading.Event) -> int:
        """Make the model ready, and return the size of its context in tokens."""

    def count(self, messages: Sequence[Message], stop: threading.Event) -> int:
        """The tokens that these messages take as a prompt."""

    def reply(
        self, messages: Sequence[Message], sampling: Sampling, stop: threading.Event
    ) -> Generator[str | CutOff, None, None]: ...

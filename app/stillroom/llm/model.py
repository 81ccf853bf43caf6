"""What the rest of Stillroom needs of a chat model."""

import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol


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


@dataclass(frozen=True)
class Choice:
    """Up to `most` of the options, in an order of the model's choosing; or the word `nothing`, which gives none."""

    options: tuple[str, ...]
    most: int
    nothing: str


class ChatModel(Protocol):
    """Each method raises `Cancelled` within a second of `stop` being set."""

    @property
    def id(self) -> str: ...

    @property
    def uses_tools(self) -> bool: ...

    @property
    def loaded(self) -> bool: ...

    def load(self, stop: threading.Event) -> int:
        """Make the model ready, and return the size of its context in tokens."""

    def count(self, messages: Sequence[Message], stop: threading.Event) -> int:
        """The tokens that these messages take as a prompt."""

    def reply(
        self, messages: Sequence[Message], sampling: Sampling, stop: threading.Event
    ) -> Generator[str | CutOff, None, None]: ...

    def choose(self, messages: Sequence[Message], choice: Choice, stop: threading.Event) -> list[str]:
        """Pick from `choice.options`. A last message from the assistant is continued, not answered."""

    def odds(self, messages: Sequence[Message], words: Sequence[str], stop: threading.Event) -> list[float]:
        """How likely the reply is to start with each of these words rather than another of them."""

    def fill(self, messages: Sequence[Message], schema: dict[str, Any], stop: threading.Event) -> str:
        """Write JSON that fits `schema`."""

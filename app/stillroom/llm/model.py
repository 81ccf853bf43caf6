"""What the rest of Stillroom needs of a chat model."""

import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str
    fixed: int | None = None
    """Up to this place in `content`, the prompt is the same for every question. It is read once, and kept on disk."""
    settled: int | None = None
    """Up to this place, the next prompt of its kind will be the same. It is kept in memory."""
    images: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Randomness:
    """How a token is drawn. At temperature 0 it is the likeliest."""

    temperature: float = 0.0
    top_p: float = 1.0
    top_k: int = 0
    """0 is no limit."""
    min_p: float = 0.0


THINKING = Randomness(0.6, 0.95)
"""For the thoughts of a model whose makers' advice is not known. With the likeliest token, they go round in circles."""


@dataclass(frozen=True)
class Sampling:
    max_tokens: int
    temperature: float = 0.0
    """Of the reply. A thought has the model's own settings."""
    think: bool = False


@dataclass(frozen=True)
class Thought:
    """More of what a reasoning model writes before its reply."""

    text: str


@dataclass(frozen=True)
class Ending:
    """The last item of a reply."""

    cut_off: bool = False
    """It reached `max_tokens`, or the end of the context, before the model had finished."""
    tokens_reused: int = 0
    tokens_read: int = 0
    tokens_written: int = 0
    tokens_per_second: float = 0.0
    looped: bool = False
    """It was cut off because it kept repeating itself."""


@dataclass(frozen=True)
class Loaded:
    context: int
    """In tokens."""
    reading_speed: float = 0.0
    """In tokens a second, as measured on this machine. 0 until there has been something to measure."""
    on_gpu: bool = False
    can_think: bool = False


@dataclass(frozen=True)
class Choice:
    """Up to `most` of the options, in an order of the model's choosing; or the word `nothing`, which gives none."""

    options: tuple[str, ...]
    most: int
    nothing: str
    of: str = "tools"
    """What the options are."""


@dataclass(frozen=True)
class Decision:
    json: str
    odds: float | None = None
    """That the model would write just this, of all that the schema allows. None if it cannot tell."""


Piece = str | Thought | Ending


class ChatModel(Protocol):
    """Each method raises `Cancelled` within a second of `stop` being set.

    A last message from the assistant is continued, not answered. Only `reply` ever thinks.
    """

    @property
    def id(self) -> str: ...

    @property
    def host(self) -> str | None:
        """Of the server that it runs on. None if it runs in this app."""

    @property
    def uses_tools(self) -> bool: ...

    @property
    def sees(self) -> bool: ...

    @property
    def loaded(self) -> bool: ...

    def load(self, stop: threading.Event) -> Loaded: ...

    def prepare(self, messages: Sequence[Message], stop: threading.Event, *, think: bool = False) -> None:
        """Have the fixed part of this prompt ready. Some templates begin otherwise if the model is to think."""

    def count(self, messages: Sequence[Message], stop: threading.Event) -> int:
        """The tokens that these messages take as a prompt."""

    def reply(
        self, messages: Sequence[Message], sampling: Sampling, stop: threading.Event
    ) -> Generator[Piece, None, None]: ...

    def choose(self, messages: Sequence[Message], choice: Choice, stop: threading.Event) -> list[str]: ...

    def fill(self, messages: Sequence[Message], schema: dict[str, Any], stop: threading.Event) -> str:
        """Write JSON that fits `schema`."""

    def decide(self, messages: Sequence[Message], schema: dict[str, Any], stop: threading.Event) -> Decision:
        """The same, for a schema that leaves only choices."""

    def likelihoods(self, messages: Sequence[Message], texts: Sequence[str], stop: threading.Event) -> list[float]:
        """How likely the model is to write each text next. A text takes one step, however many tokens it has."""

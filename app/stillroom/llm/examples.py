"""A small task that a model learns from a few examples. They are read once, and only the last line is new."""

import itertools
import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from stillroom.core.text import one_line, printable
from stillroom.llm.model import ChatModel, Choice, Message, Sampling

_MOST_CHARACTERS = 700


@dataclass(frozen=True)
class Examples:
    instructions: str
    given: str
    wanted: str
    """What the two sides of an example are called."""
    pairs: Sequence[tuple[str, str]]

    def warm(self, model: ChatModel, stop: threading.Event) -> None:
        model.prepare(self._messages(model, ""), stop)

    def choose(self, model: ChatModel, text: str, options: Sequence[str], stop: threading.Event) -> str:
        """The last option also stands for no opinion."""
        choice = Choice(tuple(options[:-1]), 1, options[-1], of=self.wanted.lower())
        return next(iter(model.choose(self._messages(model, text), choice, stop)), options[-1])

    def odds_of(self, reply: str, model: ChatModel, text: str, stop: threading.Event) -> float:
        return self._likelihoods([reply], model, text, stop)[0]

    def odds_of_yes(self, model: ChatModel, text: str, stop: threading.Event) -> float | None:
        """None if the model would say neither Yes nor No."""
        return self.odds_among(["Yes", "No"], model, text, stop).get("Yes")

    def odds_among(
        self, replies: Sequence[str], model: ChatModel, text: str, stop: threading.Event
    ) -> dict[str, float]:
        """Empty if the model would give none of them."""
        found = self._likelihoods(replies, model, text, stop)
        return {reply: each / sum(found) for reply, each in zip(replies, found, strict=False)} if any(found) else {}

    def write(self, model: ChatModel, text: str, most_tokens: int, stop: threading.Event) -> str:
        """One line."""
        line = ""
        with closing(model.reply(self._messages(model, text), Sampling(most_tokens), stop)) as reply:
            for piece in reply:
                line += piece if isinstance(piece, str) else ""
                if "\n" in line.lstrip():
                    break
        return printable(line.strip().partition("\n")[0]).strip()

    def _likelihoods(self, replies: Sequence[str], model: ChatModel, text: str, stop: threading.Event) -> list[float]:
        """A server begins a message with its reply, and a local model goes on after a colon."""
        texts = [reply if model.host else f" {reply}" for reply in replies]
        return model.likelihoods(self._messages(model, text), texts, stop)

    def _messages(self, model: ChatModel, text: str) -> list[Message]:
        text = abridged(text)
        if model.host:  # A server cannot continue a message.
            turns = [(Message("user", asked), Message("assistant", reply)) for asked, reply in self.pairs]
            return [Message("system", self.instructions), *itertools.chain(*turns), Message("user", text)]
        shown = "".join(f"{self.given}: {asked}\n{self.wanted}: {reply}\n\n" for asked, reply in self.pairs)
        last = Message("assistant", f"{shown}{self.given}: {text}\n{self.wanted}:", fixed=len(shown))
        return [Message("system", "Go on as in the examples."), Message("user", self.instructions), last]


def abridged(request: str) -> str:
    """What to do with a long pasted text is said at its start or at its end."""
    request, half = one_line(request), _MOST_CHARACTERS // 2
    return request if len(request) <= _MOST_CHARACTERS else f"{request[:half]} … {request[-half:]}"

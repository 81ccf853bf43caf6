"""Generate replies with llama.cpp. This is the service in the model's child process."""

import codecs
import functools
import math
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.llm import grammar
from stillroom.llm.checkpoints import Checkpoints, Mark
from stillroom.llm.context import TIMED_TOKENS, Context, shared_length
from stillroom.llm.model import Choice, Ending, Loaded, Message, Piece, Sampling
from stillroom.llm.sampling import sampler
from stillroom.llm.thoughts import ThoughtSplitter, open_thought
from stillroom.llm.weights import Weights
from stillroom.storage.cache import Cache

MOST_THOUGHT_TOKENS = 1024
_MOST_CONSTRAINED_TOKENS = 800


class Engine:
    def __init__(
        self,
        cancelled: threading.Event,
        path: Path,
        projector: Path | None,
        context_tokens: int,
        cache: Cache | None,
        gpu: bool,
    ) -> None:
        self._weights = Weights(path, gpu=gpu)
        self._context = Context(self._weights, context_tokens, cancelled)
        self._checkpoints = Checkpoints(self._context, cache, self._weights.identity)
        self._projector = projector

    def load(self) -> Loaded:
        if not self._context.reading_speed and not self._context.tokens:
            self._context.append(range(TIMED_TOKENS))
        return Loaded(self._context.size, self._context.reading_speed, self._weights.on_gpu)

    def prepare(self, messages: Sequence[Message]) -> None:
        prompt, marks = self._tokens(messages)
        self._checkpoints.read(prompt[: max(mark.tokens for mark in marks)], marks, outputs=0)

    def set_aside(self, aside: bool) -> None:
        self._checkpoints.set_aside(aside)

    def forget(self) -> None:
        self._checkpoints.forget()

    def count(self, messages: Sequence[Message]) -> int:
        if images := _images(messages):
            return int(self._vision.count(self._weights.template.render(messages), images))
        return len(self._tokens(messages)[0])

    def reply(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[Piece]:
        weights, context = self._weights, self._context
        reused, length = self._read(messages, think=sampling.think)
        splitter = ThoughtSplitter(open_thought(weights.template.render(messages, think=sampling.think)))
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        room, written, thought, started = context.size - length, 0, 0, time.monotonic()
        with sampler(weights, context, sampling) as sample:
            while (cut_off := written >= min(room, thought + sampling.max_tokens)) is False:
                if splitter.closing and thought >= min(MOST_THOUGHT_TOKENS, room // 2):
                    tokens = weights.tokenize(f"\n{splitter.closing}\n\n", start=False)
                elif weights.ends_turn((tokens := [sample()])[0]):
                    break
                written += len(tokens)
                thought = written if splitter.closing else thought
                yield from splitter.feed(decoder.decode(b"".join(map(weights.piece, tokens))))
                context.append(tokens)
        yield from splitter.flush()
        yield Ending(cut_off, reused, length - reused, written, written / max(time.monotonic() - started, 1e-6))

    def choose(self, messages: Sequence[Message], choice: Choice) -> list[str]:
        text = self._constrained(messages, grammar.for_choice(choice)).strip()
        return [] if text == choice.nothing else text.split(grammar.SEPARATOR)

    def fill(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        return self._constrained(messages, grammar.for_schema(schema))

    def likelihood(self, messages: Sequence[Message], text: str) -> float:
        wanted = self._weights.tokenize(text, start=False)
        self._read(messages, after=wanted[:-1], outputs=len(wanted))
        rows = (self._context.logits(place) for place in range(-len(wanted), 0))
        return math.exp(sum(row[token] - np.logaddexp.reduce(row) for row, token in zip(rows, wanted, strict=True)))

    def _constrained(self, messages: Sequence[Message], source: str) -> str:
        """What the grammar dictates is read in a batch with whatever comes before it, and costs no step."""
        guide = grammar.Guide(self._grammar_tokenizer, source)
        written = guide.forced()
        limit = min(self._context.size - self._read(messages, after=written)[1], _MOST_CONSTRAINED_TOKENS)
        with sampler(self._weights, self._context, Sampling(limit)) as sample:
            while not guide.finished:
                if len(written) >= limit:
                    raise InvalidInput(f"The call grew longer than {limit:,} tokens. Keep it shorter.")
                guide.mask(self._context.logits())
                guide.take(tokens := [sample()])
                written += (tokens := tokens + guide.forced())
                if not guide.finished:
                    self._context.append(tokens)
        return b"".join(map(self._weights.piece, written)).decode(errors="replace")

    def _read(
        self, messages: Sequence[Message], *, after: Sequence[int] = (), outputs: int = 1, think: bool = False
    ) -> tuple[int, int]:
        """Return how many tokens were there already, and how many there are now."""
        prompt, marks = self._tokens(messages, think)
        length = self.count(messages) if (images := _images(messages)) else len(prompt) + len(after)
        if length >= self._context.size:
            raise InvalidInput(f"The prompt has {length:,} tokens; the model takes {self._context.size:,}.")
        if images:
            self._vision.read(self._context, self._weights.template.render(messages, think=think), images)
            return 0, length
        return self._checkpoints.read([*prompt, *after], marks, outputs), length

    def _tokens(self, messages: Sequence[Message], think: bool = False) -> tuple[list[int], list[Mark]]:
        template, tokenize = self._weights.template, self._weights.tokenize
        prompt, marks = tokenize(template.render(messages, think=think)), []
        for number, message in enumerate(messages):
            for place, on_disk in ((message.fixed, True), (message.settled, False)):
                if place is not None:  # Its last token might merge with whatever follows.
                    start = tokenize(template.render_up_to(messages, number, place, think=think))[:-1]
                    marks.append(Mark(shared_length(start, prompt), on_disk))
        return prompt, marks

    @functools.cached_property
    def _grammar_tokenizer(self) -> Any:
        return grammar.tokenizer_for(self._weights)

    @functools.cached_property
    def _vision(self) -> Any:
        from stillroom.llm.vision import Vision

        if self._projector is None:
            raise StillroomError("This model cannot see images.")
        return Vision(self._projector, self._weights)


def _images(messages: Sequence[Message]) -> list[bytes]:
    return [image for message in messages for image in message.images]

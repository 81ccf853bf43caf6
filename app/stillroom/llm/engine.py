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
from stillroom.llm.checkpoints import Checkpoints
from stillroom.llm.context import TIMED_TOKENS, Context
from stillroom.llm.drafting import Drafter
from stillroom.llm.encoding import Target
from stillroom.llm.model import Choice, Decision, Ending, Loaded, Message, Piece, Randomness, Sampling
from stillroom.llm.sampling import is_looping, likeliest_by_text, odds_of_text, rivals_in, sampler
from stillroom.llm.thoughts import MARKERS, ThoughtSplitter, open_thought
from stillroom.llm.weights import Weights
from stillroom.storage.cache import Cache

THOUGHT_TOKENS, THOUGHT_SECONDS = 1024, 30
"""A thought is ended once it has taken both, or half of the room that the prompt has left."""
_REPLY_MIN_P = 0.1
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
        thinking: Randomness | None = None,
    ) -> None:
        self._weights = Weights(path, gpu=gpu)
        self._encoding, self._vocabulary = self._weights.encoding(), self._weights.vocabulary
        self._thinking = thinking or self._weights.advised_for_thinking()
        self._context = Context(self._weights, context_tokens, cancelled)
        self._checkpoints = Checkpoints(self._context, cache, self._weights.identity)
        self._projector = projector

    def load(self) -> Loaded:
        if not self._context.reading_speed and not self._context.tokens:
            self._context.append(range(TIMED_TOKENS))
        return Loaded(
            self._context.size, self._context.reading_speed, self._weights.on_gpu, self._encoding.template.reasons
        )

    def prepare(self, messages: Sequence[Message], think: bool) -> None:
        prompt, marks = self._encoding.prompt(messages, think=think)
        self._checkpoints.read(prompt[: max(mark.tokens for mark in marks)], marks, outputs=0)

    def set_aside(self, aside: bool) -> None:
        self._checkpoints.set_aside(aside)

    def forget(self) -> None:
        self._checkpoints.forget()

    def count(self, messages: Sequence[Message]) -> int:
        if images := _images(messages):
            return int(self._vision.count(self._encoding.template.render(messages), images))
        return len(self._encoding.prompt(messages)[0])

    def reply(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[Piece]:
        vocabulary, context = self._vocabulary, self._context
        reused, length = self._read(messages, think=sampling.think)
        splitter = ThoughtSplitter(open_thought(self._encoding.template.render(messages, think=sampling.think)))
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        room, written, thought, started, looped = context.size - length, list[int](), 0, time.monotonic(), False
        drafter = Drafter(context, guesses=self._weights.can_forget and not _images(messages))

        def has_thought_enough() -> bool:
            is_long = thought >= THOUGHT_TOKENS and time.monotonic() - started > THOUGHT_SECONDS
            return is_long or thought >= room // 2 or is_looping(written)

        def has_just_opened_a_thought() -> bool:
            return len(written) == 1 and vocabulary.piece(written[0]).decode(errors="replace") in MARKERS

        with (
            sampler(context, Randomness(sampling.temperature, min_p=_REPLY_MIN_P)) as next_of_reply,
            # At temperature 0 the same question is to get the same answer, and so the same thought.
            sampler(context, self._thinking, seed=None if sampling.temperature else 0) as next_of_thought,
        ):
            while not (cut_off := looped or len(written) >= min(room, thought + sampling.max_tokens)):
                if splitter.closing and has_thought_enough():
                    tokens = vocabulary.continuation(f"\n{splitter.closing}\n\n")
                elif sampling.think and has_just_opened_a_thought():
                    tokens = vocabulary.continuation("\n")  # Left to itself, it may go on as when it is not to think.
                else:
                    tokens = [(next_of_thought if splitter.closing else next_of_reply)(drafter.place)]
                    if vocabulary.ends_turn(tokens[0]):
                        break
                written += tokens
                thought = len(written) if splitter.closing else thought
                looped = is_looping(written[thought:])
                yield from splitter.feed(decoder.decode(b"".join(map(vocabulary.piece, tokens))))
                drafter.append(tokens)
        yield from splitter.flush()
        speed = len(written) / max(time.monotonic() - started, 1e-6)
        yield Ending(cut_off, reused, length - reused, len(written), speed, looped)

    def choose(self, messages: Sequence[Message], choice: Choice) -> list[str]:
        text = self._constrained(messages, grammar.for_choice(choice)).json.strip()
        return [] if text == choice.nothing else text.split(grammar.SEPARATOR)

    def fill(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        return self.decide(messages, schema).json

    def decide(self, messages: Sequence[Message], schema: dict[str, Any]) -> Decision:
        return self._constrained(messages, grammar.for_schema(schema))

    def likelihoods(self, messages: Sequence[Message], texts: Sequence[str]) -> list[float]:
        found, marks, read = [], self._encoding.prompt(messages)[1], None
        for target in (self._encoding.target(messages, text) for text in texts):
            self._require_room(len(target.tokens))
            if read != (read := (target.tokens, len(target.steps))):  # Texts of one token all take the same step.
                self._checkpoints.read(target.tokens, marks, len(target.steps))
            found.append(self._likelihood(target))
        return found

    def _likelihood(self, target: Target) -> float:
        total = 0.0
        for number, tokens in enumerate(target.steps):
            row = self._context.logits(number - len(target.steps))
            total += np.logaddexp.reduce(row[tokens]) - np.logaddexp.reduce(
                row[target.given] if target.given and not number else row
            )
        return math.exp(total)

    def _constrained(self, messages: Sequence[Message], source: str) -> Decision:
        """What the grammar dictates is read in a batch with whatever comes before it, and costs no step.

        It stops as soon as the grammar would let it.
        """
        guide, piece = grammar.Guide(self._grammar_tokenizer, source), self._vocabulary.piece
        written = guide.forced()
        limit = min(self._context.size - self._read(messages, after=written)[1], _MOST_CONSTRAINED_TOKENS)
        tokens, steps = list[int](), list[tuple[int, dict[int, float]]]()
        while not (guide.finished or guide.may_end):
            if len(written) >= limit:
                raise InvalidInput(f"The call grew longer than {limit:,} tokens. Keep it shorter.")
            self._context.append(tokens)
            guide.mask(logits := self._context.logits())
            steps.append((len(written), rivals_in(logits)))
            guide.take(tokens := [likeliest_by_text(logits, piece)])
            written += (tokens := tokens + guide.forced())
        text = b"".join(map(piece, written)).decode(errors="replace")
        return Decision(text.rstrip("\n"), odds_of_text(written, steps, piece))

    def _read(self, messages: Sequence[Message], *, after: Sequence[int] = (), think: bool = False) -> tuple[int, int]:
        """Return how many tokens were there already, and how many there are now."""
        prompt, marks = self._encoding.prompt(messages, think=think)
        self._require_room(
            length := self.count(messages) if (images := _images(messages)) else len(prompt) + len(after)
        )
        if images:
            self._vision.read(self._context, self._encoding.template.render(messages, think=think), images)
            return 0, length
        return self._checkpoints.read([*prompt, *after], marks), length

    def _require_room(self, length: int) -> None:
        if length >= self._context.size:
            raise InvalidInput(f"The prompt has {length:,} tokens; the model takes {self._context.size:,}.")

    @functools.cached_property
    def _grammar_tokenizer(self) -> Any:
        return grammar.tokenizer_for(self._vocabulary)

    @functools.cached_property
    def _vision(self) -> Any:
        from stillroom.llm.vision import Vision

        if self._projector is None:
            raise StillroomError("This model cannot see images.")
        return Vision(self._projector, self._weights)


def _images(messages: Sequence[Message]) -> list[bytes]:
    return [image for message in messages for image in message.images]

"""Generate replies with llama.cpp. This is the service in the model's child process."""

import codecs
import functools
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np

from stillroom.core.errors import InvalidInput
from stillroom.llm import grammar
from stillroom.llm.context import Context
from stillroom.llm.model import Choice, CutOff, Message, Sampling
from stillroom.llm.weights import Weights

_MOST_CONSTRAINED_TOKENS = 800


class Engine:
    def __init__(self, cancelled: threading.Event, path: Path, context_tokens: int) -> None:
        self._weights = Weights(path)
        self._context = Context(self._weights, context_tokens, cancelled)

    def context_size(self) -> int:
        return self._context.size

    def count(self, messages: Sequence[Message]) -> int:
        return len(self._prompt(messages))

    def reply(self, messages: Sequence[Message], sampling: Sampling) -> Iterator[str | CutOff]:
        room = self._read(messages, lane="writing")
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with self._sampler(sampling) as sampler:
            for _ in range(min(room, sampling.max_tokens)):
                token = llama_cpp.llama_sampler_sample(sampler, self._context.handle, -1)
                if self._weights.ends_turn(token):
                    return
                if text := decoder.decode(self._weights.piece(token)):
                    yield text
                self._context.append([token])
        yield CutOff()

    def choose(self, messages: Sequence[Message], choice: Choice) -> list[str]:
        text = self._constrained(messages, grammar.for_choice(choice), lane="choosing").strip()
        return [] if text == choice.nothing else text.split(grammar.SEPARATOR)

    def odds(self, messages: Sequence[Message], words: Sequence[str]) -> list[float]:
        self._read(messages, lane="writing")
        logits = self._logits()[[self._weights.first_token(word) for word in words]]
        weights = np.exp(logits - logits.max())
        return [float(share) for share in weights / weights.sum()]

    def fill(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        return self._constrained(messages, grammar.for_schema(schema), lane="writing")

    def _constrained(self, messages: Sequence[Message], source: str, lane: str) -> str:
        guide = grammar.Guide(self._grammar_tokenizer, source)
        limit = min(self._read(messages, lane), _MOST_CONSTRAINED_TOKENS)
        written: list[int] = []
        with self._sampler(Sampling(limit)) as sampler:
            while len(written) < limit:
                if not (tokens := guide.forced()):
                    guide.mask(self._logits())
                    tokens = [llama_cpp.llama_sampler_sample(sampler, self._context.handle, -1)]
                    guide.take(tokens)
                    tokens += guide.forced()  # What the grammar dictates is read in one batch.
                written += tokens
                if guide.finished:
                    return b"".join(map(self._weights.piece, written)).decode(errors="replace")
                self._context.append(tokens)
        raise InvalidInput(f"The call grew longer than {limit:,} tokens. Keep it shorter.")

    def _logits(self) -> Any:
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._context.handle, -1), (self._weights.size,))

    @functools.cached_property
    def _grammar_tokenizer(self) -> Any:
        return grammar.tokenizer_for(self._weights)

    def _read(self, messages: Sequence[Message], lane: str) -> int:
        """Return how many more tokens fit."""
        prompt = self._prompt(messages)
        if len(prompt) >= self._context.size:
            raise InvalidInput(f"The prompt has {len(prompt):,} tokens; the model takes {self._context.size:,}.")
        self._context.switch(lane)
        self._context.read(prompt)
        return self._context.size - len(prompt)

    def _prompt(self, messages: Sequence[Message]) -> list[int]:
        return self._weights.tokenize(self._weights.template.render(messages))

    @contextmanager
    def _sampler(self, sampling: Sampling) -> Iterator[Any]:
        # Small models fall into loops. DRY resists only long repeats within the reply, so figures stay as they are.
        steps = [
            llama_cpp.llama_sampler_init_dry(self._weights.vocabulary, 0.8, 1.75, 12, sampling.max_tokens, None, 0)
        ]
        if sampling.temperature:
            steps += [
                llama_cpp.llama_sampler_init_min_p(0.1, 1),
                llama_cpp.llama_sampler_init_temp(sampling.temperature),
                llama_cpp.llama_sampler_init_dist(llama_cpp.LLAMA_DEFAULT_SEED),
            ]
        else:
            steps.append(llama_cpp.llama_sampler_init_greedy())
        chain = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
        for step in steps:
            llama_cpp.llama_sampler_chain_add(chain, step)
        try:
            yield chain
        finally:
            llama_cpp.llama_sampler_free(chain)

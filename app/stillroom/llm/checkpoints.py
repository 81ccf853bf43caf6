"""Saved states of the context, so that no part of a prompt is read twice. Used in a child process.

A state is restored whole and then extended, which also suits hybrid models: they cannot forget the end of a prompt.
"""

from collections.abc import Sequence

from stillroom.llm.context import Context
from stillroom.llm.encoding import Mark
from stillroom.storage.cache import Cache

MOST_BYTES = 320_000_000
_ALWAYS_KEPT = 2
"""Of the states that are not on disk: the chat's, and that of a side call."""

_Tokens = tuple[int, ...]


class Checkpoints:
    def __init__(self, context: Context, cache: Cache | None, model_identity: str) -> None:
        self._context = context
        self._cache = cache
        self._identity = model_identity
        self._states: dict[_Tokens, bytes | bytearray] = {}
        """The most recently used last."""
        self._fixed = set[_Tokens]()
        self._aside: list[_Tokens] = []

    def read(self, prompt: Sequence[int], marks: Sequence[Mark], outputs: int = 1) -> int:
        """Make `prompt` the content of the context, and return how much of it did not have to be read."""
        context, known = self._context, tuple(prompt[: len(prompt) - outputs])  # The others are read for their logits.
        marks = sorted(mark for mark in marks if 0 < mark.tokens <= len(known))
        self._resume(known, fixed := [known[: mark.tokens] for mark in marks if mark.on_disk])
        reused = len(context.tokens)
        for mark in marks:
            if mark.tokens >= len(context.tokens) and (start := known[: mark.tokens]) not in self._states:
                context.append(start[len(context.tokens) :], outputs=0)
                self._make_room(start, context.state_bytes)
                self._states[start] = state = context.save()
                if start in fixed and self._cache:
                    self._cache.put(self._name(start), state)
        context.append(prompt[len(context.tokens) :], outputs)
        return reused

    def forget(self) -> None:
        """Keep only the fixed starts, which hold no word of a document or a chat. No other state is ever on disk."""
        self._states = {start: state for start, state in self._states.items() if start in self._fixed}
        self._context.wipe()

    def set_aside(self, aside: bool) -> None:
        """Free the memory of the states that are on disk too, or take them in again."""
        if (cache := self._cache) is None:
            return
        if aside:
            self._aside += [start for start in self._states if start in self._fixed and cache.size(self._name(start))]
            self._states = {start: state for start, state in self._states.items() if start not in self._aside}
        while not aside and self._aside:
            self._fetch(self._aside.pop(0))

    def _resume(self, known: _Tokens, fixed: Sequence[_Tokens]) -> None:
        self._fixed.update(fixed)
        for start in fixed:
            self._fetch(start)
        best = max((start for start in self._states if known[: len(start)] == start), key=len, default=())
        if best:
            self._states[best] = self._states.pop(best)
        if len(best) > (live := self._context.reusable(known)):
            self._context.restore(best, self._states[best])
        else:
            self._context.keep(live)

    def _fetch(self, start: _Tokens) -> None:
        if start not in self._states and self._cache and (size := self._cache.size(self._name(start))):
            self._make_room(start, size)
            if state := self._cache.get(self._name(start)):
                self._states[start] = state

    def _make_room(self, tokens: _Tokens, size: int) -> None:
        """For the state of these tokens. It is done beforehand, so that the peak of memory stays low."""
        for old in [old for old in self._states if tokens[: len(old)] == old and old not in self._fixed]:
            del self._states[old]
        passing = [each for each in (*self._states, tokens) if each not in self._fixed]
        for old in [each for each in self._states if each not in passing[-_ALWAYS_KEPT:]]:
            if sum(map(len, self._states.values())) + size > MOST_BYTES:
                del self._states[old]

    def _name(self, tokens: _Tokens) -> bytes:
        return f"{self._identity} {tokens}".encode()

"""Pick the next token. Used in a child process.

Nothing here looks at what has been written. A penalty on repeats would push a model away from copying a figure, a
name or a quote, so a reply that goes round in circles is ended instead.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from stillroom.llm.context import Context
from stillroom.llm.model import Randomness

_RIVALS = 64
_LOOP_TOKENS, _LOOP_ROUNDS, _LONGEST_ROUND = 120, 4, 120
"""A loop is at least so long, and has been gone round so often. A table may well repeat a cell a dozen times."""


@contextmanager
def sampler(context: Context, randomness: Randomness, *, seed: int | None = None) -> Iterator[Callable[[int], int]]:
    """It is given the place of the logits."""
    steps = (
        [llama_cpp.llama_sampler_init_greedy()]
        if not randomness.temperature
        else [
            llama_cpp.llama_sampler_init_top_k(randomness.top_k),
            llama_cpp.llama_sampler_init_min_p(randomness.min_p, 1),
            llama_cpp.llama_sampler_init_temp(randomness.temperature),
            llama_cpp.llama_sampler_init_top_p(randomness.top_p, 1),
            llama_cpp.llama_sampler_init_dist(llama_cpp.LLAMA_DEFAULT_SEED if seed is None else seed),
        ]
    )
    chain = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
    for step in steps:
        llama_cpp.llama_sampler_chain_add(chain, step)
    try:
        yield lambda place: int(llama_cpp.llama_sampler_sample(chain, context.handle, place))
    finally:
        llama_cpp.llama_sampler_free(chain)


def likeliest_by_text(logits: NDArray[np.float32], piece: Callable[[int], bytes]) -> int:
    """Byte by byte, go where the most probability is. An ending that is spread over several tokens counts as one."""
    odds = rivals_in(logits)
    rivals, place = {token: piece(token) for token in odds}, 0
    while len(set(rivals.values())) > 1:
        shares: dict[bytes, float] = {}
        for token, text in rivals.items():
            shares[text[place : place + 1]] = shares.get(text[place : place + 1], 0) + odds[token]
        byte = max(shares, key=shares.__getitem__)
        rivals, place = {token: text for token, text in rivals.items() if text[place : place + 1] == byte}, place + 1
    return max(rivals, key=odds.__getitem__)


def rivals_in(logits: NDArray[np.float32]) -> dict[int, float]:
    """The likeliest tokens, each with its probability among them."""
    count = min(_RIVALS, len(logits))
    best = [int(token) for token in np.argpartition(logits, -count)[-count:] if np.isfinite(logits[token])]
    odds = np.exp(logits[best] - logits[best].max())
    return dict(zip(best, map(float, odds / odds.sum()), strict=True))


def odds_of_text(
    written: Sequence[int], steps: Sequence[tuple[int, dict[int, float]]], piece: Callable[[int], bytes]
) -> float:
    """Each step has its place in `written`, and its rivals. One that only splits the same text otherwise is none."""
    total, pieces = 1.0, list(map(piece, written))
    for place, rivals in steps:
        rest = b"".join(pieces[place:])
        total *= sum(odds for token, odds in rivals.items() if rest.startswith(piece(token).rstrip(b"\n")))
    return total


def is_looping(tokens: Sequence[int]) -> bool:
    for period in range(1, _LONGEST_ROUND + 1):
        length = max(_LOOP_TOKENS, _LOOP_ROUNDS * period)
        if length > len(tokens):
            break
        if tokens[-1] == tokens[-1 - period] and tokens[-length:-period] == tokens[-length + period :]:
            return True
    return False

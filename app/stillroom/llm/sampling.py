"""Pick the next token. Used in a child process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import llama_cpp

from stillroom.llm.context import Context
from stillroom.llm.model import Sampling
from stillroom.llm.weights import Weights


@contextmanager
def sampler(weights: Weights, context: Context, sampling: Sampling) -> Iterator[Callable[[], int]]:
    # Small models fall into loops. DRY resists only long repeats within the reply, so figures stay as they are.
    steps = [llama_cpp.llama_sampler_init_dry(weights.vocabulary, 0.8, 1.75, 12, sampling.max_tokens, None, 0)]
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
        yield lambda: int(llama_cpp.llama_sampler_sample(chain, context.handle, -1))
    finally:
        llama_cpp.llama_sampler_free(chain)

"""Hold a model's output to a grammar, with llguidance. Used in the model's child process.

llama.cpp's own grammars test the whole vocabulary at each token, and an invalid one can crash the process.
"""

import json
from typing import Any

import numpy as np
from llguidance import LLMatcher, LLTokenizer
from llguidance.llamacpp import lltokenizer_from_vocab
from numpy.typing import NDArray

from stillroom.core.errors import InvalidInput
from stillroom.llm.model import Choice
from stillroom.llm.vocabulary import Vocabulary

SEPARATOR = ", "


def tokenizer_for(vocabulary: Vocabulary) -> LLTokenizer:
    return lltokenizer_from_vocab(vocabulary.handle)


def for_choice(choice: Choice) -> str:
    """The rest of a line. Its line feed may come in one token with any white space after it."""
    more = f' ("{SEPARATOR}" OPTION){{0,{choice.most - 1}}}' if choice.most > 1 else ""
    return LLMatcher.grammar_from_lark(
        f'start: LINE\nLINE: " " ({json.dumps(choice.nothing)} | OPTION{more}) "\\n" /\\s*/\n'
        f"OPTION: {' | '.join(map(json.dumps, choice.options))}"
    )


def for_schema(schema: dict[str, Any]) -> str:
    """Line feeds may follow. Many vocabularies have one token for `"]}` and a line feed, and a model that may not
    write it adds items and fields that it did not mean to.
    """
    # One fixed way of spacing, so that keys and punctuation are forced, and cost no step of the model.
    spacing = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "lenient": True}
    whole = json.dumps({"additionalProperties": False, **schema, "x-guidance": spacing})
    return LLMatcher.grammar_from_lark(f"start: value /\\n+/?\nvalue: %json {whole}")


class Guide:
    def __init__(self, tokenizer: LLTokenizer, grammar: str) -> None:
        self._matcher = LLMatcher(tokenizer, grammar, log_level=0)
        self._check()

    @property
    def finished(self) -> bool:
        return self._matcher.is_stopped()

    @property
    def may_end(self) -> bool:
        return self._matcher.is_accepting()

    def forced(self) -> list[int]:
        """Take and return the tokens that must come next."""
        tokens = self._matcher.compute_ff_tokens()
        self.take(tokens)
        return tokens

    def mask(self, logits: NDArray[np.float32]) -> None:
        allowed = np.frombuffer(self._matcher.compute_logit_bias(), np.uint8)
        logits[allowed[: len(logits)] == 0] = -np.inf

    def take(self, tokens: list[int]) -> None:
        if tokens:
            self._matcher.consume_tokens(tokens)
            self._check()

    def _check(self) -> None:
        if self._matcher.is_error():
            raise InvalidInput(f"The tool's schema cannot be followed: {self._matcher.get_error().splitlines()[0]}")

"""The examples from which a model learns to choose tools, in `resources/prompts/plan-examples.txt`."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from stillroom.core.paths import RESOURCES
from stillroom.knowledge.terms import tokens
from stillroom.solvers.library import SEARCH

NOTHING = "none"


@dataclass(frozen=True)
class Example:
    request: str
    tools: tuple[str, ...]

    def __str__(self) -> str:
        return f"Request: {self.request}\nTools: {', '.join(self.tools) or NOTHING}\n\n"


@functools.cache
def examples() -> list[list[Example]]:
    """Those that are always shown, and the pool."""
    text = re.sub(r"(?m)^#.*\n", "", (RESOURCES / "prompts" / "plan-examples.txt").read_text(encoding="utf-8"))
    return [
        [
            Example(asked.replace(" // ", "\nDone: "), () if tools == NOTHING else tuple(tools.split(", ")))
            for asked, tools in (line.split(" => ") for line in group.splitlines())
        ]
        for group in text.split("\n\n")
    ]


@functools.cache
def words_for_tools(names: frozenset[str]) -> frozenset[str]:
    """The stems that these tools' names and examples have, and no example of a plain question."""
    both = [each for group in examples() for each in group if names >= set(each.tools)]
    plain = stems_in(each.request for each in both if each.tools == (SEARCH,))
    return stems_in([*(name.replace("_", " ") for name in names), *(each.request for each in both)]) - plain


def stems_in(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(stem for text in tokens(texts) for stem in text)

"""What a solver has to work with, and what makes a kind of question."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from stillroom.core.citation import Passage
from stillroom.encoders.base import Embedder
from stillroom.evidence.checking.weighing import Reader
from stillroom.evidence.excerpts import Sentence
from stillroom.llm.model import ChatModel, Loaded, Message
from stillroom.solvers.findings import Finding, Form
from stillroom.solvers.library import Library
from stillroom.solvers.question import Question
from stillroom.solvers.steps import Steps
from stillroom.solvers.tuning import CHARACTERS_PER_TOKEN, TUNING

Ranker = Callable[[str, Sequence[str], threading.Event], list[float]]
"""Is given a question and some texts, and says from 0 to 1 how well each answers it."""


def is_slow_reader(model: Loaded) -> bool:
    """Only such a model is spared work by the encoders. Any other decides everything itself."""
    return 0 < model.reading_speed < TUNING.slow_speed


@dataclass(frozen=True)
class Budget:
    """How much the model may read. On a CPU, each token is time that the user waits."""

    model: Loaded
    most_tokens: int
    """The user's setting."""
    looks_further: bool = False

    def characters(self, least_tokens: float) -> int:
        tokens = min(self.most_tokens, least_tokens * max(1, self.model.reading_speed / TUNING.tokens_of_a_second))
        tokens *= TUNING.further if self.looks_further else 1
        return int(min(tokens, self.model.context // 2) * CHARACTERS_PER_TOKEN)

    @property
    def is_tight(self) -> bool:
        return is_slow_reader(self.model) and not self.looks_further

    @property
    def characters_of_a_moment(self) -> int:
        """So much is read even where less would do."""
        return int(self.model.reading_speed * TUNING.moment_seconds * CHARACTERS_PER_TOKEN)

    @property
    def thinks(self) -> bool:
        """A model that is to think decides in its own words, and not by its first odds."""
        return self.looks_further and self.model.can_think


@dataclass(frozen=True)
class SearchMeans:
    """All that is needed to find the best sentences, which takes no chat model."""

    library: Library
    embedder_for: Callable[[Sequence[Passage]], Embedder]
    budget: Budget
    stop: threading.Event
    rank: Ranker | None = None


@dataclass(frozen=True, kw_only=True)
class Means(SearchMeans):
    model: ChatModel
    prompt: Callable[[Sequence[Sentence], str], list[Message]]
    """Is given excerpts and what to ask of them. It begins as the answer's prompt will, so they are read once."""
    entailment: Reader | None
    statements: dict[str, str] = field(default_factory=dict)
    """The statement that each question for a yes or a no comes to. Many documents that are asked it share one."""

    def odds(self, shown: Sequence[Sentence], asked: str, replies: Sequence[str]) -> list[float] | None:
        """Of each reply among these. None if the model would give none of them."""
        found = self.model.likelihoods(self.prompt(shown, asked), replies, self.stop)
        return [each / sum(found) for each in found] if any(found) else None


@dataclass(frozen=True)
class Kind:
    examples: Mapping[str, str]
    """Requests, each with a word for the answer that it wants. The model chooses among those words."""
    solve: Callable[[Question, Means], Steps[Finding]]
    is_possible: Callable[[Question], bool] = lambda question: True
    is_a_lookup: bool = False
    """It asks for a single fact, so a request of this kind seldom wants a tool."""
    of_mail: Form | None = None
    """What the model is to write, if messages are to answer a request of this kind."""

"""Have the model tell what kind of answer a request wants."""

import itertools
import threading

from stillroom.llm.examples import Examples
from stillroom.llm.model import ChatModel
from stillroom.solvers.kinds import GENERAL, KINDS
from stillroom.solvers.means import Kind
from stillroom.solvers.question import Question


def kind_of(question: Question, model: ChatModel, stop: threading.Event) -> Kind:
    if not model.uses_tools:
        return GENERAL
    possible = {kind.name: kind for kind in (*KINDS, GENERAL) if kind.is_possible(question)}
    return possible.get(examples_of_kinds().choose(model, question.typed, list(possible), stop), GENERAL)


def examples_of_kinds() -> Examples:
    """The kinds take turns, so that the last examples favour none."""
    kinds = (*KINDS, GENERAL)
    listed = "\n".join(f"- {kind.name}: {kind.description}" for kind in kinds)
    in_turn = itertools.zip_longest(*([(example, kind.name) for example in kind.examples] for kind in kinds))
    pairs = [pair for turn in in_turn for pair in turn if pair]
    return Examples(f"Say what kind of answer each request wants. The kinds are:\n{listed}", "Request", "Kind", pairs)

"""Have the model tell what kind of answer a request wants."""

import itertools
import threading

from stillroom.llm.examples import Examples
from stillroom.llm.model import ChatModel
from stillroom.solvers.kinds import GENERAL, KINDS
from stillroom.solvers.means import Kind
from stillroom.solvers.question import Question
from stillroom.solvers.tuning import TUNING

_NONE = "none"
_ASKS_TO_VERIFY = Examples(
    "Copy the words with which the user asks for a statement to be verified. A plain question has none.",
    "Request",
    "Words",
    [
        ("Does the Marlow lease require the tenant to paint the walls?", _NONE),
        ("Verify that the warranty lasts two years", "Verify that"),
        ("Am I right that contractors get no sick pay?", "Am I right that"),
        ("Were Lund and Okoye both chemists?", _NONE),
        ("Is the bank entitled to call in the Ferris loan?", _NONE),
        ("Someone told me the deposit is 500 pounds. Is that correct?", "Is that correct"),
        ("Under the supply contract, is there a ban on resale?", _NONE),
        ("True or false: the fee is due in advance", "True or false"),
        ("Do our travel rules allow first class?", _NONE),
    ],
)


class Understanding:
    """Of one turn. Both the choice of tools and the choice of a solver need the kind, and the model is asked once."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._told: dict[tuple[str, ...], Kind] = {}

    def kind_of(self, question: Question, model: ChatModel) -> Kind:
        if not model.uses_tools:
            return GENERAL
        kinds = (kind for kind in (*KINDS, GENERAL) if kind.is_possible(question))
        possible = {word: kind for kind in kinds for word in kind.examples.values()}
        if (asked := (question.typed, *possible)) not in self._told:
            word = examples_of_kinds().choose(model, question.typed, list(possible), self._stop)
            self._told[asked] = possible.get(word, GENERAL)
        return self._told[asked]


def states_no_claim(request: str, model: ChatModel, stop: threading.Event) -> bool:
    """Any question for a yes or a no looks like a claim to check."""
    return _ASKS_TO_VERIFY.odds_of(_NONE, model, request, stop) >= TUNING.clear_odds


def examples_of_kinds() -> Examples:
    """The kinds take turns, and the commonest comes last, where a small model heeds it most."""
    in_turn = itertools.zip_longest(*(kind.examples.items() for kind in (*KINDS, GENERAL)))
    pairs = [pair for turn in in_turn for pair in turn if pair]
    return Examples("Say what type of answer each request wants.", "Request", "Kind", pairs)

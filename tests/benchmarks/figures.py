"""How often every input of a labelled calculation is among the figures that the model may choose from.

python -m tests.benchmarks.figures FOLDER [LIBRARY]

The arguments are those of `stages`. No chat model has a part: in a chat, an earlier turn is taken to have used its
labelled inputs.
"""

import os
import re
import sys
import threading
from collections import Counter
from dataclasses import replace
from decimal import Decimal

from stillroom.agent.documents_meant import Unclear, question_of
from stillroom.agent.events import Exchange
from stillroom.agent.request import Request
from stillroom.agent.retrieval import retrieve
from stillroom.core.calculation import Operation, Term
from stillroom.llm.model import Loaded
from stillroom.llm.options import ModelOptions
from stillroom.solvers.candidates import candidates_for
from stillroom.solvers.library import Library
from stillroom.solvers.means import Budget, SearchMeans
from stillroom.solvers.reading import read_for
from stillroom.tools.tool import Caller
from tests.benchmarks.stages import main, result_of

CONSTANTS = {0, 1, 2, 3, 4, 5, 100, 1000, 1_000_000}


def inputs_of(turn):
    written = re.findall(r"(?<![\w.])\d[\d,]*(?:\.\d+)?|(?<!\d)\.\d+", turn["derivation"])
    return {Decimal(each.replace(",", "")) for each in written} - CONSTANTS


def score(workspace, chats):
    stop, options, tally = threading.Event(), ModelOptions(), Counter()
    for chat in chats:
        history, in_view = [], ()
        for turn in (each for each in chat["turns"] if each.get("derivation") and inputs_of(each)):
            caller = replace(Caller(workspace.user, typed=turn["question"]), in_view=in_view)
            request = Request(caller, turn["question"], history, None, options, workspace.setups.named(workspace.user))
            library = Library(workspace.toolbox, caller)
            means = SearchMeans(library, lambda _: workspace.embedder, Budget(Loaded(4096), options.token_budget), stop)
            question = question_of(request, result_of(retrieve(library, request)), library, None)
            tally["questions with a derivation"] += 1
            if isinstance(question, Unclear):
                tally["of which were found unclear"] += 1
                continue
            terms = [*candidates_for(result_of(read_for(question, means)), means).named.values()]
            terms += [Term.of(figure) for each in question.earlier for figure in each.formula.figures]
            at_hand = {abs(Decimal(each.figure.amount)) / share: each for each in terms[::-1] for share in (100, 1)}
            tally["with every input among the candidates"] += (has_all := inputs_of(turn) <= at_hand.keys())
            if not has_all and os.environ.get("SHOW_MISSES"):
                print(turn["question"], [each.name for each in question.documents], inputs_of(turn) - at_hand.keys())
            used = tuple(at_hand[each] for each in inputs_of(turn) if each in at_hand)
            history.append(Exchange(turn["question"], "", formula=Term(Operation.LOOK_UP, used)))
            in_view = tuple(each.id for each in question.documents)
    return tally


if __name__ == "__main__":
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    main(*sys.argv[1:], scoring=score)

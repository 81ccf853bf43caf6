"""Read a question a second time, without any table, for the sort of result that it wants.

Among many rows, a model often finds the right cells and then does the wrong thing with them.
"""

from collections.abc import Iterator

from stillroom.core.calculation import Operation, Term
from stillroom.evidence.figures.ranking import names_any_of
from stillroom.llm.examples import Examples
from stillroom.solvers.means import Means
from stillroom.solvers.question import Question
from stillroom.solvers.tuning import TUNING

_AMOUNT, _PERCENT, _AVERAGE, _NAME = "amount", "percent", "average", "name"
_OPERATIONS = {
    _PERCENT: (Operation.PERCENT_CHANGE, Operation.PERCENT_OF, Operation.YEARLY_GROWTH, Operation.RATIO),
    _AVERAGE: (Operation.AVERAGE, Operation.RATIO),
    _NAME: (Operation.HIGHEST, Operation.LOWEST, Operation.ABOVE, Operation.BELOW),
}
_RESULTS = Examples(
    "Say what sort of result each question wants.",
    "Question",
    "Result",
    [
        ("How much did we spend on tolls in 2021?", _AMOUNT),
        ("By what percentage did fares grow?", _PERCENT),
        ("Which depot had the largest fuel bill?", _NAME),
        ("How did repairs change between 2020 and 2022?", _AMOUNT),
        ("Give me the mean of wages over both years", _AVERAGE),
        ("What share of all costs was fuel?", _PERCENT),
        ("When were tolls under 500?", _NAME),
        ("What were rents and rates in each of the two years?", _AMOUNT),
        ("Tell me the change in insurance since 2019", _AMOUNT),
        ("On average, how many vans did we sell a quarter?", _AVERAGE),
        ("Average rent, 2020 to 2022?", _AVERAGE),
        ("So how far apart are they?", _AMOUNT),
    ],
)


def operations_wanted(question: Question, formula: Term, means: Means) -> tuple[Operation, ...]:
    """None, unless the model is sure that the question wants something which the formula does not give."""
    odds = _RESULTS.odds_among([_AMOUNT, *_OPERATIONS], means.model, question.typed, means.stop)
    wanted = next((each for each in _OPERATIONS if odds.get(each, 0) >= TUNING.sure_of_the_result), None)
    return _OPERATIONS[wanted] if wanted and not _gives(formula, wanted) else ()


def _gives(formula: Term, wanted: str) -> bool:
    """A table may hold percentages and averages ready made."""
    if any(each.operation in _OPERATIONS[wanted] for each in _within(formula)):
        return True
    if wanted == _PERCENT:
        return all(each.unit == "%" for each in formula.figures)
    headers = " ".join(f"{each.label} {each.column} {each.table}" for each in formula.figures)
    return wanted == _AVERAGE and (names_any_of(_AVERAGE, headers) or not all(each.label for each in formula.figures))


def _within(term: Term) -> Iterator[Term]:
    yield term
    for each in term.terms:
        yield from _within(each)

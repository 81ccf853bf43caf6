"""A name, a date, a period or another single fact: one sentence, and then the words that say so."""

from collections.abc import Sequence

from stillroom.evidence.excerpts import Sentence
from stillroom.solvers.findings import Excerpts, Finding, Form
from stillroom.solvers.means import Kind, Means, SearchMeans
from stillroom.solvers.question import Question
from stillroom.solvers.reading import Reading, read_for
from stillroom.solvers.steps import Stage, Steps, Working
from stillroom.solvers.tuning import TUNING

_IS_STATED = "Question: {}\nDoes the text above state the answer to this question? Answer Yes or No."


def solve(question: Question, means: Means) -> Steps[Finding]:
    return (yield from from_reading((yield from read_for(question, means)), means))


def from_reading(reading: Reading, means: Means) -> Steps[Finding]:
    """A small model answers even if it has no grounds, so it is first asked whether it has."""
    question = reading.question
    if not (first := first_reading(reading, means)):
        return reading.missing(())
    further = reading.after(first, means)
    yield Stage("Reading")
    yield Working("Reading the passages")
    if means.budget.thinks or reading.is_a_chain or _may_hold_the_answer(first, question, means):
        return Excerpts(first, Form.SENTENCE, is_quoted=True, further=further, otherwise=reading.missing(first))
    yield Working("Reading further")
    if further and _may_hold_the_answer(further, question, means):
        shown = tuple(dict.fromkeys([*_openings(reading, means), *further]))
        return Excerpts(shown, Form.SENTENCE, is_quoted=True, otherwise=reading.missing(shown))
    return reading.missing([*first, *further])


def first_reading(reading: Reading, means: SearchMeans) -> tuple[Sentence, ...]:
    return tuple(dict.fromkeys([*_openings(reading, means), *reading.first(means)]))


def _openings(reading: Reading, means: SearchMeans) -> list[Sentence]:
    """That of each of the question's documents, which says who is who, and of when."""
    return [each for searched in reading.searched for each in means.library.opening(searched.document.id)]


def _may_hold_the_answer(shown: Sequence[Sentence], question: Question, means: Means) -> bool:
    odds = means.odds(shown, _IS_STATED.format(question.typed), ("Yes", "No"))
    return odds is None or odds[0] >= TUNING.plainly_absent


KIND = Kind(
    {
        "When must the deposit be paid back?": "date",
        "Who audited the company that bought our Leeds plant?": "name",
        "Which currency does the Ferris loan use?": "name",
        "Where are the samples of the soil study kept?": "place",
        "Lund and Okoye both studied what subject?": "name",
    },
    solve,
)

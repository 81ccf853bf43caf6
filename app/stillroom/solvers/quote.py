"""Answer from prose: one sentence, and then the words that say so."""

from collections.abc import Sequence
from dataclasses import replace

from stillroom.evidence.checking.claims import offers_a_choice
from stillroom.evidence.checking.odds import is_unsure
from stillroom.evidence.excerpts import Sentence
from stillroom.solvers.findings import Excerpts, Finding, Form
from stillroom.solvers.focus import focus_on
from stillroom.solvers.means import Means, SearchMeans
from stillroom.solvers.question import Question
from stillroom.solvers.reading import Reading, read_for
from stillroom.solvers.steps import Stage, Steps, Working
from stillroom.solvers.tuning import TUNING

_IS_STATED = "Question: {}\nDoes the text above state the answer to this question? Answer Yes or No."
_MAY_BE_ABSENT = "The model doubted that these passages state the answer. Read the quote."


def solve(question: Question, means: Means) -> Steps[Finding]:
    return (yield from from_reading((yield from read_for(question, means)), means))


def from_reading(reading: Reading, means: Means) -> Steps[Finding]:
    """A small model answers even if it has no grounds, so it is first asked whether it has."""
    question = reading.question
    if not (first := first_reading(reading, means)):
        return reading.missing(())
    further, is_plain = reading.after(first, means), means.budget.thinks or reading.is_a_chain
    if focus := focus_on(reading, first, means):
        openings = _openings(reading, means) if focus.fit < TUNING.answers else ()
        first = tuple(dict.fromkeys([*openings, *focus.first(means)]))
        further, is_plain = focus.after(first, means), focus.fit >= TUNING.plainly_answers
    yield Stage("Reading")
    yield Working("Reading the passages")
    odds = 1.0 if is_plain else _odds_of_an_answer(first, question, means)
    if odds >= TUNING.plainly_absent:
        found = Excerpts(first, Form.SENTENCE, is_quoted=True, further=further, otherwise=reading.missing(first))
        found = replace(found, is_a_chain=reading.is_a_chain, needs_news=_may_echo(question))
        return replace(found, doubt=_MAY_BE_ABSENT * is_unsure(odds))
    yield Working("Reading further")
    if further and (odds := _odds_of_an_answer(further, question, means)) >= TUNING.plainly_absent:
        shown = tuple(dict.fromkeys([*_openings(reading, means), *further]))
        found = Excerpts(shown, Form.SENTENCE, is_quoted=True, otherwise=reading.missing(shown))
        return replace(found, doubt=_MAY_BE_ABSENT * is_unsure(odds), needs_news=_may_echo(question))
    return reading.missing([*first, *further])


def first_reading(reading: Reading, means: SearchMeans) -> tuple[Sentence, ...]:
    return tuple(dict.fromkeys([*_openings(reading, means), *reading.first(means)]))


def _may_echo(question: Question) -> bool:
    """A question that names its document has that one's names in it, and a small model gives one of them back."""
    return len(question.documents) == 1 and question.topic != question.typed and not offers_a_choice(question.typed)


def _openings(reading: Reading, means: SearchMeans) -> list[Sentence]:
    """That of each of the question's documents, which says who is who, and of when."""
    return [each for searched in reading.searched for each in means.library.opening(searched.document.id)]


def _odds_of_an_answer(shown: Sequence[Sentence], question: Question, means: Means) -> float:
    odds = means.odds(shown, _IS_STATED.format(question.typed), ("Yes", "No"))
    return odds[0] if odds else 1.0

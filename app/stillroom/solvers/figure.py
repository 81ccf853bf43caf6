"""A figure, or a calculation. The model chooses cells and an operation, and code does the rest."""

from collections.abc import Sequence
from dataclasses import replace

from stillroom.core.calculation import Figure, Operation, Term
from stillroom.evidence.checking.odds import is_unsure
from stillroom.evidence.excerpts import Sentence, context_of, sentences_of
from stillroom.evidence.figures.ranking import names_any_of, shares_of
from stillroom.solvers import quote
from stillroom.solvers.candidates import Candidates, candidates_for, sentences_with_figures
from stillroom.solvers.doubts import with_doubts
from stillroom.solvers.findings import Calculated, Finding, Form
from stillroom.solvers.formula import formula_for
from stillroom.solvers.lining_up import lined_up
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.question import Question
from stillroom.solvers.reading import Reading, read_for
from stillroom.solvers.steps import Stage, Steps, Working
from stillroom.solvers.tuning import TUNING
from stillroom.solvers.wanted import operations_wanted

_RIVAL_SENTENCES = 3


def look_up(question: Question, means: Means) -> Steps[Finding]:
    """A number that is in no table is a fact like any other."""
    reading = yield from read_for(question, means)
    return (yield from from_tables(reading, means)) or (yield from _from_prose(reading, means))


def calculate(question: Question, means: Means) -> Steps[Finding]:
    reading = yield from read_for(question, means)
    found = yield from _choose(candidates_for(reading, means), reading, means)
    return found or (yield from _from_prose(reading, means))


def _from_prose(reading: Reading, means: Means) -> Steps[Finding]:
    """The best sentence that has a figure is read, whatever else comes before it."""
    if missed := [each for each in sentences_with_figures(reading)[:1] if each not in reading.first(means)]:
        reading = replace(reading, in_context=tuple(dict.fromkeys([*missed, *reading.in_context])))
    return (yield from quote.from_reading(reading, means))


def from_tables(reading: Reading, means: Means) -> Steps[Calculated | None]:
    """None if no row fits the question, or the model finds that none answers it."""
    candidates = candidates_for(reading, means)
    if candidates.fit < TUNING.row_fits and not (reading.question.earlier or candidates.names_a_cell):
        return None
    return (yield from _choose(candidates, reading, means))


def from_a_named_cell(reading: Reading, means: Means) -> Steps[Calculated | None]:
    """None unless the question names a row and a column of one table."""
    candidates = candidates_for(reading, means) if any(each.passage.rows for each in reading.best) else Candidates()
    return (yield from _choose(candidates, reading, means)) if candidates.names_a_cell else None


def _choose(candidates: Candidates, reading: Reading, means: Means) -> Steps[Calculated | None]:
    question = reading.question
    if not (candidates.rows or candidates.sentences or question.earlier):
        return None
    yield Stage("Reading")
    yield Working("Choosing the figures")
    formula, odds = formula_for(question, candidates, means)
    if formula and (operations := operations_wanted(question, formula, means)):
        second, second_odds = formula_for(question, candidates, means, only=operations)
        formula, odds = (second, second_odds) if second else (formula, 0)  # It stands, but the model doubts it.
    if formula is None or not any(each.citation for each in formula.figures):
        return None
    if question.earlier and _is_all_from_elsewhere(formula, question):
        anew = replace(reading, question=replace(question, earlier=(), builds_on=question.earlier[-1].question))
        return (yield from _choose(candidates_for(anew, means), anew, means))
    in_prose = [each for each in formula.figures if not each.label]
    follows_up = question.earlier and len(formula.figures) == 1
    if formula.operation is Operation.LOOK_UP and in_prose and not follows_up:
        return None  # A figure in prose means little without its sentence, which is quoted like any other fact.
    if is_unsure(odds) and _may_be_in_prose(formula, candidates, reading):
        return None
    if _lists_unasked_rows(formula, question) or _is_told_in_prose(formula, reading):
        return None
    formula = lined_up(formula, candidates, question)
    return Calculated(with_doubts(formula, odds, candidates, question), _lines_of(formula.figures))


def _is_all_from_elsewhere(formula: Term, question: Question) -> bool:
    """The question has turned to another document, and the model has only taken over earlier figures."""
    used = {each.citation.passage.document_id for each in formula.figures if each.citation}
    return bool(question.documents) and used.isdisjoint(each.id for each in question.documents)


def _may_be_in_prose(formula: Term, candidates: Candidates, reading: Reading) -> bool:
    """The best sentence has figures, and the formula only lists cells, or mixes them with figures from prose."""
    is_mixed = len({bool(each.label) for each in formula.figures if each.citation}) > 1
    is_best_in_prose = any(each in candidates.sentences for each in reading.best[:1])
    return is_best_in_prose and not reading.question.earlier and (is_mixed or formula.operation is Operation.LOOK_UP)


def _is_told_in_prose(formula: Term, reading: Reading) -> bool:
    """One of the best sentences has every telling word of the question, and the cell that is looked up has not."""
    if formula.operation is not Operation.LOOK_UP or reading.question.earlier:
        return False
    cells = " ".join(f"{each.label} {each.column} {each.table}" for each in formula.figures)
    sentences = [each.text for each in reading.best[:_RIVAL_SENTENCES] if not each.row and each.text.endswith(".")]
    of_the_cells, *of_each = shares_of(reading.question.topic, [cells, *sentences])
    return of_the_cells < 1 and 1 in of_each


def _lists_unasked_rows(formula: Term, question: Question) -> bool:
    """A small model that finds no answer in a table lists its cells, even those of a table of contents."""
    if formula.operation is not Operation.LOOK_UP or question.earlier:
        return False
    cells = formula.figures
    are_named = (names_any_of(question.topic, f"{each.label} {each.column}") for each in cells)
    return len({each.label for each in cells}) > 1 and not all(are_named)


def _lines_of(figures: Sequence[Figure]) -> tuple[Sentence, ...]:
    """The rows and the sentences that they stand in, with the rows' headers."""
    cited = [each.citation for each in figures if each.citation]
    lines = [
        line for each in cited for line in sentences_of(each.passage) if line.start <= each.spans[0][0] <= line.end
    ]
    return tuple(dict.fromkeys(each for line in lines for each in (line, *context_of(line, with_neighbours=False))))


FIGURE = Kind(
    {
        "how many days do we have to report a fault": "number",
        "What did we spend on fuel in 2021 and in 2022?": "numbers",
        "What is the rent of the Marlow lease?": "number",
        "and at the end of March 2020?": "number",
    },
    look_up,
    is_a_lookup=True,
    of_mail=Form.SENTENCE,
)
CALCULATION = Kind(
    {
        "By how much did our costs rise?": "calculation",
        "What share of the budget went on wages?": "calculation",
        "So how far apart are the two amounts?": "calculation",
        "Which quarter had the fewest orders?": "calculation",
    },
    calculate,
    is_a_lookup=True,
)

"""Hold the cells that the model has chosen against the question, and find those that may be meant instead."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from stillroom.core.calculation import Calculation, Figure, Operation, Term
from stillroom.evidence.checking.facts import facts_of
from stillroom.evidence.checking.odds import UNSURE, is_unsure
from stillroom.evidence.figures.arithmetic import CannotCalculate, value_of
from stillroom.evidence.figures.periods import year_of, years_in
from stillroom.evidence.figures.ranking import names_all_of, names_any_of, shares_of
from stillroom.evidence.figures.wording import what_it_is
from stillroom.knowledge.terms import stems
from stillroom.solvers.candidates import Candidates
from stillroom.solvers.question import Question

_MOST_RIVALS, _MOST_CANDIDATES = 4, 30
OTHER_PERIOD = "The question names a year that none of these figures is of."
LEFT_OUT = "The question also names a row or a year that is not among these figures."
OTHER_CELL = "Another cell fits the question's words as well, or better."
NOT_NAMED = "The question has no word of these rows or their headers."
MORE_THAN_ALL = "The part is larger than the whole. See whether the two are the right way round."
UNUSED = "The question has a number that the formula does not use."
INHERITED = "It builds on an earlier answer that was marked."
NO_SCALE = "A table does not state its scale, so its figures were taken to have that of the others."


def with_doubts(formula: Term, odds: float | None, candidates: Candidates, question: Question) -> Calculation:
    inputs = [each for each in formula.figures if each.citation]
    others = [each.figure for each in candidates.named.values() if each.figure and each.figure.citation]
    others = [each for each in others if all(each.place != figure.place for figure in inputs)]
    others.sort(
        key=lambda each: (
            -max((2 * (each.label == own.label) + (each.column == own.column) for own in inputs), default=0)
        )
    )
    doubt, rivals = _doubt(inputs, others, question)
    rivals = list({(each.label, each.column, each.amount): each for each in rivals}.values())  # Reports repeat tables.
    doubt = doubt or MORE_THAN_ALL * _is_more_than_all(formula)
    doubt = doubt or UNUSED * _leaves_a_number(formula, candidates, question)
    doubt = doubt or UNSURE * is_unsure(odds) or INHERITED * _builds_on_a_doubt(formula, question)
    return Calculation(
        formula, tuple(dict.fromkeys([*rivals, *others]))[:_MOST_CANDIDATES], doubt, tuple(rivals[:_MOST_RIVALS])
    )


def _is_more_than_all(formula: Term) -> bool:
    """A change may well exceed its base, and a share seldom does."""
    if formula.operation is Operation.PERCENT_OF and all(each.figure for each in formula.terms):
        with suppress(CannotCalculate):
            return abs(value_of(formula).amount) > 100
    return False


def _leaves_a_number(formula: Term, candidates: Candidates, question: Question) -> bool:
    """One that is in the name of an input, or that counts the inputs, has been heeded."""
    typed = (each.figure for name, each in candidates.named.items() if name in question.topic and not years_in(name))
    numbers = {abs(Decimal(each.amount)) for each in typed if each and not each.citation}
    names = " ".join(f"{what_it_is(each)} {each.table}" for each in formula.figures)
    heeded = {abs(number) for fact in facts_of(names) for number in fact.written}
    heeded |= {abs(Decimal(each.amount)) for each in formula.figures}
    return any(each not in heeded and each not in range(len(formula.figures) + 1) for each in numbers)


def _builds_on_a_doubt(formula: Term, question: Question) -> bool:
    """It has the result of an answer that was marked, or one of that answer's figures that no other has used."""
    marked = [each.formula for each in question.earlier if each.was_marked]
    passed = {figure.place for each in question.earlier if not each.was_marked for figure in each.formula.figures}
    doubted = {figure.place for each in marked for figure in each.figures if figure.place} - passed
    return any(each in formula.terms for each in marked) or any(each.place in doubted for each in formula.figures)


def _doubt(inputs: Sequence[Figure], others: Sequence[Figure], question: Question) -> tuple[str, list[Figure]]:
    cells, years = [each for each in inputs if each.label], set(years_in(question.topic))
    own_years = {year for each in cells for year in years_in(f"{each.column} {each.label}")}
    if years and own_years and len(cells) == len(inputs) and not years & own_years:
        return OTHER_PERIOD, [
            each for each in others if each.label in {own.label for own in cells} and year_of(each) in years
        ]
    if not own_years and (dated := [each for each in others if any(_is_dated(each, own, years) for own in cells)]):
        return OTHER_PERIOD, dated
    taken_over = {figure.place for each in question.earlier for figure in each.formula.figures}
    fresh = [each for each in cells if each.place not in taken_over]
    if rivals := [each for each in others if each.label and any(_rivals(each, own, question) for own in fresh)]:
        return OTHER_CELL, rivals
    if not question.earlier and len(cells) == len(inputs) and (left_out := _left_out(cells, others, question)):
        return LEFT_OUT, left_out
    rows_before = {figure.label for each in question.earlier for figure in each.formula.figures}
    new = [each for each in fresh if not (question.earlier and (each.label in rows_before or years_in(each.label)))]
    if new and not any(names_any_of(question.topic, f"{each.label} {each.column} {each.table}") for each in new):
        return NOT_NAMED, []
    powers = {each.power for each in inputs if each.unit != "%"}
    return (NO_SCALE if None in powers and powers - {None, 0} else ""), []


def _is_dated(other: Figure, own: Figure, years: set[int]) -> bool:
    """It stands in the same column, in a row of one of those years."""
    is_in_line = bool(other.label) and (other.table, other.column) == (own.table, own.column)
    return is_in_line and not years.isdisjoint(years_in(other.label))


def _left_out(cells: Sequence[Figure], others: Sequence[Figure], question: Question) -> list[Figure]:
    """The cells whose year, or whose whole label, the question has and the chosen ones have not."""
    covered = " ".join(f"{each.label} {each.column} {each.table}" for each in cells)
    years = set(years_in(question.topic)) - set(years_in(" ".join(f"{each.label} {each.column}" for each in cells)))

    def goes_with(cell: Figure, own: Figure) -> bool:
        if cell.label == own.label:
            return cell.table == own.table and year_of(cell) in years
        is_in_line = year_of(cell) == year_of(own) if year_of(own) else cell.column == own.column
        is_named = is_in_line and names_all_of(question.topic, cell.label)
        return is_named and shares_of(cell.label.rpartition(": ")[2], [covered])[0] < 1

    return [each for each in others if each.label and any(goes_with(each, own) for own in cells)]


def _rivals(other: Figure, own: Figure, question: Question) -> bool:
    """It is of the same period, has another value, and the question has all of its row's words and no more of ours."""
    if year_of(other) != year_of(own) or other.unit != own.unit or Decimal(other.amount) == Decimal(own.amount):
        return False
    (group, _, name), (own_group, _, own_name) = (each.label.rpartition(": ") for each in (other, own))
    texts = [name, f"{group} {other.column} {other.table}", own_name, f"{own_group} {own.column} {own.table}"]
    asked, label, around, own_label, own_around = map(set, stems([question.topic, *texts]))
    has_more, has_less = (
        asked & (a | b) - c - d
        for a, b, c, d in ((label, around, own_label, own_around), (own_label, own_around, label, around))
    )
    is_implied = bool(question.earlier) and not asked & own_label  # A follow-up need not name its row again.
    is_the_same = label == own_label if is_implied else asked & own_label <= label
    if is_the_same and asked & own_around < asked & around and has_more:
        return True  # The same thing's cell, under headers that fit better.
    if label == own_label:
        is_told_apart = not year_of(own) and other.column != own.column and bool(question.earlier)
        return not (asked & own_around - around or is_told_apart)
    return other.column == own.column and label <= asked and bool(has_more or own_label - asked) and not has_less

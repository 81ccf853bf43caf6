"""Line the chosen cells up with the years of the question. A small model finds the rows, and slips in the columns."""

from dataclasses import replace
from decimal import Decimal

from stillroom.core.calculation import Figure, Operation, Term
from stillroom.evidence.figures.periods import year_of, years_in
from stillroom.extract.tables.totals import says_total
from stillroom.solvers.candidates import Candidates
from stillroom.solvers.question import Question

_YEARS_OF_A_LIST = 3
"""Two years may bound a change instead."""
_PARTS_OF_A_TOTAL = 2


def lined_up(formula: Term, candidates: Candidates, question: Question) -> Term:
    cells, years = formula.figures, list(dict.fromkeys(years_in(question.topic)))
    if not all(each.figure and each.figure.label for each in formula.terms):
        return formula
    if formula.operation is Operation.LOOK_UP and len(cells) == 1 and len(years) >= _YEARS_OF_A_LIST:
        if year_of(cells[0]) in years:
            cells = _in_years(cells, years, candidates)
    elif formula.operation in (Operation.HIGHEST, Operation.LOWEST) and len({each.label for each in cells}) > 1:
        if len(years) == 1 and years[0] in map(year_of, cells):
            cells = _in_years(cells, years, candidates)
        cells = [each for each in cells if not _is_total_of_the_others(each, cells)]
    return formula if cells == formula.figures else replace(formula, terms=tuple(map(Term.of, cells)))


def _in_years(cells: list[Figure], years: list[int], candidates: Candidates) -> list[Figure]:
    """The cells of the same rows for those years, if each row has exactly one for each."""
    found: list[Figure] = []
    for own in cells:
        row = next((row.figures for row in candidates.rows if own.place in (each.place for each in row.figures)), ())
        wanted = [replace(each, label=own.label) for year in years for each in row if year_of(each) == year]
        if list(map(year_of, wanted)) != years:
            return cells
        found += wanted
    return list(dict.fromkeys(found))


def _is_total_of_the_others(cell: Figure, cells: list[Figure]) -> bool:
    """It would win any ranking of its parts."""
    others = [Decimal(each.amount) for each in cells if each != cell]
    return says_total(cell.label) and len(others) >= _PARTS_OF_A_TOTAL and Decimal(cell.amount) == sum(others)

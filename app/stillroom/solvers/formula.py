"""Have the model choose an operation and its inputs, under a grammar that has only the candidates."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from stillroom.core.calculation import Operation, Term
from stillroom.core.text import shorten
from stillroom.evidence.figures.arithmetic import SELECTING
from stillroom.evidence.figures.periods import year_of
from stillroom.llm.model import Message
from stillroom.llm.prompts import instructions
from stillroom.solvers.candidates import Candidates
from stillroom.solvers.means import Means
from stillroom.solvers.question import Question

_NONE, _MOST_TERMS, _LONGEST_QUESTION = "none", 12, 600
_OVER_TIME = (Operation.CHANGE, Operation.PERCENT_CHANGE, Operation.YEARLY_GROWTH)
_OF_TWO = (*_OVER_TIME, Operation.DIFFERENCE, Operation.PERCENT_OF, Operation.RATIO, Operation.PRODUCT)
_GAPS = (Operation.CHANGE, Operation.DIFFERENCE)
_OF_MANY = (Operation.SUM, Operation.AVERAGE)
_Counts = dict[Sequence[Operation], tuple[int, int]]
"""The least and the most inputs of some operations."""
_SELECTIONS: _Counts = {SELECTING[:1]: (1, _MOST_TERMS), SELECTING[1:]: (2, _MOST_TERMS)}
_CALCULATIONS: _Counts = {_OF_TWO: (2, 2), _OF_MANY: (2, _MOST_TERMS)}


def formula_for(
    question: Question, candidates: Candidates, means: Means, only: Sequence[Operation] = tuple(Operation)
) -> tuple[Term | None, float | None]:
    """With the model's odds for it. None if the model finds that they do not answer it. `only` limits its last step."""
    named, lines = dict(candidates.named), [candidates.listing, ""]
    for number, worked in enumerate(question.earlier, 1):
        lines += [f"Question {number}: {shorten(worked.question, _LONGEST_QUESTION)}"]
        lines += [json.dumps(_as_chosen(worked.formula, named), ensure_ascii=False)]
        if worked.formula.operation not in SELECTING:
            named[f"answer {number}"] = worked.formula
    if question.builds_on and not question.earlier:
        lines.append(f"Earlier: {shorten(question.builds_on, _LONGEST_QUESTION)}")
    number_ = f" {len(question.earlier) + 1}" if question.earlier else ""
    lines.append(f"Question{number_}: {shorten(question.typed, _LONGEST_QUESTION)}")
    messages = [Message("system", instructions("formula")), Message("user", "\n".join(lines), fixed=0)]
    decision = means.model.decide(messages, _schema(list(named), only, bool(means.model.host)), means.stop)
    chosen = json.loads(decision.json)
    least, most = (2, 2) if chosen["operation"] in _OF_TWO else (1, _MOST_TERMS)
    is_a_formula = chosen["operation"] != _NONE and least <= len(chosen["of"]) <= most
    formula = _as_term(chosen, named) if is_a_formula else None
    return None if formula and _is_idle(formula) else formula, decision.odds


def _is_idle(formula: Term) -> bool:
    """It sets a figure against itself."""
    return formula.operation in _OF_TWO and formula.operation is not Operation.PRODUCT and _same(*formula.terms)


def _schema(names: Sequence[str], only: Sequence[Operation], for_a_server: bool) -> dict[str, Any]:
    """Servers take no alternatives at the top, so theirs does not tie the count of inputs to the operation."""

    def applying(operations: Sequence[str], least: int, most: int, items: dict[str, Any]) -> dict[str, Any]:
        inputs = {"type": "array", "items": items, "minItems": least, "maxItems": most}
        properties = {"operation": {"enum": list(operations)}, "of": inputs}
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

    def ways(counts: _Counts, among: Sequence[Operation], items: dict[str, Any]) -> list[dict[str, Any]]:
        allowed = (([each for each in group if each in among], count) for group, count in counts.items())
        return [applying(operations, *count, items) for operations, count in allowed if operations]

    name, term = {"$ref": "#/$defs/name"}, {"$ref": "#/$defs/term"}
    inner = ways(_CALCULATIONS, list(Operation), name)
    defined = {"$defs": {"name": {"enum": list(names)}, "term": {"anyOf": [name, *inner]}}}
    if for_a_server:
        operations = [each for each in (*SELECTING, *_OF_TWO, *_OF_MANY) if each in only]
        return defined | applying([*operations, _NONE], 0, _MOST_TERMS, term)
    outer = [*ways(_SELECTIONS | _CALCULATIONS, only, term), applying([_NONE], 0, 0, name)]
    return defined | {"anyOf": outer, "additionalProperties": True}


def _as_term(chosen: Any, named: Mapping[str, Term]) -> Term:
    if isinstance(chosen, str):
        return named[chosen]
    term = Term(Operation(chosen["operation"]), tuple(_as_term(each, named) for each in chosen["of"]))
    if term.operation in _OF_MANY:  # A sum so far stands for its parts, also in an average.
        parts = (part for each in term.terms for part in (each.terms if each.operation is Operation.SUM else [each]))
        is_of_sums = term.operation is Operation.AVERAGE and all(each.operation is Operation.SUM for each in term.terms)
        term = term if is_of_sums else replace(term, terms=tuple(parts))
    if term.operation in SELECTING or term.operation in _OF_MANY:
        term = replace(term, terms=tuple(dict.fromkeys(term.terms)))
    if term.operation is Operation.SUM and len(term.terms) == 1:
        term = replace(term, operation=Operation.LOOK_UP)
    if term.operation is Operation.LOOK_UP and len(term.terms) == 1 and not term.terms[0].figure:
        return term.terms[0]
    return _forward_in_time(_of_its_base(term))


def _of_its_base(term: Term) -> Term:
    """Nothing grows from a level to a change. In percent, the change is a share of the level that it started from."""
    if term.operation is Operation.PERCENT_CHANGE:
        for gap, level in (term.terms, term.terms[::-1]):
            if gap.operation in _GAPS and any(_same(level, each) for each in gap.terms):
                return Term(Operation.PERCENT_OF, (gap, level))
    return term


def _forward_in_time(term: Term) -> Term:
    """A change runs from the earlier period to the later, in whichever order they were named."""
    figures = [each.figure for each in term.terms if each.figure]
    is_one_row = len({each.label for each in figures}) == 1 and len(set(map(year_of, figures)) - {None}) == 2
    if term.operation is Operation.DIFFERENCE and is_one_row:
        term = replace(term, operation=Operation.CHANGE)
    if term.operation not in _OVER_TIME:
        return term
    first, last = (max((year_of(figure) or 0 for figure in each.figures), default=0) for each in term.terms)
    return replace(term, terms=term.terms[::-1]) if first > last > 0 else term


def _as_chosen(term: Term, named: dict[str, Term]) -> Any:
    """An earlier formula as the model would write it now. An input that is no candidate any more becomes one."""
    if name := next((name for name, each in named.items() if _same(each, term)), None):
        return name
    if not (figure := term.figure):
        return {"operation": term.operation, "of": [_as_chosen(each, named) for each in term.terms]}
    name = figure.label and " | ".join(filter(None, (figure.label, figure.column)))
    name = name or (figure.citation.quote if figure.citation else figure.amount)
    name += " (earlier)" * (name in named)
    named[name] = term
    return name


def _same(one: Term, other: Term) -> bool:
    return one == other or bool(
        one.figure and other.figure and one.figure.place and one.figure.place == other.figure.place
    )

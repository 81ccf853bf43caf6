"""Tell a calculation: the result, then the formula, then each input with its citation. No model has a part in this."""

from collections.abc import Sequence
from dataclasses import replace

from stillroom.core.calculation import Calculation, Figure, Operation, Term
from stillroom.core.citation import CitedText, Mark, Verdict
from stillroom.core.table import Table
from stillroom.core.text import as_markdown, shorten
from stillroom.evidence.checking.facts import facts_of
from stillroom.evidence.excerpts import sentences_of
from stillroom.evidence.figures.arithmetic import SELECTING, CannotCalculate, Value, alike, selected, value_of
from stillroom.evidence.figures.notation import for_people, in_words, rounded, unit_in_words, worked_out
from stillroom.evidence.figures.periods import shared_opening
from stillroom.evidence.writer import Writer

_RESULTS = {
    Operation.CHANGE: "The change is {}",
    Operation.PERCENT_CHANGE: "The change is {}",
    Operation.YEARLY_GROWTH: "The compound growth is {} a year",
    Operation.DIFFERENCE: "The difference is {}",
    Operation.PERCENT_OF: "It comes to {}",
    Operation.RATIO: "The ratio is {}",
    Operation.PRODUCT: "It comes to {}",
    Operation.SUM: "The sum is {}",
    Operation.AVERAGE: "The average is {}",
}
_AROUND = 60
"""So many characters of its sentence, on each side, say what a figure in prose is."""
_LEAST_FOR_A_TABLE = 3


def told(calculation: Calculation) -> CitedText:
    formula, writer, doubt = calculation.formula, Writer(), calculation.doubt
    try:
        opening, steps = _opening(formula, writer), _steps(formula)
    except CannotCalculate as error:
        opening, steps, doubt = as_markdown(f"That cannot be worked out. {error}"), [], doubt or str(error)
    verdict = Verdict.UNCERTAIN if doubt else Verdict.EVIDENCE_FOUND
    text = "\n\n".join([opening, *steps])
    if formula.operation is not Operation.LOOK_UP or not all(each.label for each in formula.figures):
        text += f"\n\n{_listed(formula.figures, writer)}"
    if calculation.rivals:
        text += f"\n\n{as_markdown(doubt)} You may mean:\n\n{_listed(calculation.rivals, writer)}"
    return replace(writer.finish(), text=text, marks=(Mark(0, len(opening), verdict, doubt),))


def as_table(calculation: Calculation) -> Table | None:
    """Of three or more figures that can stand side by side."""
    terms = compared(calculation.formula)
    if len(terms) < _LEAST_FOR_A_TABLE:
        return None
    try:
        values = list(map(rounded, alike(terms)))
    except CannotCalculate:
        return None
    names, shared = _names(terms)
    units = unit_in_words(values[0])
    rows = tuple((name, f"{value.amount:f}") for name, value in zip(names, values, strict=True))
    return Table(("", f"{shared} ({units})" if units else shared), rows)


def compared(formula: Term) -> tuple[Term, ...]:
    """Its terms, without a limit that they are held against."""
    return formula.terms[formula.operation in (Operation.ABOVE, Operation.BELOW) :]


def described(figure: Figure) -> str:
    """Its value, and what it is."""
    return f"{in_words(value_of(Term.of(figure)))}: {what_it_is(figure)}"


def what_it_is(figure: Figure) -> str:
    if not (citation := figure.citation):
        return "from your question"
    if figure.label:
        return ", ".join(filter(None, (figure.label, figure.column)))
    (start, end), text = citation.spans[0], citation.passage.text
    sentence = next(each for each in sentences_of(citation.passage) if start < each.end)
    before = shorten(text[sentence.start : start][::-1], 2 * _AROUND)[::-1]
    return f"“{before} {text[start:end]}{shorten(f'x{text[end : sentence.end]}', _AROUND)[1:]}”".replace("“ ", "“")


def _opening(formula: Term, writer: Writer) -> str:
    if formula.operation not in SELECTING:
        return f"{_RESULTS[formula.operation].format(_bold(rounded(value_of(formula))))}{_span_of(formula)}."
    terms, chosen = compared(formula), selected(formula)
    names, shared = _names(terms)
    name_of = dict(zip(terms, map(as_markdown, names), strict=True))
    if formula.operation is Operation.LOOK_UP:
        parts = [f"{_bold(_shown(each))}{_in_brackets(name_of[each])}{_markers(each, writer)}" for each in terms]
        return f"{_joined(parts)}{f': {as_markdown(shared)}' if shared else ''}."
    parts = [f"**{name_of[each]}** ({as_markdown(in_words(_shown(each)))})" for each in chosen]
    if formula.operation in (Operation.HIGHEST, Operation.LOWEST):
        return f"The {formula.operation} is {_joined(parts)}."
    limit = as_markdown(in_words(_shown(formula.terms[0])))
    count = f"{len(chosen)} of the {len(terms)} {'is' if len(chosen) == 1 else 'are'} {formula.operation} {limit}"
    return f"{count}: {_joined(parts)}." if parts else f"{count}."


def _steps(formula: Term) -> list[str]:
    """A line for each result that is worked out."""
    terms = worked_out(formula)
    return [as_markdown(f"{for_people(each)} = {in_words(rounded(value_of(each)))}") for each in terms]


def _span_of(formula: Term) -> str:
    """Between which periods it is, and of what."""
    if formula.operation not in (Operation.CHANGE, Operation.PERCENT_CHANGE, Operation.YEARLY_GROWTH):
        return ""
    if not all(each.figure and (each.figure.label or each.figure.column) for each in formula.terms):
        return ""
    (first, last), shared = _names(formula.terms)
    return as_markdown(f", from {first} to {last}{f' ({shared})' if shared else ''}") if first and last else ""


def _names(terms: Sequence[Term]) -> tuple[list[str], str]:
    """What tells each term from the others, and what they have in common."""
    figures = [each.figures[0] for each in terms]
    documents = [each.citation.passage.document if each.citation else "" for each in figures]
    opening = shared_opening(list(dict.fromkeys(each.column for each in figures)))
    is_alike = len({tuple(each.column.removeprefix(opening).split()[:-1]) for each in figures}) == 1
    for fact in () if is_alike else facts_of(figures[0].column):  # A day stays with its month.
        opening = opening[: fact.start].strip() if fact.start < len(opening) < fact.end else opening
    columns = [each.column.removeprefix(opening).strip() for each in figures]
    aspects = [documents, [each.label for each in figures], columns]
    differing = [aspect for aspect in aspects if len(set(aspect)) > 1]
    names = [", ".join(filter(None, (aspect[at] for aspect in differing))) for at in range(len(terms))]
    shared = [aspect[0] for aspect in aspects[1:] if aspect not in differing]
    return names, ", ".join(filter(None, (*shared, opening.rstrip(","))))


def _listed(figures: Sequence[Figure], writer: Writer) -> str:
    documents = {each.citation.passage.document for each in figures if each.citation}
    lines = []
    for figure in figures:
        place = f", in {figure.citation.passage.document}" if figure.citation and len(documents) > 1 else ""
        lines.append(f"- {as_markdown(described(figure) + place)}{_markers(Term.of(figure), writer)}")
    return "\n".join(lines)


def _shown(term: Term) -> Value:
    """A document's own figure is never rounded."""
    return value_of(term) if term.figure else rounded(value_of(term))


def _markers(term: Term, writer: Writer) -> str:
    return writer.markers(each.citation for each in term.figures if each.citation)


def _bold(value: Value) -> str:
    return f"**{as_markdown(in_words(value))}**"


def _in_brackets(text: str) -> str:
    return f" ({text})" if text else ""


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))

"""One column's value in one document. The chat's solvers find it, and the model gives it in a few words."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stillroom.core.calculation import Operation
from stillroom.core.citation import Citation, Verdict
from stillroom.core.column import NO, YES, Column, ValueKind
from stillroom.core.naming import DocumentName
from stillroom.core.text import one_line
from stillroom.evidence.attribution import Attribution
from stillroom.evidence.checking.claims import Judge
from stillroom.evidence.checking.odds import is_unsure
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.figures.arithmetic import CannotCalculate, value_of
from stillroom.evidence.figures.notation import in_words, rounded
from stillroom.evidence.values import LIST_SEPARATOR, Value, as_the_document_has_it, days_meant
from stillroom.evidence.writer import Writer
from stillroom.solvers import figure, quote, sections, yes_no
from stillroom.solvers.cell_prompt import NOT_STATED, asking_for
from stillroom.solvers.findings import Calculated, Differing, Excerpts, Finding, Missing
from stillroom.solvers.library import Clause
from stillroom.solvers.means import Means, SearchMeans
from stillroom.solvers.question import Question
from stillroom.solvers.reading import read_for
from stillroom.solvers.steps import Steps, result_of

NOT_THERE = "These words were not found in the document."
_NOT_BORNE_OUT = "The quoted words do not plainly bear this out."
_ON_THE_TOPIC = "A clause is on this topic, and the model did not read it as a Yes. Read the clause."
_EITHER_ORDER = "The day and the month could be either way round."
_LONGEST, _MOST_ITEMS, _MOST_OFFERED = 160, 15, 16


def value_in(document: DocumentName, column: Column, means: Means, judge: Judge) -> Value:
    finding = result_of(_SOLVERS[column.kind](_question(document, column.asked), means))
    if column.kind is ValueKind.YES_NO:
        return _yes_or_no(finding)
    if isinstance(finding, Calculated):
        return _from_cells(finding)
    if not isinstance(finding, Excerpts):
        return _not_found(finding)
    value = _from_excerpts(finding.shown, column, means, judge)
    if value and finding.doubt:  # The model has found it likelier that the text does not say.
        missing = replace(_not_found(finding), nearest=value.citations or value.nearest)
        return _doubted(missing, f"The model doubted that the document says. The nearest is “{value.text}”.")
    return value or _not_found(finding)


def clauses_for(document: DocumentName, query: str, means: SearchMeans) -> list[Citation]:
    """For a person to choose from, the likeliest first."""
    reading = result_of(read_for(_question(document, query), means))
    clauses = dict.fromkeys(reading.clause_of(each) for each in reading.best[:_MOST_OFFERED])
    return [citation for each in clauses for citation in _cited(each.sentences)]


def _question(document: DocumentName, asked: str) -> Question:
    return Question(asked, asked, (asked,), (document,), is_confined=True)


def _for_a_choice(question: Question, means: Means) -> Steps[Finding]:
    """An option need not stand in the text, so the model is not asked whether the text states the answer."""
    reading = yield from read_for(question, means)
    shown = quote.first_reading(reading, means)
    return Excerpts(shown, otherwise=reading.missing(shown))


_SOLVERS = {
    ValueKind.TEXT: quote.solve,
    ValueKind.DATE: quote.solve,
    ValueKind.AMOUNT: figure.look_up,
    ValueKind.YES_NO: yes_no.solve,
    ValueKind.CHOICE: _for_a_choice,
    ValueKind.LIST: sections.solve,
}


def _yes_or_no(finding: Finding) -> Value:
    """A document that is silent gets a No without a quote."""
    if isinstance(finding, yes_no.YesNo):
        value = Value(YES if finding.is_yes else NO, citations=_of_clause(finding.deciding[0]))
        return _doubted(value, yes_no.CLOSE_CALL if finding.is_close or finding.is_disputed else "")
    if isinstance(finding, Differing):
        return _doubted(Value(NO, citations=_of_clause(finding.clause)), finding.difference)
    value = replace(_not_found(finding), text=NO)
    return _doubted(value, "" if isinstance(finding, Missing) and not finding.is_disputed else _ON_THE_TOPIC)


def _not_found(finding: Finding) -> Value:
    missing = finding.otherwise if isinstance(finding, Excerpts) else finding
    assert isinstance(missing, Missing)
    nearest = _of_clause(missing.nearest) if missing.nearest else ()
    return _doubted(Value(None, reason=missing.statement, nearest=nearest), missing.doubt)


def _from_cells(finding: Calculated) -> Value:
    formula = finding.calculation.formula
    citations = tuple(each.citation for each in formula.figures if each.citation)
    terms = formula.terms if formula.operation is Operation.LOOK_UP else (formula,)
    try:
        amounts = [in_words(value_of(each) if each.figure else rounded(value_of(each))) for each in terms]
    except CannotCalculate as error:
        return Value(None, Verdict.UNCERTAIN, str(error), nearest=citations)
    several = "Several figures fit the question." if len(amounts) > 1 else ""
    return _doubted(Value(LIST_SEPARATOR.join(amounts), citations=citations), finding.calculation.doubt or several)


def _from_excerpts(shown: Sequence[Sentence], column: Column, means: Means, judge: Judge) -> Value | None:
    """None if the model finds no answer in them."""
    decision = means.model.decide(means.prompt(shown, asking_for(column)), _schema(column), means.stop)
    answer = json.loads(decision.json)["answer"]
    texts = [_whole_words(one_line(each)).rstrip(".") for each in (answer if isinstance(answer, list) else [answer])]
    if not (texts := [each for each in dict.fromkeys(texts) if each and each.casefold() != NOT_STATED]):
        return None
    items = [_checked(each, shown, column, judge) for each in texts]
    worst = next((each for each in items if each.verdict is not Verdict.EVIDENCE_FOUND), items[0])
    citations = _joined([citation for each in items for citation in each.citations])
    value = replace(worst, text=LIST_SEPARATOR.join(each.text or "" for each in items), citations=citations)
    if column.kind is ValueKind.CHOICE:
        return _doubted(value, yes_no.CLOSE_CALL if is_unsure(decision.odds) else "")
    days = days_meant(texts[0]) if column.kind is ValueKind.DATE else []
    return (
        replace(value, text=days[0].isoformat()) if len(days) == 1 else _doubted(value, _EITHER_ORDER if days else "")
    )


def _whole_words(text: str) -> str:
    """The schema cuts a long value off anywhere."""
    return text.rpartition(" ")[0] if len(text) >= _LONGEST and " " in text else text


def _schema(column: Column) -> dict[str, Any]:
    answer: dict[str, Any] = {"type": "string", "maxLength": _LONGEST}
    if column.kind is ValueKind.CHOICE:
        answer = {"type": "string", "enum": [*column.options, NOT_STATED]}
    if column.kind is ValueKind.LIST:
        answer = {"type": "array", "items": answer, "maxItems": _MOST_ITEMS}
    return {"type": "object", "properties": {"answer": answer}, "required": ["answer"]}


def _checked(text: str, shown: Sequence[Sentence], column: Column, judge: Judge) -> Value:
    """The words must be in the document, and must answer the question. A choice need only do the latter."""
    support = Attribution(column.asked, shown).support(text)
    if not (support or column.kind is ValueKind.CHOICE):
        return Value(text, Verdict.UNCERTAIN, NOT_THERE, nearest=_cited(shown[:1]))
    passages = list({each.chunk: each.passage for each in shown}.values())
    check = judge.check(f"{text}.", passages, column.asked, is_a_fragment=True)
    citations = _cited(support) or tuple(filter(None, [check.deciding]))
    if support:
        text = as_the_document_has_it(text, " ".join(each.text for each in support))
    if check.verdict is Verdict.EVIDENCE_FOUND:
        return Value(text, citations=citations)
    is_another_sentence = check.deciding and all(each.text not in check.deciding.quote for each in support)
    if check.opposing or (check.verdict is Verdict.CONTRADICTED and is_another_sentence):
        return Value(text, check.verdict, check.reason, citations)
    return Value(text, Verdict.UNCERTAIN, check.limit or _NOT_BORNE_OUT, citations)


def _doubted(value: Value, doubt: str) -> Value:
    is_new = doubt and value.verdict is Verdict.EVIDENCE_FOUND
    return replace(value, verdict=Verdict.UNCERTAIN, reason=doubt) if is_new else value


def _of_clause(clause: Clause) -> tuple[Citation, ...]:
    return _cited([*clause.lead_in, *clause.sentences])


def _cited(sentences: Sequence[Sentence]) -> tuple[Citation, ...]:
    return _joined([Citation(0, each.passage, ((each.start, each.end),)) for each in sentences])


def _joined(citations: Sequence[Citation]) -> tuple[Citation, ...]:
    """One for each passage."""
    (writer := Writer()).markers(citations)
    return writer.finish().citations

"""Yes or no: the word, and then the clause that decides it.

The chat model reads the best clauses together. A small one is put off by those that are beside the point, so unless it
is sure, it reads the likeliest again, each by itself. The entailment model reads many more, which costs little: it puts
forward one that the search ranked low, and tips the balance where the chat model is unsure.
A slow chat model reads only single clauses, in the order of the reranker, until it is sure of one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stillroom.core.citation import CitedText, Mark, Verdict
from stillroom.encoders.entailment import Odds
from stillroom.evidence.checking.facts import without_negation
from stillroom.evidence.checking.premises import Premise
from stillroom.evidence.checking.weighing import CONTRADICTED, ENTAILED, ON_TOPIC, weigh
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.writer import Writer
from stillroom.knowledge.language import is_much_not_english
from stillroom.knowledge.terms import stems
from stillroom.llm.examples import Examples
from stillroom.solvers.findings import Differing, Excerpts, Finding, Form, Missing
from stillroom.solvers.focus import Focus, focus_on
from stillroom.solvers.library import Clause
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.question import Question
from stillroom.solvers.reading import Reading, read_for, with_context
from stillroom.solvers.steps import Stage, Steps, Working
from stillroom.solvers.tuning import TUNING

CLOSE_CALL = "The words can be read either way. Read the clause before you rely on this."
_ASKED = "{} Answer Yes or No."
_NO_OR_SILENT = "Question: {}\nAnswer Yes, No, or Unknown if the text above does not deal with it."
"""A model that is offered Unknown seldom says Yes, so this only tells a No from silence."""
_STATEMENT_TOKENS = 60
_SUREST = 0.98
"""A server without log probabilities gives odds of only 0 and 1."""

_AS_STATEMENT = Examples(
    "Rewrite each question as the statement that is true if the answer is Yes. Leave out the name of any document.",
    "Question",
    "Statement",
    [
        ("Does the lease with Harbour Estates Ltd allow the tenant to keep pets?", "The tenant may keep pets."),
        ("Is Anna Berg older than Tom Okoye?", "Anna Berg is older than Tom Okoye."),
        ("Under the Ferris loan agreement, must the borrower give security?", "The borrower must give security."),
        ("Can the Norcroft Supply Contract be changed by email?", "The contract can be changed by email."),
        ("Did the 2019 soil study use a control group?", "The study used a control group."),
    ],
)


@dataclass(frozen=True)
class YesNo:
    is_yes: bool
    deciding: tuple[Clause, ...]
    """One clause, or one from each of several documents."""
    is_close: bool
    shown: tuple[Sentence, ...]
    is_disputed: bool = False
    """The chat model is not sure, and the entailment model leans the other way. A review marks that."""

    def in_words(self) -> CitedText:
        word, writer = "Yes." if self.is_yes else "No.", Writer()
        mark = Mark(0, len(word), *((Verdict.UNCERTAIN, CLOSE_CALL) if self.is_close else (Verdict.EVIDENCE_FOUND, "")))
        writer.include(CitedText(word, marks=(mark,)))
        for clause in self.deciding:
            writer.write_quote([*clause.lead_in, *clause.sentences])
        return writer.finish()


def solve(question: Question, means: Means) -> Steps[Finding]:
    reading = yield from read_for(question, means)
    if not (first := reading.first(means)):
        return reading.missing(())
    if means.budget.thinks:
        return Excerpts(first, Form.VERDICT, is_quoted=True, otherwise=reading.missing(first))
    yield Stage("Reading")
    yield Working("Reading the clauses")
    if len(question.documents) == 1 and (focus := focus_on(reading, first, means)):
        return _one_by_one(focus, means)
    further = reading.after(first, means)
    checked = _check_each([*first, *further], reading, question, means)
    promising = _promising(checked)
    shown = tuple(dict.fromkeys([*promising[:2], *first]))
    together, singly = _odds_of_yes(shown, question, means), dict[Sentence, float]()
    if together > 1 - TUNING.sure_odds and len(question.documents) < 2:
        singly = _each_by_itself([*reading.best[: TUNING.read_singly], *promising[:1]], reading, means)
    as_a_whole = [together] if together >= TUNING.sure_odds or not singly else []
    if yes := _yes(singly, as_a_whole, checked, shown, reading):
        return _with_dispute(yes, singly, checked)
    if further and not checked:
        yield Working("Reading further")
        if _odds_of_yes(further, question, means) >= TUNING.clear_odds:
            return YesNo(True, _deciding((), further, reading), False, further)
    return _with_dispute(_no_or_silence(shown, [*first, *further], checked, reading, means), singly, checked)


def _one_by_one(focus: Focus, means: Means) -> Finding:
    reading, (best, *others) = focus.reading, focus.fits
    singly, checked = _each_by_itself([best], reading, means), dict[Sentence, Odds]()
    read = focus.after((), means)
    if singly[best] < TUNING.sure_odds:
        read += focus.after(read, means)
        checked = _check_each(read, reading, reading.question, means)
        rivals = [
            each for each in others[: TUNING.most_in_focus - 1] if focus.fits[each] >= TUNING.may_answer or not checked
        ]
        for each in dict.fromkeys([*_promising(checked)[:1], *rivals]):
            if each not in singly and max(_balances(singly, checked)) < _log_odds(TUNING.clear_odds):
                singly |= _each_by_itself([each], reading, means)
    shown = tuple(with_context(singly, reading.clauses, with_neighbours=False))
    found = _yes(singly, (), checked, shown, reading) or _no_or_silence(shown, read, checked, reading, means)
    return _with_dispute(found, singly, checked)


def _with_dispute(found: Finding, singly: dict[Sentence, float], checked: dict[Sentence, Odds]) -> Finding:
    if not (singly and isinstance(found, YesNo | Missing)):
        return found
    odds, is_entailed = max(singly.values()), any(each in singly for each in _promising(checked))
    if isinstance(found, YesNo) and found.is_yes:
        return replace(found, is_disputed=odds < 1 / 2 or bool(checked and not is_entailed and odds < TUNING.sure_odds))
    return replace(found, is_disputed=is_entailed or odds > 1 - TUNING.clear_odds)


def _promising(checked: dict[Sentence, Odds]) -> list[Sentence]:
    return sorted((each for each in checked if checked[each].entailed >= ENTAILED), key=lambda s: -checked[s].entailed)


def _balances(singly: dict[Sentence, float], checked: dict[Sentence, Odds]) -> list[float]:
    """Above 0, each is for Yes."""
    return [_log_odds(odds) + _tip(checked.get(each)) for each, odds in singly.items()]


def _yes(
    singly: dict[Sentence, float],
    together: Sequence[float],
    checked: dict[Sentence, Odds],
    shown: Sequence[Sentence],
    reading: Reading,
) -> YesNo | None:
    """Any one of the odds may decide it."""
    if (balance := max([*_balances(singly, checked), *map(_log_odds, together)])) <= 0:
        return None
    likeliest = sorted(singly, key=lambda each: (-singly[each], -_tip(checked.get(each))))
    is_close = balance < _log_odds(TUNING.clear_odds)
    return YesNo(True, _deciding(likeliest, shown, reading), is_close, tuple(dict.fromkeys([*shown, *singly])))


def _no_or_silence(
    shown: tuple[Sentence, ...], read: Sequence[Sentence], checked: dict[Sentence, Odds], reading: Reading, means: Means
) -> Finding:
    question, shares = reading.question, _shares_of_the_topic(shown, reading)
    if denying := _denying(checked, shares, question, means):
        return YesNo(False, _deciding(denying, shown, reading), False, shown)
    if differing := _with_another_fact(checked, shown, reading, means):
        return differing
    if max(shares.values()) == 1 or len(question.documents) > 1:  # The answer may be "only if", or "only one does".
        return Excerpts(shown, Form.VERDICT, is_quoted=True, otherwise=reading.missing(shown))
    return reading.missing(read)


def _odds_of_yes(shown: Sequence[Sentence], question: Question, means: Means) -> float:
    return (means.odds(shown, _ASKED.format(question.typed), ("Yes", "No")) or [0.0])[0]


def _each_by_itself(sentences: Sequence[Sentence], reading: Reading, means: Means) -> dict[Sentence, float]:
    """The odds of Yes, up to the first of which the model is sure."""
    found = {}
    for each in dict.fromkeys(sentences):
        found[each] = _odds_of_yes(
            with_context([each], reading.clauses, with_neighbours=False), reading.question, means
        )
        if found[each] >= TUNING.sure_odds:
            break
    return found


def _check_each(
    sentences: Sequence[Sentence], reading: Reading, question: Question, means: Means
) -> dict[Sentence, Odds]:
    """Empty without the entailment model, which knows only English, and cannot join what several documents say."""
    if not means.entailment or len(question.documents) > 1 or is_much_not_english([each.text for each in sentences]):
        return {}
    if question.typed not in means.statements:
        means.statements[question.typed] = _AS_STATEMENT.write(
            means.model, question.typed, _STATEMENT_TOKENS, means.stop
        )
    statement = means.statements[question.typed]
    if not statement or _negations(statement) != _negations(question.typed):
        return {}
    own = [each for each in dict.fromkeys(sentences) if not each.serves]
    premises = [" ".join(part.text for part in (*reading.clause_of(each).lead_in[-1:], each)) for each in own]
    return dict(zip(own, means.entailment([(each, statement) for each in premises], means.stop), strict=True))


def _negations(text: str) -> int:
    return len(text.split()) - len(without_negation(text).split())


def _tip(checked: Odds | None) -> float:
    """Only for Yes: the entailment model often misses a clause that says the same in other words."""
    return min(TUNING.checker_for, max(0, _log_odds(checked.entailed) / 2)) if checked else 0


def _log_odds(odds: float) -> float:
    odds = min(_SUREST, max(1 - _SUREST, odds))
    return math.log(odds / (1 - odds))


def _shares_of_the_topic(shown: Sequence[Sentence], reading: Reading) -> dict[Sentence, float]:
    """For each sentence, the share of the topic's words that it or its heading has."""
    topic, *texts = map(set, stems([reading.topic, *(f"{each.passage.nearest_heading} {each.text}" for each in shown)]))
    return {each: len(topic & text) / (len(topic) or 1) for each, text in zip(shown, texts, strict=True)}


def _denying(
    checked: dict[Sentence, Odds], shares: dict[Sentence, float], question: Question, means: Means
) -> list[Sentence]:
    """The sentences that say No. Both models also say No to a text that is merely silent, so one must be on topic."""
    found = [each for each, share in shares.items() if share >= ON_TOPIC]
    if checked:
        found = [each for each in found if each in checked and checked[each].contradicted >= CONTRADICTED]
    read = found[:1] if checked else list(shares)
    odds = means.odds(read, _NO_OR_SILENT.format(question.typed), ("Yes", "No", "Unknown")) if found else None
    return found if odds and odds[1] >= TUNING.clear_odds else []


def _with_another_fact(
    checked: dict[Sentence, Odds], shown: Sequence[Sentence], reading: Reading, means: Means
) -> Differing | None:
    """Only the sentence that fits the question best is tried, since many others have some amount or date."""
    best = next((each for each in reading.best[:1] if each in checked), None)
    if best is None or checked[best].contradicted < CONTRADICTED:
        return None
    findings = weigh(means.statements[reading.question.typed], [Premise((best,), best)], means.entailment, means.stop)
    difference = next((each.reason for each in findings if each.is_exact), "")
    return Differing(difference, reading.clause_of(best), tuple(dict.fromkeys([best, *shown]))) if difference else None


def _deciding(likeliest: Sequence[Sentence], shown: Sequence[Sentence], reading: Reading) -> tuple[Clause, ...]:
    in_order, ids = [*likeliest, *shown], [each.document.id for each in reading.searched]
    of_each = [next((each for each in in_order if each.passage.document_id == id), None) for id in ids]
    return tuple(map(reading.clause_of, filter(None, of_each) if len(ids) > 1 else in_order[:1]))


KIND = Kind(
    {
        "May the tenant paint the walls?": "yes or no",
        "Were Lund and Okoye at the same firm?": "yes or no",
        "Does the Ferris loan let us repay early or in parts?": "yes or no",
    },
    solve,
    is_a_lookup=True,
    of_mail=Form.VERDICT,
)

"""Yes or no: the word, and then the clause that decides it.

The chat model reads the best clauses together. The entailment model reads many more, one by one, which costs little:
it points to the deciding clause, and tips the balance where the chat model is unsure.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.citation import CitedText, Mark, Verdict
from stillroom.encoders.entailment import Odds
from stillroom.evidence.checking.claims import CONTRADICTED, ENTAILED, ON_TOPIC
from stillroom.evidence.checking.facts import without_negation
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.writer import Writer
from stillroom.knowledge.language import is_much_not_english
from stillroom.knowledge.terms import stems
from stillroom.llm.examples import Examples
from stillroom.solvers.findings import Excerpts, Finding, Form
from stillroom.solvers.library import Clause
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.question import Question
from stillroom.solvers.reading import Reading, read_for
from stillroom.solvers.steps import Stage, Steps, Working
from stillroom.solvers.tuning import TUNING

CLOSE_CALL = "The words can be read either way. Read the clause before you rely on this."
_ASKED = "Question: {}\nAnswer Yes, No, or Unknown if the text above does not deal with it."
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
    further = reading.after(first, means)
    checked = _check_each([*first, *further], reading, question, means)
    promising = sorted(
        (each for each in checked if checked[each].entailed >= ENTAILED), key=lambda s: -checked[s].entailed
    )
    shown = tuple(dict.fromkeys([*promising[:2], *first]))
    odds = _odds(shown, question, means)
    if _log_odds_of_yes(odds, checked) <= 0 and further and not checked and odds[2] >= odds[1]:
        yield Working("Reading further")
        odds, shown = _odds(further, question, means), further
    balance = _log_odds_of_yes(odds, checked)
    if balance > 0:
        is_close = balance < _log_odds(TUNING.clear_odds)
        return YesNo(True, _deciding(promising, shown, reading), is_close, shown)
    shares = _shares_of_the_topic(shown, reading)
    if denying := _denying(odds, checked, shares):
        return YesNo(False, _deciding(denying, shown, reading), odds[1] < TUNING.clear_odds, shown)
    if max(shares.values()) == 1:  # A clause is plainly about it, so the answer may be "only if".
        return Excerpts(shown, Form.VERDICT, is_quoted=True, otherwise=reading.missing(shown))
    return reading.missing([*first, *further])


def _odds(shown: Sequence[Sentence], question: Question, means: Means) -> list[float]:
    """Of Yes, No and Unknown."""
    return means.odds(shown, _ASKED.format(question.typed), ("Yes", "No", "Unknown")) or [0, 0, 1]


def _check_each(
    sentences: Sequence[Sentence], reading: Reading, question: Question, means: Means
) -> dict[Sentence, Odds]:
    """Empty without the entailment model, which knows only English, and cannot join what several documents say."""
    if not means.entailment or len(question.documents) > 1 or is_much_not_english([each.text for each in sentences]):
        return {}
    statement = _AS_STATEMENT.write(means.model, question.typed, _STATEMENT_TOKENS, means.stop)
    if not statement or _negations(statement) != _negations(question.typed):
        return {}
    own = [each for each in dict.fromkeys(sentences) if not each.serves]
    premises = [" ".join(part.text for part in (*reading.clause_of(each).lead_in[-1:], each)) for each in own]
    return dict(zip(own, means.entailment([(each, statement) for each in premises], means.stop), strict=True))


def _negations(text: str) -> int:
    return len(text.split()) - len(without_negation(text).split())


def _log_odds_of_yes(odds: Sequence[float], checked: dict[Sentence, Odds]) -> float:
    if not checked:
        return _log_odds(odds[0])
    second_opinion = _log_odds(max(each.entailed for each in checked.values())) / 2
    return _log_odds(odds[0]) + min(TUNING.checker_for, max(-TUNING.checker_against, second_opinion))


def _log_odds(odds: float) -> float:
    odds = min(_SUREST, max(1 - _SUREST, odds))
    return math.log(odds / (1 - odds))


def _shares_of_the_topic(shown: Sequence[Sentence], reading: Reading) -> dict[Sentence, float]:
    """For each sentence, the share of the topic's words that it or its heading has."""
    topic, *texts = map(set, stems([reading.topic, *(f"{each.passage.nearest_heading} {each.text}" for each in shown)]))
    return {each: len(topic & text) / (len(topic) or 1) for each, text in zip(shown, texts, strict=True)}


def _denying(odds: Sequence[float], checked: dict[Sentence, Odds], shares: dict[Sentence, float]) -> list[Sentence]:
    """The sentences that say No. Both models also say No to a text that is merely silent, so one must be on topic."""
    on_topic = [each for each, share in shares.items() if share >= ON_TOPIC and odds[1] > odds[2]]
    if checked:
        return [each for each in on_topic if each in checked and checked[each].contradicted >= CONTRADICTED]
    return on_topic if odds[1] >= TUNING.clear_odds else []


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
)

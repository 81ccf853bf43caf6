"""Hold a claim against each of some premises."""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from stillroom.core.citation import Verdict
from stillroom.encoders.entailment import Odds
from stillroom.evidence.checking.differences import difference, is_word_for_word
from stillroom.evidence.checking.facts import Fact, Kind, facts_of, is_negated, without_negation
from stillroom.evidence.checking.premises import Premise
from stillroom.evidence.checking.sums import worked_out
from stillroom.knowledge.terms import stems

ENTAILED, CONTRADICTED = 0.6, 0.8
ON_TOPIC = 0.5
"""The share of a claim's words that a sentence must have to contradict it. The model takes much for a contradiction."""
_RIVALS_TRIED = 3

Reader = Callable[[Sequence[tuple[str, str]], threading.Event], list[Odds]]
"""Is given pairs of a premise and a claim."""


@dataclass(frozen=True)
class Finding:
    premise: Premise
    verdict: Verdict = Verdict.UNCERTAIN
    strength: float = 0.0
    reason: str = ""
    is_exact: bool = False
    """The premise says the same with one other fact."""


@dataclass(frozen=True)
class _Trial:
    premise: Premise
    claim: str
    wrong: Fact | None = None
    right: Fact | None = None
    """The premise's fact, which has been put in the place of that one."""
    sums: str = ""
    """What follows from the premise's figures, and is read with it."""


def weigh(
    claim: str, premises: Sequence[Premise], reader: Reader | None, stop: threading.Event, given: Sequence[Fact] = ()
) -> list[Finding]:
    """The first findings say what each premise lacks. It need not have the names and dates that are `given`."""
    facts = [each for each in facts_of(claim) if each.kind is not Kind.NAME or not any(map(each.equals, given))]
    trials = [trial for premise in premises for trial in _trials(claim, facts, premise)]
    pairs = [(f"{each.premise.text} {each.sums}".strip(), each.claim) for each in trials]
    findings = [Finding(premise, reason=_lacking(facts, premise)) for premise in premises]
    for trial, odds in zip(trials, reader(pairs, stop) if reader else [None] * len(pairs), strict=True):
        finding = _finding(trial.premise, trial.claim, odds)
        if trial.wrong is None or trial.right is None:
            findings.append(finding)
            continue
        holds, is_an_echo = finding.verdict is Verdict.EVIDENCE_FOUND, _echoes(trial)
        if (holds or (is_an_echo and odds is None)) and (is_an_echo or trial.wrong.kind is not Kind.NAME):
            reason = f"The document says “{trial.right.text}”, not “{trial.wrong.text}”."
            findings.append(Finding(trial.premise, Verdict.CONTRADICTED, 1 + finding.strength, reason, is_exact=True))
    return findings


def _trials(claim: str, facts: Sequence[Fact], premise: Premise) -> Iterator[_Trial]:
    """Where one fact differs, the claim is tried with the premise's in its place: if it then holds, it is wrong."""
    missing = [fact for fact in facts if not premise.holds(fact)]
    held = [premise.value_of(each) for each in facts if each.kind is Kind.AMOUNT and each not in missing]
    inputs = held if len(held) > 1 else [each.value for each in premise.cells]
    sums = [worked_out(each, inputs, premise.dated_cells) if each.kind is Kind.AMOUNT else "" for each in missing]
    if all(sums):
        yield _Trial(premise, _in_its_words(claim, facts, premise), sums=" ".join(sums))
    elif (wrong := _one_thing(claim, missing)) and _may_be_wrong(claim, wrong[0]):
        rivals = [each for each in premise.facts if wrong[0].rivals(each) and not any(map(each.equals, facts))]
        if wrong[0].unit:  # Outside a table, a bare number may be a clause's or a note's.
            in_rows = {fact.text for each in premise.sentences if each.row for fact in facts_of(each.text)}
            rivals = [each for each in rivals if each.unit or each.text in in_rows]
        for rival in rivals[:_RIVALS_TRIED]:
            yield _Trial(premise, claim[: wrong[0].start] + rival.text + claim[wrong[-1].end :], wrong[0], rival)


def _finding(premise: Premise, claim: str, odds: Odds | None) -> Finding:
    if is_word_for_word(claim, premise.deciding.text):
        return Finding(premise, Verdict.EVIDENCE_FOUND, 1)
    if odds is None:
        return Finding(premise)
    if odds.entailed >= ENTAILED:
        return Finding(premise, Verdict.EVIDENCE_FOUND, odds.entailed)
    (said,) = map(set, stems([without_negation(claim)]))
    share = len(said & premise.words) / max(len(said), 1)
    is_opposed = odds.contradicted >= CONTRADICTED and share > ON_TOPIC
    if is_opposed and (named := difference(claim, premise.deciding.text, premise.label_words)):
        return Finding(premise, Verdict.CONTRADICTED, odds.contradicted * share, named)
    return Finding(premise)


def _echoes(trial: _Trial) -> bool:
    """It says nothing that the premise does not. Any name fits a vague claim, so only then is a name wrong."""
    is_negated_alike = is_negated(trial.claim) == is_negated(trial.premise.deciding.text)
    return is_negated_alike and set(stems([trial.claim])[0]) <= trial.premise.words


def _in_its_words(claim: str, facts: Sequence[Fact], premise: Premise) -> str:
    """So that the model need not know that 4,200,000 is 4.2 million, or that it is about 4 million."""
    for fact in reversed([fact for fact in facts if fact.kind is Kind.AMOUNT]):
        same = premise.source_of(fact)
        is_measured_alike = same and (same.unit or fact.is_money or not fact.unit)
        if same and is_measured_alike and (fact.is_money or same.written != fact.written) and fact.bound in ("", "~"):
            claim = claim[: fact.start] + same.text + claim[fact.end :]
    return claim


def _one_thing(claim: str, missing: list[Fact]) -> list[Fact]:
    """Them, if they are one fact, or the words of one name."""
    between = "".join(claim[left.end : right.start] for left, right in itertools.pairwise(missing))
    return missing if len(missing) == 1 or (all(f.kind is Kind.NAME for f in missing) and not between.strip()) else []


def _may_be_wrong(claim: str, fact: Fact) -> bool:
    """A name, a code or a year early in a claim says what it is about. A sentence about another proves nothing."""
    return fact.kind is Kind.AMOUNT or fact.start > len(claim) - fact.end


def _lacking(facts: Sequence[Fact], premise: Premise) -> str:
    missing = dict.fromkeys(f"“{fact.text}”" for fact in facts if not premise.holds(fact))
    return f"The nearest sentence lacks {', '.join(list(missing)[:3])}." if missing else ""

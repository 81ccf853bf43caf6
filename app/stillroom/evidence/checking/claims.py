"""Judge a claim by the passages. Code compares what is exact, and a model reads the rest."""

import itertools
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stillroom.core.citation import Citation, Passage, Verdict
from stillroom.encoders.base import Embedder
from stillroom.encoders.entailment import Odds
from stillroom.evidence.checking.facts import Fact, Kind, direction, facts_of, is_negated, without_negation
from stillroom.evidence.checking.premises import Premise, in_context, single_sentences
from stillroom.evidence.excerpts import rank_sentences
from stillroom.knowledge.language import is_much_not_english
from stillroom.knowledge.terms import stems

ENTAILED, CONTRADICTED = 0.6, 0.8
ON_TOPIC = 0.5
"""The share of a claim's words that a sentence must have to contradict it. The model takes much for a contradiction."""
_SURE = 0.9
_SAME_STATEMENT = 0.8
_RIVALS_TRIED = 3
_FRAGMENT_WORDS = 3
_ANSWERS = 0.25
_BESIDE_THE_POINT = "The document says this, but it does not seem to answer the question as it was put."

Reader = Callable[[Sequence[tuple[str, str]], threading.Event], list[Odds]]
"""Is given pairs of a premise and a claim."""


@dataclass(frozen=True)
class Finding:
    premise: Premise
    verdict: Verdict = Verdict.UNCERTAIN
    strength: float = 0.0
    reason: str = ""


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    deciding: Citation | None = None
    """What bears the claim out, contradicts it, or else comes nearest. None only if there was no passage."""
    opposing: Citation | None = None
    """Where another document contradicts what `deciding` bears out. The verdict is then uncertain."""
    reason: str = ""
    by_model: bool = True
    """If not, only words, figures and negation were compared."""

    @property
    def grounds(self) -> list[Citation]:
        """What may be cited for the verdict. What only comes nearest may not, nor may a tool's result."""
        decided = self.verdict is not Verdict.UNCERTAIN or self.opposing
        return [each for each in (self.deciding, self.opposing) if decided and each and each.passage.document_id]


class Judge:
    def __init__(self, embedder: Embedder, reader: Reader | None, stop: threading.Event) -> None:
        self._embedder = embedder
        self._reader = reader
        self._stop = stop

    def check(self, claim: str, passages: Sequence[Passage], question: str = "") -> Check:
        """With `question`, the claim is its answer. One that is true, but is about something else, does not pass."""
        if question.endswith("?") and len(claim.split()) <= _FRAGMENT_WORDS:  # "Thirty days." says nothing alone.
            claim, question = f"{question} {claim}", ""
        check = self._check(claim, passages)
        if (
            self._reader
            and check.by_model
            and check.deciding
            and check.verdict is Verdict.EVIDENCE_FOUND
            and question.endswith("?")
        ):
            (odds,) = self._reader([(check.deciding.passage.with_labels, f"{question} {claim}")], self._stop)
            if odds.entailed < _ANSWERS:
                return Check(Verdict.UNCERTAIN, check.deciding, reason=_BESIDE_THE_POINT)
        return check

    def _check(self, claim: str, passages: Sequence[Passage]) -> Check:
        if not (ranked := rank_sentences([claim], passages, self._embedder, self._stop, with_context=False)):
            return Check(Verdict.UNCERTAIN, by_model=bool(self._reader))
        # The model knows English alone.
        reader = None if is_much_not_english([ranked[0].passage.text]) else self._reader
        findings = self._weigh(claim, single_sentences(ranked), reader)
        supported = any(each.verdict is Verdict.EVIDENCE_FOUND for each in findings)
        if not supported and len((wide := in_context(ranked)).sentences) > 1:
            findings += self._weigh(claim, [wide], reader)
        best = {
            verdict: sorted((each for each in findings if each.verdict is verdict), key=lambda each: -each.strength)
            for verdict in Verdict
        }
        supporting, doubts = best[Verdict.EVIDENCE_FOUND], best[Verdict.CONTRADICTED]
        if supporting and doubts and supporting[0].strength < _SURE:
            return Check(Verdict.UNCERTAIN, supporting[0].premise.cited(), None, "The evidence is mixed.", bool(reader))
        if supporting:
            agreeing, cited = {each.premise.passage.document_id for each in supporting}, supporting[0].premise.cited()
            for other in doubts:
                if other.premise.passage.document_id not in agreeing:
                    reason = f"{cited.passage.document} and {other.premise.passage.document} disagree."
                    return Check(Verdict.UNCERTAIN, cited, other.premise.cited(2), reason, bool(reader))
        first = next(iter(supporting or doubts or findings))
        return Check(first.verdict, first.premise.cited(), None, first.reason, bool(reader))

    def _weigh(self, claim: str, premises: Sequence[Premise], reader: Reader | None) -> list[Finding]:
        """Where one fact differs, the claim is tried with the premise's in its place: if it then holds, it is wrong."""
        facts, trials = facts_of(claim), list[tuple[Premise, str, Fact | None, Fact | None]]()
        for premise in premises:
            missing = [fact for fact in facts if not premise.holds(fact)]
            if not missing:
                trials.append((premise, _in_its_words(claim, facts, premise), None, None))
            elif len(wrong := _one_thing(claim, missing)) and _may_be_wrong(claim, wrong[0]):
                rivals = [each for each in premise.facts if wrong[0].rivals(each) and not any(map(each.equals, facts))]
                for rival in rivals[:_RIVALS_TRIED]:
                    trials.append(
                        (premise, claim[: wrong[0].start] + rival.text + claim[wrong[-1].end :], wrong[0], rival)
                    )
        pairs = [(f"{premise.labels}: {premise.body}", text) for premise, text, _, _ in trials]
        read = reader(pairs, self._stop) if reader else [None] * len(pairs)
        findings = [Finding(premise, reason=_lacking(facts, premise)) for premise in premises]
        for (premise, text, wrong_fact, right), odds in zip(trials, read, strict=True):
            finding = _finding(premise, text, odds)
            if wrong_fact is None or right is None:
                findings.append(finding)
            elif finding.verdict is Verdict.EVIDENCE_FOUND and (
                wrong_fact.kind is not Kind.NAME or _echoes(premise, text)
            ):
                reason = f"The document says “{right.text}”, not “{wrong_fact.text}”."
                findings.append(Finding(premise, Verdict.CONTRADICTED, 1 + finding.strength, reason))
        return findings


def _finding(premise: Premise, claim: str, odds: Odds | None) -> Finding:
    said, stated = map(set, stems([without_negation(claim), without_negation(premise.deciding.text)]))
    share = len(said & premise.words) / max(len(said), 1)
    opposite = is_negated(claim) != is_negated(premise.deciding.text)
    if opposite and said <= premise.words and len(said & stated) >= _SAME_STATEMENT * len(stated) > 0:
        return Finding(premise, Verdict.CONTRADICTED, 1, "The document says the opposite.")
    if direction(claim) * direction(premise.deciding.text) < 0 and not opposite:
        same_figure = any(fact.kind is Kind.AMOUNT for fact in facts_of(claim)) and share > ON_TOPIC
        if same_figure or (odds and odds.contradicted >= CONTRADICTED and share > ON_TOPIC):
            return Finding(premise, Verdict.CONTRADICTED, share, "The document has it going the other way.")
        return Finding(premise)
    if odds is None:
        return Finding(
            premise, Verdict.EVIDENCE_FOUND if share >= _SAME_STATEMENT and not opposite else Verdict.UNCERTAIN, share
        )
    if odds.entailed >= ENTAILED:
        return Finding(premise, Verdict.EVIDENCE_FOUND, odds.entailed)
    if odds.contradicted >= CONTRADICTED and share > ON_TOPIC:
        return Finding(premise, Verdict.CONTRADICTED, odds.contradicted * share, "The document says otherwise.")
    return Finding(premise)


def _echoes(premise: Premise, claim: str) -> bool:
    """Any name fits a vague claim, so a name is wrong only in one that says nothing else."""
    return set(stems([claim])[0]) <= premise.words


def _in_its_words(claim: str, facts: Sequence[Fact], premise: Premise) -> str:
    """So that the model need not know that 4,200,000 is 4.2 million."""
    for fact in reversed([fact for fact in facts if fact.kind is Kind.AMOUNT and fact.unit and not fact.bound]):
        same = next((each for each in premise.facts if each.unit and fact.equals(each)), None)
        if same and (fact.is_money or same.written != fact.written):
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

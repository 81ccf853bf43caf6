"""Judge a claim by the passages. Code compares what is exact, and a model reads the rest."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stillroom.core.citation import Citation, Passage, Verdict
from stillroom.encoders.base import Embedder
from stillroom.evidence.checking.facts import Fact, Kind, facts_of, is_negated
from stillroom.evidence.checking.premises import Premise, in_context, joined, single_sentences
from stillroom.evidence.checking.references import bare_claim, opens_with_a_verdict
from stillroom.evidence.checking.weighing import Finding, Reader, weigh
from stillroom.evidence.excerpts import Sentence, rank_sentences
from stillroom.evidence.mail.sentences import follows_in_its_thread, time_of
from stillroom.knowledge.language import is_much_not_english
from stillroom.knowledge.terms import stems

NO_CHECKER = "The claim checker is not installed, so only a sentence that is repeated word for word can be confirmed."
OTHER_LANGUAGE = "Only a word-for-word match can be confirmed in this language. Settings offers a multilingual checker."
_SURE, _ANSWERS, _REPLACES = 0.9, 0.25, 0.8
_FRAGMENT_WORDS = 3
_BESIDE_THE_POINT = "The document says this, but it does not seem to answer the question as it was put."
_ONLY_AN_ECHO = "It only repeats the words of the question."
_BY_ITS_THREAD = "A reply has this figure, but only the thread says what it is of. Read the two together."
_SAYS_NOTHING = "It is not stated."
_ONLY_OF_WHAT_WAS_READ = "No sentence can confirm that something is not stated. It may stand elsewhere."
_IS_A_CHANGE = "Something has been changed."


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    deciding: Citation | None = None
    """What bears the claim out, contradicts it, or else comes nearest. None only if there was no passage."""
    opposing: Citation | None = None
    """What contradicts `deciding`, where neither replaces the other. The verdict is then uncertain."""
    reason: str = ""
    limit: str = ""
    """Why no model has read it, if none has."""
    further: tuple[Citation, ...] = ()
    """What is needed besides `deciding` to bear it out."""
    replaces: Citation | None = None
    """What said otherwise, before `deciding` changed it."""

    @property
    def grounds(self) -> list[Citation]:
        """What may be cited for the verdict. What only comes nearest may not, nor may a tool's result."""
        decided = self.verdict is not Verdict.UNCERTAIN or self.opposing
        cited = (self.deciding, self.opposing, *self.further)
        return [each for each in cited if decided and each and each.passage.document_id]


class Judge:
    def __init__(
        self, embedder: Embedder, reader: Reader | None, stop: threading.Event, multilingual: Reader | None = None
    ) -> None:
        self._embedder = embedder
        self._english, self._multilingual = reader, multilingual
        self._stop = stop

    def check(
        self, claim: str, passages: Sequence[Passage], question: str = "", *, is_a_fragment: bool = False
    ) -> Check:
        """With `question`, the claim is its answer. One that is true, but is about something else, does not pass."""
        said = bare_claim(claim)
        question = question.strip() and f"{question.strip().rstrip('?.')}?"
        if question and (is_a_fragment or len(said.split()) <= _FRAGMENT_WORDS):  # "Thirty days." says nothing alone.
            said = f"{question} {claim}"
        if not (ranked := self._ranked(said, passages)):
            return Check(Verdict.UNCERTAIN)
        reader, limit = self._reader_for(said, ranked[0].passage)
        everywhere = Premise(tuple(ranked), ranked[0])
        given = [each for each in facts_of(question) if everywhere.holds(each)]
        if reader and reader is self._multilingual and is_much_not_english([said]):
            # German gives every noun a capital, and many languages bend their names, so those are left to the model.
            given += [each for each in facts_of(said) if each.kind is Kind.NAME]
        check = replace(self._check(said, ranked, reader, given), limit=limit)
        if check.verdict is not Verdict.EVIDENCE_FOUND or not question or said.startswith(question):
            return check
        if reader and is_negated(said) and reader([(said, _SAYS_NOTHING)], self._stop)[0].entailed >= _SURE:
            return Check(Verdict.UNCERTAIN, check.deciding, reason=_ONLY_OF_WHAT_WAS_READ)
        asked, answered = map(set, stems([question, said]))
        if answered <= asked and not (opens_with_a_verdict(claim) or offers_a_choice(question)):
            return Check(Verdict.UNCERTAIN, check.deciding, reason=_ONLY_AN_ECHO)
        if reader and check.deciding and not self._answers(f"{question} {claim}", check.deciding, passages, reader):
            return Check(Verdict.UNCERTAIN, check.deciding, reason=_BESIDE_THE_POINT)
        return check

    def _ranked(self, claim: str, passages: Sequence[Passage]) -> list[Sentence]:
        return rank_sentences([claim], passages, self._embedder, self._stop, with_context=False)

    def _reader_for(self, claim: str, passage: Passage) -> tuple[Reader | None, str]:
        if is_much_not_english([passage.text, claim]):
            return self._multilingual, "" if self._multilingual else OTHER_LANGUAGE
        reader = self._english or self._multilingual
        return reader, "" if reader else NO_CHECKER

    def _answers(self, exchange: str, deciding: Citation, passages: Sequence[Passage], reader: Reader) -> bool:
        """The question may take its own words from other passages than the answer does."""
        premises = (deciding.passage.with_labels, joined(self._ranked(exchange, passages), exchange).text)
        return any(reader([(premise, exchange)], self._stop)[0].entailed >= _ANSWERS for premise in premises)

    def _check(self, claim: str, ranked: Sequence[Sentence], reader: Reader | None, given: Sequence[Fact]) -> Check:
        findings = weigh(claim, single_sentences(ranked), reader, self._stop, given)
        if reader and not _with(Verdict.EVIDENCE_FOUND, findings):
            wider = [in_context(ranked), *([] if any(each.is_exact for each in findings) else [joined(ranked, claim)])]
            several = [each for each in dict.fromkeys(wider) if len(each.sentences) > 1]
            findings += weigh(claim, several, reader, self._stop, given)
        supporting, doubts = _with(Verdict.EVIDENCE_FOUND, findings), _with(Verdict.CONTRADICTED, findings)
        if supporting:
            return self._against(claim, supporting, doubts, reader)
        first = next(iter(doubts or findings))
        if later := _overtaking(claim, first, ranked):
            return Check(Verdict.UNCERTAIN, later.cited(), reason=_BY_ITS_THREAD)
        return Check(first.verdict, first.premise.cited(), reason=first.reason)

    def _against(
        self, claim: str, supporting: Sequence[Finding], doubts: Sequence[Finding], reader: Reader | None
    ) -> Check:
        """What one sentence bears out, another may replace or dispute."""
        best, agreeing = supporting[0].premise, {each.premise.passage.document_id for each in supporting}
        without_figures = [word for word in stems([claim])[0] if word.isalpha()]
        replaces = None
        for doubt in (each for each in doubts if each.premise.deciding not in best.sentences):
            other = doubt.premise
            if follows_in_its_thread(best.passage, other.passage):
                continue
            if follows_in_its_thread(other.passage, best.passage) and doubt.is_exact:
                if any(follows_in_its_thread(each.premise.passage, other.passage) for each in supporting):
                    continue
                reason = f"A later message, {other.passage.member}, says otherwise. {doubt.reason}"
                return Check(Verdict.UNCERTAIN, best.cited(), other.cited(2), reason)
            is_elsewhere = other.passage.document_id not in agreeing
            is_new, is_replaced = self._are_changes([best, other], reader)
            if is_replaced and not is_new and (is_elsewhere or other.deciding.place > best.deciding.place):
                return Check(Verdict.CONTRADICTED, other.cited(), reason=f"That has been replaced. {doubt.reason}")
            if is_new and not is_replaced:
                replaces = replaces or (other.cited() if doubt.is_exact else None)
                continue
            is_of_the_same = best.words.intersection(without_figures) <= other.words
            if is_elsewhere or (doubt.is_exact and is_of_the_same and not other.deciding.row):
                places = dict.fromkeys(_dated(each.cited()) for each in (best, other))
                reason = f"{'Two sentences of ' * (len(places) == 1)}{' and '.join(places)} disagree. {doubt.reason}"
                return Check(Verdict.UNCERTAIN, best.cited(), other.cited(2), reason)
            if supporting[0].strength < _SURE:
                return Check(Verdict.UNCERTAIN, best.cited(), reason="The evidence is mixed.")
        return Check(Verdict.EVIDENCE_FOUND, best.cited(), further=best.further(), replaces=replaces)

    def _are_changes(self, premises: Sequence[Premise], reader: Reader | None) -> list[bool]:
        """Whether each says of itself that it changes what held before, as an amendment does."""
        if not reader:
            return [False] * len(premises)
        read = reader([(each.text, _IS_A_CHANGE) for each in premises], self._stop)
        return [each.entailed >= _REPLACES for each in read]


def offers_a_choice(question: str) -> bool:
    """The answer to "A or B?" is among the question's own words."""
    return " or " in question


def _overtaking(claim: str, doubt: Finding, ranked: Sequence[Sentence]) -> Premise | None:
    """The last message that has the claim's own figures, if it follows the one that has another in their place."""
    figures = [each for each in facts_of(claim) if each.kind in (Kind.AMOUNT, Kind.DATE)]
    later = (Premise((each,), each) for each in ranked if follows_in_its_thread(each.passage, doubt.premise.passage))
    having = (each for each in later if figures and all(map(each.source_of, figures)))
    return max(having, key=lambda each: time_of(each.passage), default=None)


def _with(verdict: Verdict, findings: Sequence[Finding]) -> list[Finding]:
    return sorted((each for each in findings if each.verdict is verdict), key=lambda each: -each.strength)


def _dated(citation: Citation) -> str:
    day = citation.passage.part_date or citation.passage.document_date
    return f"{citation.place} ({f'of {day[:10]}' if day else 'undated'})"

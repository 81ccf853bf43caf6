"""Look for evidence of a claim among passages."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from stillroom.core.citation import Citation, Passage
from stillroom.encoders.embedder import Embedder
from stillroom.evidence.attribution import bears_out
from stillroom.evidence.excerpts import bears_on, rank_sentences

_SENTENCES_TRIED = 6
_NEAREST_SHOWN = 3


class Verdict(StrEnum):
    EVIDENCE_FOUND = "evidence_found"
    UNCERTAIN = "uncertain"


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    evidence: tuple[Citation, ...]
    """What bears the claim out, or else what comes nearest."""


def check_claim(claim: str, passages: Sequence[Passage], embedder: Embedder, stop: threading.Event) -> Check:
    """One sentence must hold the claim's figures, names and most of its words. A negation goes unnoticed."""
    ranked = rank_sentences([claim], passages, embedder, stop) if bears_on(claim, passages) else []
    for sentence in ranked[:_SENTENCES_TRIED]:
        if bears_out(sentence, claim):
            return Check(Verdict.EVIDENCE_FOUND, (Citation(1, sentence.passage, ((sentence.start, sentence.end),)),))
    nearest = enumerate(ranked[:_NEAREST_SHOWN], 1)
    return Check(Verdict.UNCERTAIN, tuple(Citation(n, s.passage, ((s.start, s.end),)) for n, s in nearest))

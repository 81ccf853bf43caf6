"""Join what is known of each candidate into one score, from 0 to 1."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from stillroom.core.citation import Passage
from stillroom.core.papers import lists_references
from stillroom.knowledge.search.options import Fusion, SearchOptions

RRF_K = 60
_NAMED_DOCUMENT = 0.4
"""What a passage gains by being in the document that the query clearly names."""
_ITEMS = 0.4
"""A table with all the rows that a query needs gains this share of what it lacks to a full score."""
_SAME_PAGE, _NEAR_COPY = 0.87, 0.45
"""What is left of a passage's score after a better one from its page, or after one that says nearly the same."""
_OF_REFERENCES = 0.5
"""The same for a paper's list of references, which has every word of its field and says nothing."""
_SHARED_PAIRS = 0.7
_COMPARED_WITH = 20


@dataclass
class Candidate:
    passage: Passage
    spelt: str
    by_words: float
    by_meaning: float
    document_fit: float
    by_items: float = 0.0
    """The share of the query's items of accounts that its table has as rows."""
    score: float = 0.0


def rank(candidates: list[Candidate], sureness: float, options: SearchOptions, most: int) -> list[Passage]:
    bonus, share = _NAMED_DOCUMENT * sureness, options.vector_share
    if options.fusion is Fusion.RRF and 0 < share < 1:
        _add_reciprocal_ranks(candidates, share, lambda each: each.by_meaning + bonus * each.document_fit)
        _add_reciprocal_ranks(candidates, 1 - share, lambda each: each.by_words + 2 * bonus * each.document_fit)
    else:
        for each in candidates:
            fused = share * min(max(each.by_meaning, 0), 1) + (1 - share) * each.by_words
            fused += (1 - fused) * _ITEMS * each.by_items
            each.score = (fused + bonus * each.document_fit) / (1 + bonus)
    for each in (each for each in candidates if each.passage.record):
        each.score *= _OF_REFERENCES if lists_references(each.passage.headings, each.passage.text) else 1
    _spread(sorted(candidates, key=_merit, reverse=True), most)
    _lift_exact(candidates)
    best = sorted(candidates, key=_merit, reverse=True)[:most]
    return [replace(each.passage, score=each.score) for each in best if each.score >= options.min_score]


def _merit(candidate: Candidate) -> tuple[int, float]:
    return candidate.passage.exact, candidate.score


def _add_reciprocal_ranks(candidates: list[Candidate], share: float, key: Callable[[Candidate], float]) -> None:
    for place, each in enumerate(sorted(filter(key, candidates), key=key, reverse=True), 1):
        each.score += share * (RRF_K + 1) / (RRF_K + place)


def _spread(ranked: Sequence[Candidate], most: int) -> None:
    """Mark down what adds little to a better passage. Nothing is dropped: two statements may differ in one figure."""
    pages, wordings, fresh = set[tuple[str, str, int | None]](), list[set[tuple[str, str]]](), 0
    for each in ranked:
        page = each.passage.document_id, each.passage.part, each.passage.page
        pairs = set(itertools.pairwise(each.spelt.split()))
        if any(len(pairs & other) > _SHARED_PAIRS * max(len(pairs), len(other)) for other in wordings):
            each.score *= _NEAR_COPY
            continue
        if len(wordings) < _COMPARED_WITH:
            wordings.append(pairs)
        if each.passage.page and page in pages:
            each.score *= _SAME_PAGE
        elif (fresh := fresh + 1) == most:
            return
        pages.add(page)


def _lift_exact(candidates: Sequence[Candidate]) -> None:
    """Each count of exact matches gets a band of scores, above every passage that has fewer."""
    floor = max((each.score for each in candidates if not each.passage.exact), default=0)
    most = max((each.passage.exact for each in candidates), default=0)
    for each in candidates:
        if count := each.passage.exact:
            each.score = floor + (1 - floor) * (count - 1 + each.score) / most

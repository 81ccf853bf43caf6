"""Gather the few hundred chunks that are worth ranking, and work out how well each fits."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from stillroom.core.citation import Passage
from stillroom.knowledge.index.expression import AnyOf, Phrase
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.line_items import rows_needed, share_in
from stillroom.knowledge.search.aim import Aim
from stillroom.knowledge.search.keywords import Keywords
from stillroom.knowledge.search.meaning import Meaning
from stillroom.knowledge.search.options import Mode
from stillroom.knowledge.search.query import exact_parts
from stillroom.knowledge.search.ranking import Candidate
from stillroom.knowledge.store import Store

_RARE = 20
"""A code that more chunks than this hold is the name of a subject, and not a way to one passage."""
_ALL_WORDS = 0.65
"""The relevance of a passage that has all of the query's words, however far it is in meaning."""
_POOR_MATCH = 0.25
"""BM25 has no scale, so it counts relative to the best match, but to no less than this share of a full one."""

Scope = Mapping[Store, Selection]
Key = tuple[Store, int]


def gather(query: str, scope: Scope, mode: Mode, aim: Aim, meaning: Meaning, count: int) -> list[Candidate]:
    """`count` from each side, and as many again from the documents that the query names."""
    query = "" if mode is Mode.VECTOR else query
    items = rows_needed(query) if mode is Mode.HYBRID else []
    named = {store: selection.only(aim.favoured(store)) for store, selection in scope.items()}
    named = {store: narrow for store, narrow in named.items() if 0 < narrow.size < scope[store].size}
    with ThreadPoolExecutor(1) as beside:
        embedding = beside.submit(meaning.embed_query)
        keywords, exact = Keywords(query, scope, loose=mode is Mode.HYBRID), _exact_matches(scope, query, count)
        ids = {store: keywords.candidates(store, count) | {id for s, id in exact if s is store} for store in scope}
        for store, narrow in named.items():
            ids[store] |= keywords.candidates_within(store, narrow, count)
        for store, selection in scope.items() if items else ():
            names = AnyOf(tuple(Phrase(name) for item in items for name in item.names))
            ids[store] |= set(store.index.words.best(names, named.get(store, selection), count))
        embedding.result()
    found: dict[Key, Passage] = {}
    for store, selection in scope.items():
        ids[store] |= meaning.candidates(store, selection, count)
        if store in named:
            ids[store] |= meaning.candidates(store, named[store], count)
        meaning.measure(store, ids[store])
        found |= {(store, id): passage for id, passage in store.index.passages(ids[store]).items()}
    found = without_copies(found)
    fits = {key: aim.fit.get((key[0], scope[key[0]].document_of(key[1])), 0) for key in found} if aim.fit else {}
    candidates = _assessed(found, keywords, meaning, exact, fits)
    return [replace(each, by_items=share_in(items, each.passage)) for each in candidates] if items else candidates


def without_copies(found: dict[Key, Passage]) -> dict[Key, Passage]:
    """A published source is both here and in the team's store. The passage that is here stands for both."""
    here = {(each.sha256, each.start, each.text) for (store, _), each in found.items() if not store.in_team}
    return {
        key: each
        for key, each in found.items()
        if not (key[0].in_team and (each.sha256, each.start, each.text) in here)
    }


def _assessed(
    found: Mapping[Key, Passage], keywords: Keywords, meaning: Meaning, exact: Counter[Key], fits: Mapping[Key, float]
) -> list[Candidate]:
    texts = keywords.spelt([f"{passage.heading}\n{passage.text}" for passage in found.values()])
    names = keywords.spelt([passage.document for passage in found.values()])
    scores = keywords.scores(texts)
    best = max([*scores, _POOR_MATCH * keywords.full_score]) or 1
    nearest = max((near.to_all for key in found if (near := meaning.nearness(*key))), default=0.5)
    candidates = []
    for (key, passage), text, name, score in zip(found.items(), texts, names, scores, strict=True):
        near, coverage = meaning.nearness(*key), keywords.coverage(name + text)
        relevance = 1.0 if exact[key] else max(near.to_query, _ALL_WORDS * coverage) if near else coverage
        passage = replace(passage, similarity=near.to_query if near else None, relevance=relevance, exact=exact[key])
        # One that is still being embedded is taken to be as near in meaning as it is in words.
        by_meaning = near.to_all if near else nearest * score / best
        candidates.append(Candidate(passage, text, score / best, by_meaning, fits.get(key, 0)))
    return candidates


def _exact_matches(scope: Scope, query: str, limit: int) -> Counter[Key]:
    """For each chunk, how many of the query's quoted phrases and rare codes its own text holds."""
    quoted, codes = exact_parts(query)
    matches = Counter[Key]()
    for store, selection in scope.items():
        for phrase in quoted:
            matches.update(
                (store, id) for id in store.index.words.best(replace(phrase, in_text=True), selection, limit)
            )
    for code in codes:
        keys = [
            (s, id)
            for s, each in scope.items()
            for id in s.index.words.some(replace(code, in_text=True), each, _RARE + 1)
        ]
        matches.update(keys if len(keys) <= _RARE else [])
    return matches

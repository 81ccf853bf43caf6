"""The keyword side of a search.

An index's time goes into scoring each match, and common words make most of the matches. So it is asked only for the
rarer words, and BM25 for all of them is then worked out here, for the few hundred chunks that either side has proposed.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from stillroom.knowledge.index.expression import AllOf, AnyOf, Expression, Phrase
from stillroom.knowledge.index.parts import Token
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.search.query import MAX_QUERY_TERMS, phrase, wholes
from stillroom.knowledge.store import Store
from stillroom.knowledge.terms import indexed, is_lone_character, rarity, telling_words, tokens, words

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
_MOST_SCORED = 4000
"""How many matches an index is asked to score, or a fiftieth of the chunks if that is more."""
_TRUNK = 5
"""Half of a word's weight goes to any word that starts with the same five letters. This serves as a stemmer for the
languages that have none here."""
_PHRASE_MATCHES = 500
_USUAL_LIBRARY = 2000
_TERMS_WITHIN = 12
_FEW_DOCUMENTS = 100


@dataclass(frozen=True)
class _Term:
    phrase: Phrase
    pattern: str
    """For counting it in `Keywords.spelt`."""
    frequency: int
    weight: float
    telling: float
    """Its weight if the library were not tiny, where every word that occurs at all would seem common."""


class Keywords:
    def __init__(self, query: str, scope: Mapping[Store, Selection], *, loose: bool) -> None:
        """With `loose`, words that only start alike count too."""
        self._scope = scope
        self._total = sum(selection.store_size for selection in scope.values())
        self._stemming = all(store.index.words.stemming for store in scope)
        self._terms = sorted(self._read(query, loose and self._stemming), key=lambda term: term.frequency)
        self.full_score = sum(term.weight for term in self._terms)
        """That of a chunk of the usual length which holds each word once."""

    def spelt(self, texts: Sequence[str]) -> list[str]:
        """Each token between spaces of its own, so that `str.count` can count it."""
        return [f" {'  '.join(each)} " for each in tokens(map(indexed, texts), stemming=self._stemming)]

    def scores(self, spelt: Sequence[str]) -> list[float]:
        lengths = [text.count("  ") + 1 for text in spelt]
        usual, scores = sum(lengths) / (len(lengths) or 1), []
        for text, length in zip(spelt, lengths, strict=True):
            damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / usual)
            counts = ((term.weight, text.count(term.pattern)) for term in self._terms)
            scores.append(sum(weight * count * (_SATURATION + 1) / (count + damping) for weight, count in counts))
        return scores

    def coverage(self, spelt: str) -> float:
        """The share of the query that the text holds, rare words counting more."""
        held = sum(term.telling for term in self._terms if term.pattern in spelt)
        return held and held / sum(term.telling for term in self._terms)

    def candidates(self, store: Store, count: int) -> set[int]:
        selection, found = self._scope[store], set[int]()
        few = len(selection.documents) <= _FEW_DOCUMENTS and selection.size * _FEW_DOCUMENTS < self._total
        # To score even one match, FTS5 counts all of them in the whole store.
        if few and (found := self.candidates_within(store, selection, 3 * count)):
            return found
        for expression in self._stages(selection.size / (self._total or 1)):
            found.update(store.index.words.best(expression, selection, count))
            if len(found) >= count:
                break
        return found

    def candidates_within(self, store: Store, selection: Selection, count: int) -> set[int]:
        weights = Counter[int]()
        # Not the prefixes, which would be expanded for the whole store.
        terms = [each for each in self._terms if each.frequency and not each.phrase.prefix][:_TERMS_WITHIN]
        for term, ids in zip(terms, store.index.words.within([each.phrase for each in terms], selection), strict=True):
            weights.update(dict.fromkeys(ids, term.weight))
        return {id for id, _ in weights.most_common(count)}

    def _stages(self, selected_share: float) -> Iterator[Expression]:
        """Ever costlier expressions, for as long as too little has been found."""
        terms = [term for term in self._terms if term.frequency]
        costs = itertools.accumulate(term.frequency * selected_share for term in terms)
        most = max(_MOST_SCORED, self._total // 50)
        rare = [term.phrase for term, cost in zip(terms, costs, strict=True) if cost <= most]
        common = [term.phrase for term in terms[len(rare) :]]
        if rare:
            yield AnyOf(tuple(rare))
        if len(whole := [each for each in common if not each.prefix]) > 1:
            yield AllOf(tuple(whole[:2]))
        yield from common

    def _read(self, query: str, loose: bool) -> Iterator[_Term]:
        said = (telling_words(query) or words(query))[: 4 * MAX_QUERY_TERMS]
        stems = {each[0]: word for word, each in zip(said, tokens(said, stemming=self._stemming), strict=True) if each}
        kept = dict(itertools.islice(stems.items(), MAX_QUERY_TERMS))
        own = {token: Token(token, is_lone_character(word), self._stemming) for token, word in kept.items()}
        halved = (token for token in kept if loose and len(token) >= _TRUNK and token.isalpha())
        trunks = {token: Token(token[:_TRUNK], prefix=True) for token in halved}
        counts = self._frequencies([*own.values(), *trunks.values()])
        for token, word in kept.items():
            frequency = counts[own[token]]
            if own[token].prefix:
                yield self._term(Phrase((word,), prefix=True), f" {token}", frequency)
            elif (trunk := trunks.get(token)) and counts[trunk] > frequency:
                yield self._term(Phrase((trunk.text,), prefix=True), f" {trunk.text}", counts[trunk], 0.5)
                yield self._term(Phrase((word,)), f" {token} ", frequency, 0.5)
            else:
                yield self._term(Phrase((word,)), f" {token} ", frequency)
        for text in wholes(query):
            if (expression := phrase(text)) and (pattern := self.spelt([text])[0]).count("  "):
                found = (store.index.words.some(expression, s, _PHRASE_MATCHES) for store, s in self._scope.items())
                if 0 < (frequency := sum(map(len, found))) < _PHRASE_MATCHES:
                    yield self._term(expression, pattern, frequency)

    def _term(self, expression: Phrase, pattern: str, frequency: int, share: float = 1.0) -> _Term:
        telling = rarity(max(frequency, 1), max(self._total, _USUAL_LIBRARY))
        return _Term(expression, pattern, frequency, share * rarity(frequency, self._total), share * telling)

    def _frequencies(self, wanted: Sequence[Token]) -> Counter[Token]:
        wanted, counts = list(dict.fromkeys(wanted)), Counter[Token]()
        for store, selection in self._scope.items():
            counts.update(dict(zip(wanted, store.index.words.frequencies(wanted, selection.store_size), strict=True)))
        return counts

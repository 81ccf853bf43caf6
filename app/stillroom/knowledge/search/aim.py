"""Work out which documents a query means, from the way in which it names them."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from stillroom.knowledge.index.labels import label_words
from stillroom.knowledge.index.parts import Column
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.search.query import MAX_QUERY_TERMS
from stillroom.knowledge.store import Store
from stillroom.knowledge.terms import rarity, stop_words, telling_words, tokens, words

_WEIGHTS: dict[Column, float] = {"name": 1.0, "about": 0.6, "opening": 0.2}
_TOO_COMMON: dict[Column, int] = {"name": 3000, "about": 1000, "opening": 300}
"""A word that this many documents have says nothing about which one is meant."""
_NOTICED, _LIKELY, _SURE = 0.05, 0.25, 2.0
"""Strengths of a naming, where 1 is a word that only one document has in its name."""
_FAVOURED, _NEARLY_BEST = 5, 0.7

DocumentKey = tuple[Store, int]


@dataclass(frozen=True)
class Aim:
    fit: Mapping[DocumentKey, float] = field(default_factory=dict)
    """1 for the document that fits best."""
    sureness: float = 0.0
    """From 0 to 1: how clearly the query names any document at all."""
    subject: str | None = None
    """The query without that name. A firm's name and a year draw a vector towards the cover page."""

    def favoured(self, store: Store) -> list[int]:
        best = Counter(self.fit).most_common(_FAVOURED) if self.sureness > math.sqrt(_LIKELY / _SURE) else []
        return [id for (home, id), fit in best if home is store and fit >= _NEARLY_BEST]


def take_aim(query: str, scope: Mapping[Store, Selection]) -> Aim:
    single = [word for word in label_words(query) if word not in stop_words()][:MAX_QUERY_TERMS]
    joined = list(map("".join, itertools.pairwise(words(query)[:MAX_QUERY_TERMS])))  # "Best Buy" for BESTBUY.

    by_word = weights_in_labels([*joined, *single], "name", scope)
    by_word |= {word: by_word[word] | each for word, each in weights_in_labels(single, "about", scope).items()}
    if (strength := max(_sum(by_word).values(), default=0)) < _NOTICED:
        return Aim()
    in_openings = weights_in_labels(single, "opening", scope)
    fits = _sum(by_word | {word: by_word[word] | weights for word, weights in in_openings.items()})
    (((store, best), most),) = fits.most_common(1)
    subject = _without(store.index.labels.name_of(best), query) if strength > _LIKELY else None
    return Aim({key: fit / most for key, fit in fits.items()}, math.sqrt(min(1, strength / _SURE)), subject)


def weights_in_labels(
    wanted: list[str], column: Column, scope: Mapping[Store, Selection]
) -> dict[str, Counter[DocumentKey]]:
    """For each word, the documents that have it in this label. The fewer they are, the more it weighs."""
    total = sum(len(selection.documents) for selection in scope.values())
    keys: dict[str, list[DocumentKey]] = {word: [] for word in wanted}
    for store, selection in scope.items():
        for word, ids in zip(keys, store.index.labels.having(list(keys), column, _TOO_COMMON[column]), strict=True):
            if len(ids) < _TOO_COMMON[column]:
                keys[word] += [(store, id) for id in ids if id in selection.documents]
    weights = {word: _WEIGHTS[column] * rarity(len(each), total) / rarity(1, total) for word, each in keys.items()}
    return {word: Counter(dict.fromkeys(each, weights[word])) for word, each in keys.items()}


def _sum(by_word: Mapping[str, Counter[DocumentKey]]) -> Counter[DocumentKey]:
    total = Counter[DocumentKey]()
    for weights in by_word.values():
        total.update(weights)
    return total


def _without(name: list[str], query: str) -> str | None:
    parts = query.split()[: 2 * MAX_QUERY_TERMS]
    pairs = ["".join([*words(left)[-1:], *words(right)[:1]]) for left, right in itertools.pairwise(parts)]
    own, *stems = map(set, tokens([" ".join(name), *(" ".join(label_words(part)) for part in parts), *pairs]))
    naming = {at for at, part in enumerate(stems[: len(parts)]) if part & own}
    naming |= {each for at, pair in enumerate(stems[len(parts) :]) if pair & own for each in (at, at + 1)}
    rest = " ".join(part for at, part in enumerate(parts) if at not in naming)
    return rest if naming and telling_words(rest) else None

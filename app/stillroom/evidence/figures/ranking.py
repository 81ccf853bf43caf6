"""Find the rows that a question is about, by the words of their labels, their headers and their captions."""

import functools
import re
from collections import Counter
from collections.abc import Sequence

from stillroom.evidence.figures.labels import LabelledRow
from stillroom.knowledge.line_items import items_in
from stillroom.knowledge.terms import rarity, stop_words, tokens, words

_STOP_WORD = 0.15
"""It counts for little, but "Other expenses" is not "Expenses"."""
_AROUND = 0.6
"""What a word is worth in a header or a caption, if it is worth 1 in the row's label."""
_OTHER_NAME = 0.9


def fits(queries: Sequence[str], rows: Sequence[LabelledRow]) -> list[float]:
    """From 0 to 1: how much of a query each row has, and how much of the row's label the query has."""
    labels = _stemmed([row.label for row in rows])
    groups = _stemmed([row.group for row in rows])
    headers = [f"{row.caption} {' '.join(cell.column for cell in row.cells)}" for row in rows]
    around = dict(zip(distinct := list(set(headers)), _stemmed(distinct), strict=True))
    holders = Counter(
        word
        for label, group, header in zip(labels, groups, headers, strict=True)
        for word in label | group | around[header]
    )

    def weight(found: frozenset[str]) -> float:
        return sum(
            (1 + rarity(holders[word], len(rows))) * (_STOP_WORD if word in _stop_stems() else 1) for word in found
        )

    def fit(asked: frozenset[str], label: frozenset[str], group: frozenset[str], header: frozenset[str]) -> float:
        had = weight(asked & (label | group)) + _AROUND * weight(asked & header - label - group)
        of_the_label = weight(asked & label) / (weight(label) or 1)
        return had / (weight(asked.intersection(holders)) or 1) * (1 + of_the_label) / 2

    wordings = [(asked, 1.0) for asked in _stemmed(queries)]
    wordings += [(other, _OTHER_NAME) for query in queries for other in _under_other_names(query)]
    return [
        max(share * fit(asked, label, group, around[header]) for asked, share in wordings)
        for label, group, header in zip(labels, groups, headers, strict=True)
    ]


def names_any_of(query: str, label: str) -> bool:
    """Whether the query has a telling word of the label, or another name for it. A year is none."""
    return shares_of(query, [label])[0] > 0


def names_all_of(query: str, label: str) -> bool:
    """Whether the query has the label's words in a row, but for its group and its remarks in brackets."""
    said, own = tokens(" ".join(words(each)) for each in (query, re.sub(r"\(.*?\)", "", label.rpartition(": ")[2])))
    is_telling = any(not word.isdigit() and word not in _stop_stems() for word in own)
    return is_telling and any(said[at : at + len(own)] == own for at in range(len(said)))


def shares_of(query: str, texts: Sequence[str]) -> list[float]:
    """How many of the query's telling words each text has. An item's other name stands for the words that name it."""
    said, *stemmed = _stemmed([query, *texts])
    telling = frozenset(word for word in said - _stop_stems() if not word.isdigit())
    other_names = [
        (frozenset(name), used)
        for item, used in items_in(query).items()
        for each in (item, *item.inputs)
        for name in each.stems
    ]
    held = (text.union(*(used for name, used in other_names if name <= text)) for text in stemmed)
    return [len(telling & each) / max(len(telling), 1) for each in held]


def _under_other_names(query: str) -> list[frozenset[str]]:
    """The query with each other name of an item in its place, and with each input of a measure."""
    (said,), found = _stemmed([query]), []
    for item, used in items_in(query).items():
        others = (name for each in (item, *item.inputs) for name in each.stems if name != used)
        found += [said.difference(used).union(name) for name in others]
    return found


def _stemmed(texts: Sequence[str]) -> list[frozenset[str]]:
    return list(map(frozenset, tokens(" ".join(words(text)) for text in texts)))


@functools.cache
def _stop_stems() -> frozenset[str]:
    return _stemmed([" ".join(stop_words())])[0]

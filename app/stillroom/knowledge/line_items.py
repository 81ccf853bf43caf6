"""The items of a set of accounts that a question speaks of, under all the names that reports give them."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.citation import Passage
from stillroom.core.paths import RESOURCES
from stillroom.knowledge.terms import tokens, words

Words = tuple[str, ...]
_MOST_WORDS = 200


@dataclass(frozen=True)
class Item:
    names: tuple[Words, ...]
    stems: tuple[Words, ...]
    """Of each name."""
    inputs: tuple["Item", ...] = ()
    """If it is a ratio or another measure, the items that it is worked out from."""


def items_in(query: str) -> dict[Item, Words]:
    """Each with the stems by which the query names it. "Cost of sales" does not name "sales"."""
    said = _stems([query])[0][:_MOST_WORDS]
    found = [
        (at, at + len(name), item)
        for at, word in enumerate(said)
        for name, item in _by_first_word().get(word, ())
        if said[at : at + len(name)] == name
    ]
    return {
        item: said[start:end]
        for start, end, item in found
        if not any(first <= start and end <= last and last - first > end - start for first, last, _ in found)
    }


def rows_needed(query: str) -> list[Item]:
    """The items that it names, or for a measure, those that it is worked out from."""
    return list(dict.fromkeys(each for item in items_in(query) for each in item.inputs or [item]))


def share_in(items: Sequence[Item], passage: Passage) -> float:
    """How many of them are rows of the passage's table, or name that table. An item is most of its row's label."""
    if not (items and passage.rows):
        return 0
    labels = [passage.text[slice(*row.cells[0])] for row in passage.rows if not row.is_header]
    above = [passage.nearest_heading, *passage.text[: passage.rows[0].start].splitlines()[-3:]]
    lines = _stems([*labels, *above])
    held = (any(_is_most_of(name, line) for name in item.stems for line in lines) for item in items)
    return sum(held) / len(items)


def _is_most_of(name: Words, line: Words) -> bool:
    return len(line) <= 2 * len(name) + 1 and f" {' '.join(name)} " in f" {' '.join(line)} "


def _stems(texts: Sequence[str]) -> list[Words]:
    return list(map(tuple, tokens(" ".join(words(text)) for text in texts)))


@functools.cache
def _by_first_word() -> dict[str, list[tuple[Words, Item]]]:
    by_name, found = dict[str, Item](), dict[str, list[tuple[Words, Item]]]()
    for line in (RESOURCES / "line-items.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            names, inputs = (list(filter(None, part.split(" | "))) for part in line.partition(" <= ")[::2])
            spelt = tuple(tuple(words(name)) for name in names)
            by_name[names[0]] = item = Item(spelt, tuple(_stems(names)), tuple(by_name[each] for each in inputs))
            for name in item.stems:
                found.setdefault(name[0], []).append((name, item))
    return found

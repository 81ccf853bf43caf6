"""Pair the units of two documents, also renamed and moved ones, in a time that grows with their length."""

import bisect
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from stillroom.evidence.comparing.changes import Change, changes_between
from stillroom.evidence.comparing.units import Form, Unit
from stillroom.knowledge.terms import stems, words

_ALIKE = 0.5
"""The share of their words that two units of different titles must have in common."""
_ALIKE_IN_PLACE = 0.25
"""The same for two that stand between the same neighbours."""
_SHARED_BY_VERSIONS = 0.4
"""Of their pairs of words. Unrelated contracts share up to a third."""
_RARE, _RIVALS = 40, 8
"""A word that so few units have proposes them as partners, of which so many are looked at."""


@dataclass(frozen=True)
class Pair:
    """One of the two is None if only one document has the unit."""

    first: Unit | None
    second: Unit | None
    moved: bool = False
    changes: tuple[Change, ...] = ()
    renamed: bool = False
    place: int = -1
    """Of `first`, in its document."""

    @property
    def unit(self) -> Unit:
        return next(each for each in (self.first, self.second) if each)

    @property
    def differs(self) -> bool:
        return bool(self.changes or self.moved or self.renamed or not (self.first and self.second))

    def words_of(self, change: Change) -> tuple[str, str]:
        assert self.first
        assert self.second
        return self.first.text[slice(*change.before)], self.second.text[slice(*change.after)]


def are_versions(first: Sequence[Unit], second: Sequence[Unit]) -> bool:
    """Whether they share enough wording for a list of changes to mean anything."""
    wordings = [set(itertools.pairwise(words(" ".join(unit.text for unit in each)))) for each in (first, second)]
    return len(wordings[0] & wordings[1]) >= _SHARED_BY_VERSIONS * min(map(len, wordings))


def compare(first: Sequence[Unit], second: Sequence[Unit]) -> list[Pair]:
    """In the order of the second, with what only the first has where it stood."""
    partners = _Pairing(first, second).run()
    in_place, dropped = set(_in_order(partners)), sorted(set(range(len(first))) - {*partners.values()}, reverse=True)
    shifted = [*(first[old] for old in dropped), *(unit for new, unit in enumerate(second) if new not in in_place)]
    is_renumbered, pairs = any(unit.number for unit in shifted), list[Pair]()
    for new, unit in enumerate(second):
        if (old := partners.get(new)) is None:
            pairs.append(Pair(None, unit))
            continue
        while dropped and new in in_place and dropped[-1] < old:
            pairs.append(Pair(first[dropped[-1]], None, place=dropped.pop()))
        # Where no clause has come, gone or moved, a new number is no mere renumbering: it may be a figure.
        renamed = first[old].words[0] != unit.words[0] or (first[old].number != unit.number and not is_renumbered)
        changes = tuple(changes_between(first[old].text, unit.text))
        pairs.append(Pair(first[old], unit, new not in in_place, changes, renamed, old))
    return pairs + [Pair(first[old], None, place=old) for old in reversed(dropped)]


class _Pairing:
    """For each unit of the second document that has one, finds the place of its partner in the first."""

    def __init__(self, first: Sequence[Unit], second: Sequence[Unit]) -> None:
        self._first, self._second = first, second
        self._partners: dict[int, int] = {}
        self._taken: set[int] = set()
        self._stems: dict[Unit, set[str]] = {}

    def run(self) -> dict[int, int]:
        self._pair_by(lambda unit: unit.words, *self._free(), only_unique=True)
        for olds, news in self._gaps():
            self._pair_equal_ends(olds, news)
        self._pair_by(lambda unit: unit.words, *self._free(), only_unique=False)
        self._pair_by(_name, *self._free(), only_unique=True)
        olds, news = self._free()
        left = [*(self._first[old] for old in olds), *(self._second[new] for new in news)]
        self._stems = dict(zip(left, map(set, stems([" ".join(unit.words) for unit in left])), strict=True))
        self._pair_alike(self._sharing_rare_words(olds, news), _ALIKE)
        self._pair_by(_name, *self._free(), only_unique=False)
        for olds, news in self._gaps():
            self._pair_alike(zip(news, olds, strict=False), _ALIKE_IN_PLACE)
        return self._partners

    def _take(self, new: int, old: int) -> None:
        self._partners[new] = old
        self._taken.add(old)

    def _free(self) -> tuple[list[int], list[int]]:
        olds = [old for old in range(len(self._first)) if old not in self._taken]
        return olds, [new for new in range(len(self._second)) if new not in self._partners]

    def _gaps(self) -> list[tuple[list[int], list[int]]]:
        """The free units of both documents between each two pairs that are in order."""
        anchors = [(self._partners[new], new) for new in _in_order(self._partners)]
        edges = itertools.pairwise([(-1, -1), *anchors, (len(self._first), len(self._second))])
        return [
            (
                [o for o in range(a + 1, b) if o not in self._taken],
                [n for n in range(c + 1, d) if n not in self._partners],
            )
            for (a, c), (b, d) in edges
            if b - a > 1 and d - c > 1
        ]

    def _pair_equal_ends(self, olds: Sequence[int], news: Sequence[int]) -> None:
        for step in (1, -1):
            for old, new in zip(olds[::step], news[::step], strict=False):
                if old in self._taken or new in self._partners or self._first[old].words != self._second[new].words:
                    break
                self._take(new, old)

    def _pair_by(
        self, key: Callable[[Unit], Hashable], olds: Sequence[int], news: Sequence[int], *, only_unique: bool
    ) -> None:
        """Those with the same key, each in its turn. A key of None fits nothing."""
        groups = defaultdict[Hashable, tuple[list[int], list[int]]](lambda: ([], []))
        for side, (units, places) in enumerate(((self._first, olds), (self._second, news))):
            for place in places:
                groups[key(units[place])][side].append(place)
        for name, (own_olds, own_news) in groups.items():
            if name is not None and (not only_unique or len(own_olds) == len(own_news) == 1):
                for old, new in zip(own_olds, own_news, strict=False):
                    self._take(new, old)

    def _sharing_rare_words(self, olds: Sequence[int], news: Sequence[int]) -> list[tuple[int, int]]:
        holders = defaultdict[str, list[int]](list)
        for old in olds:
            for word in self._stems[self._first[old]]:
                holders[word].append(old)
        found = []
        for new in news:
            rare = (holders[word] for word in sorted(self._stems[self._second[new]]) if len(holders[word]) <= _RARE)
            found += [(new, old) for old, _ in Counter(itertools.chain(*rare)).most_common(_RIVALS)]
        return found

    def _pair_alike(self, candidates: Iterable[tuple[int, int]], least: float) -> None:
        def likeness(new: int, old: int) -> float:
            units = self._first[old], self._second[new]
            before, after = (self._stems[unit] for unit in units)
            is_one_a_row = sum(unit.form is Form.ROW for unit in units) == 1
            return 0 if is_one_a_row else 2 * len(before & after) / (len(before) + len(after) or 1)

        for score, _, new, old in sorted((-likeness(new, old), abs(new - old), new, old) for new, old in candidates):
            if -score >= least and new not in self._partners and old not in self._taken:
                self._take(new, old)


def _name(unit: Unit) -> Hashable:
    """A clause goes by its title, and a row by its first cell."""
    name = unit.cells[0] if unit.form is Form.ROW else unit.title.casefold()
    return (unit.form, name) if name else None


def _in_order(partners: dict[int, int]) -> list[int]:
    """The longest run of the second document's units whose partners stand in the same order. The others have moved."""
    ends, before = list[int](), dict[int, int | None]()
    for new in sorted(partners):
        length = bisect.bisect(ends, partners[new], key=partners.__getitem__)
        before[new] = ends[length - 1] if length else None
        ends[length : length + 1] = [new]
    run, last = [], ends[-1] if ends else None
    while last is not None:
        run.append(last)
        last = before[last]
    return run[::-1]

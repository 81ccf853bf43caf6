"""Align the sections of two documents, also renamed and moved ones, and find what changed in each."""

import difflib
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from stillroom.core.structure import HEADING_SEPARATOR
from stillroom.core.text import one_line, shorten
from stillroom.evidence.checking.facts import Kind, facts_of
from stillroom.knowledge.terms import stems, words

_NUMBERING = re.compile(r"^(?:(?:section|clause|article|§) ?)?[\d.()]+:?\s+", re.IGNORECASE)
_TOKEN = re.compile(r"\d(?:[\d.,:]*\d)?|[^\W\d\u3040-\u9fff]+|\S")
_ALIKE = 0.5
"""The share of their words that two sections of different titles must have in common."""
_SHARED_BY_VERSIONS = 0.4
"""Of their pairs of words. Unrelated contracts share up to a third."""
_WORDS_BETWEEN = 1
"""Changes that are this close are told as one."""

Sections = Sequence[tuple[str, str]]
Span = tuple[int, int]


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    titled: bool = True
    """If not, it is a paragraph, and its title is how it begins."""


@dataclass(frozen=True)
class Change:
    before: Span
    after: Span
    """Ranges of the two sections' texts. One may be empty."""
    is_figure: bool


@dataclass(frozen=True)
class Pair:
    """One of the two is None if only one document has the section."""

    first: Section | None
    second: Section | None
    moved: bool = False
    changes: tuple[Change, ...] = ()

    @property
    def title(self) -> str:
        return next(each.title for each in (self.first, self.second) if each)

    @property
    def renamed(self) -> bool:
        return bool(self.first and self.second and self.first.titled and _key(self.first) != _key(self.second))

    def words_of(self, change: Change) -> tuple[str, str]:
        assert self.first
        assert self.second
        return self.first.text[slice(*change.before)], self.second.text[slice(*change.after)]


def are_versions(first: Sections, second: Sections) -> bool:
    """Whether they share enough wording for a list of changes to mean anything."""
    wordings = [set(itertools.pairwise(words(" ".join(text for _, text in each)))) for each in (first, second)]
    return len(wordings[0] & wordings[1]) >= _SHARED_BY_VERSIONS * min(map(len, wordings))


def compare(first: Sections, second: Sections) -> list[Pair]:
    """In the order of the second, with what only the first has where it stood."""
    left, right = _sections(first), _sections(second)
    partner = _align(left, right)
    order = [partner[at] for at in sorted(partner)]
    steady = difflib.SequenceMatcher(None, sorted(order), order, autojunk=False).get_matching_blocks()
    in_place = {number for _, start, size in steady for number in order[start : start + size]}
    dropped, pairs = sorted(set(range(len(left))) - set(order)), []
    for at, section in enumerate(right):
        if (old := partner.get(at)) is None:
            pairs.append(Pair(None, section))
            continue
        while dropped and old in in_place and dropped[0] < old:
            pairs.append(Pair(left[dropped.pop(0)], None))
        pairs.append(Pair(left[old], section, old not in in_place, tuple(_changes(left[old].text, section.text))))
    return pairs + [Pair(left[old], None) for old in dropped]


def _sections(sections: Sections) -> list[Section]:
    found = []
    for path, text in sections:
        headings, paragraphs = path.split(HEADING_SEPARATOR), [one_line(part) for part in text.split("\n\n")]
        if path:
            found.append(Section(headings[-1], "\n".join(part for part in paragraphs if part not in headings)))
        else:
            found += [Section(shorten(paragraph, 80), paragraph, titled=False) for paragraph in paragraphs if paragraph]
    return found


def _key(section: Section) -> str:
    return _NUMBERING.sub("", section.title if section.titled else section.text).casefold()


def _align(left: Sequence[Section], right: Sequence[Section]) -> dict[int, int]:
    """For each of the right that has one, its place in the left: by title, and of the rest, by their words."""
    words = [list(map(set, stems([section.text for section in side]))) for side in (left, right)]
    by_key, by_word = dict[str, list[int]](), dict[str, list[int]]()
    for old, section in enumerate(left):
        by_key.setdefault(_key(section), []).append(old)
    partner, free = dict[int, int](), set(range(len(left)))

    def pair_off(candidates: list[tuple[int, int]], least: float) -> None:
        def likeness(new: int, old: int) -> float:
            return 2 * len(words[0][old] & words[1][new]) / (len(words[0][old]) + len(words[1][new]) or 1)

        for score, _, new, old in sorted((-likeness(n, o), abs(n - o), n, o) for n, o in candidates):
            if -score >= least and new not in partner and old in free:
                partner[new] = old
                free.remove(old)

    pair_off([(new, old) for new, section in enumerate(right) for old in by_key.get(_key(section), ())], 0)
    for old in sorted(free):
        for word in words[0][old]:
            by_word.setdefault(word, []).append(old)
    tallies = {
        new: Counter(old for w in words[1][new] for old in by_word.get(w, ()))
        for new in range(len(right))
        if new not in partner
    }
    pair_off([(new, old) for new, tally in tallies.items() for old, _ in tally.most_common(10)], _ALIKE)
    return partner


def _changes(before: str, after: str) -> Iterator[Change]:
    if before == after:
        return
    old, new = (list(_TOKEN.finditer(text)) for text in (before, after))
    figures = [[f for f in facts_of(text) if f.kind is not Kind.NAME] for text in (before, after)]
    matcher = difflib.SequenceMatcher(None, [token[0] for token in old], [token[0] for token in new], len(old) > 2000)
    runs: list[list[int]] = []
    for kind, *ranges in matcher.get_opcodes():
        if kind != "equal" and runs and ranges[0] - runs[-1][1] <= _WORDS_BETWEEN:
            runs[-1][1], runs[-1][3] = ranges[1], ranges[3]
        elif kind != "equal":
            runs.append(ranges)
    for run in runs:
        change = Change(_span(old, *run[:2]), _span(new, *run[2:]), False)
        touched = [
            [(fact.start, fact.end) for fact in facts if fact.start < end and start < fact.end]
            for facts, (start, end) in zip(figures, (change.before, change.after), strict=True)
        ]
        if all(touched):  # "25" to "28" is told as "25 days" to "28 days".
            wide = [
                (min(span[0], found[0][0]), max(span[1], found[-1][1]))
                for span, found in zip((change.before, change.after), touched, strict=True)
            ]
            change = replace(change, before=wide[0], after=wide[1], is_figure=True)
        yield change


def _span(tokens: Sequence[re.Match[str]], first: int, last: int) -> Span:
    start = tokens[first].start() if first < len(tokens) else tokens[-1].end() if tokens else 0
    return start, tokens[last - 1].end() if last > first else start

"""Find the words that differ between two texts."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stillroom.core.sentences import sentence_spans
from stillroom.core.structure import Span
from stillroom.evidence.checking.facts import Kind, facts_of

_TOKEN = re.compile(r"\d(?:[\d.,:]*\d)?|[^\W\d\u3040-\u9fff]+|\S")
_WORDS_BETWEEN = 1
"""Changes that are this close are told as one."""
_REWRITTEN = 0.5
"""Sentences that share less of their words have been replaced, and the words that they do share mean nothing."""
_MOST_TOKENS = 3000
"""Of a longer run of changed sentences, only the beginning and the end are matched."""

_Run = tuple[int, int, int, int]
"""A range of the old tokens, and one of the new."""


@dataclass(frozen=True)
class Change:
    before: Span
    after: Span
    """Ranges of the two texts. One may be empty."""
    is_figure: bool = False


def changes_between(before: str, after: str) -> list[Change]:
    if before == after:
        return []
    old, new = (list(_TOKEN.finditer(text)) for text in (before, after))
    runs: list[_Run] = []
    for run in _runs(_sentences(before, old), _sentences(after, new)):
        is_close = runs and run[0] - runs[-1][1] <= _WORDS_BETWEEN
        runs.append((runs[-1][0], run[1], runs.pop()[2], run[3]) if is_close else run)
    figures = [[(f.start, f.end) for f in facts_of(text) if f.kind is not Kind.NAME] for text in (before, after)]
    changes: list[Change] = []
    for run in runs:
        change = _with_units(Change(_span(old, *run[:2]), _span(new, *run[2:])), figures)
        if changes and (change.before[0] < changes[-1].before[1] or change.after[0] < changes[-1].after[1]):
            last = changes.pop()
            change = Change(_around([last.before, change.before]), _around([last.after, change.after]), True)
        changes.append(change)
    return changes or [Change((0, len(before)), (0, len(after)))]  # Only the spaces differ, as in "1 000" and "1000".


def _sentences(text: str, tokens: Sequence[re.Match[str]]) -> list[tuple[str, ...]]:
    starts, found = {start for start, _ in sentence_spans(text)}, list[list[str]]()
    for token in tokens:
        if token.start() in starts or not found:
            found.append([])
        found[-1].append(token[0])
    return list(map(tuple, found))


def _runs(old: Sequence[tuple[str, ...]], new: Sequence[tuple[str, ...]]) -> Iterator[_Run]:
    """Sentence by sentence first, so that a new sentence is one change, whatever words it shares with others."""
    old_at = new_at = 0
    for kind, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        before, after = [word for each in old[i:j] for word in each], [word for each in new[k:m] for word in each]
        if kind != "equal":
            yield from ((old_at + a, old_at + b, new_at + c, new_at + d) for a, b, c, d in _word_runs(before, after))
        old_at, new_at = old_at + len(before), new_at + len(after)


def _word_runs(old: Sequence[str], new: Sequence[str]) -> list[_Run]:
    if max(len(old), len(new)) <= _MOST_TOKENS:
        matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
        if matcher.ratio() >= _REWRITTEN:
            return [(i, j, k, m) for kind, i, j, k, m in matcher.get_opcodes() if kind != "equal"]
    head = shared_length(old, new)
    tail = shared_length(old[head:][::-1], new[head:][::-1])
    return [(head, len(old) - tail, head, len(new) - tail)] if old != new else []


def shared_length(old: Sequence[str], new: Sequence[str]) -> int:
    """How much both begin with."""
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _with_units(change: Change, figures: Sequence[Sequence[Span]]) -> Change:
    """The change of "25" to "28" is told as one of "25 days" to "28 days"."""
    before, after = (
        [each for each in spans if each[0] < end and start < each[1]]
        for spans, (start, end) in zip(figures, (change.before, change.after), strict=True)
    )
    if not (before and after):
        return change
    return Change(_around([change.before, *before]), _around([change.after, *after]), is_figure=True)


def _around(spans: Sequence[Span]) -> Span:
    return min(start for start, _ in spans), max(end for _, end in spans)


def _span(tokens: Sequence[re.Match[str]], first: int, last: int) -> Span:
    start = tokens[first].start() if first < len(tokens) else tokens[-1].end() if tokens else 0
    return start, tokens[last - 1].end() if last > first else start

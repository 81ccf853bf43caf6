"""Gather a flow of lines into rows: what stands side by side, with a cell that wraps kept in one piece."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from stillroom.extract.lines import Line, by_level, top_down
from stillroom.extract.pages.columns import Flow, is_prose
from stillroom.extract.pages.phrases import CLOSERS, CURRENCY_SIGNS
from stillroom.extract.tables.headers import is_amount

_BULLET = re.compile(r"[^\w\s]|\(?\w{1,4}[.)]|\d+(\.\d+)+\.?|(Item|Note|Section|Article) [\w.]+", re.IGNORECASE)
_TALLEST_CELL = 20


@dataclass
class Row:
    cells: list[str]
    spans: list[tuple[float, float]]
    """The left and right edge of each cell."""
    lines: list[Line]

    def __post_init__(self) -> None:
        self.main = max(self.lines, key=lambda line: line.width)
        self.top, self.bottom = min(line.top for line in self.lines), max(line.bottom for line in self.lines)
        self.left, self.right = min(line.left for line in self.lines), max(line.right for line in self.lines)
        self.bold = all(line.bold for line in self.lines)


def rows_of(flow: Flow, join: Callable[[str, str], str]) -> Iterator[Row]:
    """`join` puts a line after the one above it."""
    for zone in _zones(flow):
        stacks = _stacks(zone)
        side_by_side = all(
            max(line.right for line in first) <= min(line.left for line in second)
            for first, second in itertools.pairwise(stacks)
        )
        if not side_by_side or len(stacks) in (1, len(zone)) or _are_columns(stacks):
            levels = by_level(zone)
        elif _is_grid(stacks):
            levels = by_level(top_down(zone))
        elif max(map(len, stacks)) > _TALLEST_CELL:
            levels = by_level(zone)
        else:
            yield _row(stacks, join)
            continue
        yield from (_row([[line] for line in level], join) for level in levels)


def _zones(flow: Flow) -> list[Flow]:
    """Runs of lines that share a stretch of the page's height."""
    zones: list[tuple[float, float, Flow]] = []
    for line in flow:
        slack, first = 0.4 * line.size, len(zones)
        while first and zones[first - 1][1] > line.top + slack:
            first -= 1
        reached = zones[first:]
        level = reached and min(top for top, _, _ in reached) < line.bottom - slack
        if level and (len(reached) == 1 or all(o.right <= line.left for _, _, zone in reached for o in zone)):
            lines = reached[0][2]
            lines += [*(other for _, _, zone in reached[1:] for other in zone), line]
            top, bottom = min(zone[0] for zone in reached), max(zone[1] for zone in reached)
            zones[first:] = [(min(top, line.top), max(bottom, line.bottom), lines)]
        else:
            zones.append((line.top, line.bottom, [line]))
    return [lines for _, _, lines in zones]


def _stacks(zone: Flow) -> list[Flow]:
    """Runs of lines that each stand below the one before."""
    stacks = [[zone[0]]]
    for above, line in itertools.pairwise(zone):
        under = line.left < above.right and above.left < line.right
        if under and line.top > above.top and not line.is_level_with(above):
            stacks[-1].append(line)
        else:
            stacks.append([line])
    return stacks


def _are_columns(stacks: list[Flow]) -> bool:
    return sum(sum(map(is_prose, stack)) > 8 for stack in stacks) > 1


def _is_grid(stacks: list[Flow]) -> bool:
    """Whether the stacks are a table's columns, rather than the wrapped cells of one row."""
    if any(sum(is_amount(line.text) for line in stack) >= max(2, len(stack) / 2) for stack in stacks):
        return True
    even = len(set(map(len, stacks))) == 1 and len(stacks[0]) > 2
    return even and not any(line.text[0].islower() for stack in stacks for line in stack[1:])


def _row(stacks: list[Flow], join: Callable[[str, str], str]) -> Row:
    cells: list[str] = []
    spans: list[tuple[float, float]] = []
    for stack in stacks:
        text = functools.reduce(join, (line.text for line in stack))
        left, right = min(line.left for line in stack), max(line.right for line in stack)
        attached = cells and (cells[-1] in CURRENCY_SIGNS or text in CLOSERS)
        if attached or (cells and left - spans[-1][1] < 0.5 * stack[0].size and text not in CURRENCY_SIGNS):
            text, left = cells.pop() + ("" if attached else " ") + text, spans.pop()[0]
        if cells and cells[-1][-2:].strip() in CURRENCY_SIGNS and cells[-1][-2:-1] == " ":  # It is the next figure's.
            cells[-1], text = cells[-1][:-2], cells[-1][-1] + text
        cells.append(text)
        spans.append((left, right))
    if len(cells) == 2 and _BULLET.fullmatch(cells[0]) and not is_amount(cells[1]):
        cells, spans = [" ".join(cells)], [(spans[0][0], spans[1][1])]
    return Row(cells, spans, [line for stack in stacks for line in stack])

"""Split a page into flows of text, so that one column is read to its end before the next.

The order in the file is nearly always the order of reading, and it is kept. Lines are moved only where columns of
prose come interleaved, as from OCR, or the wrong way round.
"""

import bisect
import itertools
from collections import Counter, defaultdict

from stillroom.extract.lines import Line

Flow = list[Line]

_FEWEST_LINES = 3
_FEWEST_LINE_NUMBERS = 12


def flows(lines: Flow) -> list[Flow]:
    numbers = set(_line_numbers(lines))
    return [*_split([line for line in lines if line not in numbers]), [line for line in lines if line in numbers]]


def is_prose(line: Line) -> bool:
    return line.width > 9 * line.size and sum(map(str.isalpha, line.text)) > 0.5 * len(line.text)


def _split(lines: Flow) -> list[Flow]:
    if (gutter := _gutter([line for line in lines if is_prose(line)])) is None:
        return [lines]
    starts: set[Line] = set()
    moved: dict[Line, list[Flow]] = {}
    for band in _bands(lines, gutter):
        left, right = ([line for line in band if (line.right > gutter) == side] for side in (False, True))
        if not all(sum(map(is_prose, side)) >= max(2, len(side) / 3) for side in (left, right)):
            continue
        sides = [line.right > gutter for line in band if is_prose(line)]
        if sides == sorted(sides):
            last = band.index(next(line for line in reversed(left) if is_prose(line)))
            starts.add(next(line for line in band[last:] if line.right > gutter))
        elif not _is_table(band, gutter):
            moved |= {line: [] for line in band} | {band[0]: [left, right, []]}
    parts: list[Flow] = [[]]
    for line in lines:
        if line in moved:
            parts += moved[line]
        elif line in starts:
            parts.append([line])
        else:
            parts[-1].append(line)
    return [flow for part in parts if part for flow in _split(part)] if len(parts) > 1 else parts


def _gutter(prose: Flow) -> float | None:
    """The leftmost edge at which lines of prose begin beside others that have ended."""
    edges = Counter(round(line.left / 8) for line in prose)
    for edge in sorted(edge for edge, count in edges.items() if count + edges[edge + 1] >= _FEWEST_LINES):
        right = [line for line in prose if 0 <= round(line.left / 8) - edge <= 1]
        gutter = min(line.left for line in right) - 1
        top, bottom = min(line.top for line in right), max(line.bottom for line in right)
        if sum(line.right <= gutter and top < line.bottom and line.top < bottom for line in prose) >= _FEWEST_LINES:
            return gutter
    return None


def _bands(lines: Flow, gutter: float) -> list[Flow]:
    """The stretches between the lines that cross the gutter."""
    crossing = {line for line in lines if line.left + line.size < gutter < line.right}
    cuts = sorted(line.top for line in crossing)
    bands = defaultdict(list)
    for line in lines:
        if line not in crossing:
            bands[bisect.bisect(cuts, line.top)].append(line)
    return list(bands.values())


def _is_table(band: Flow, gutter: float) -> bool:
    """Whether text on the left comes to an end, each time, before text level with its start follows on the right."""
    runs = [list(run) for _, run in itertools.groupby(band, lambda line: line.right > gutter)]
    pairs = [(left, right) for left, right in itertools.pairwise(runs) if right[0].right > gutter]
    margin = min(line.left for line in band)
    full = margin + 0.8 * (max(line.right for line in band if line.right <= gutter) - margin)
    rows = sum(
        left[0].is_level_with(right[0]) and (len(left) > 1 or left[-1].right < full or left[-1].text[-1] in ".:;。")
        for left, right in pairs
    )
    return len(pairs) > 1 and rows >= 0.7 * len(pairs)


def _line_numbers(lines: Flow) -> Flow:
    """Those down the margin of a pleading or a transcript, which would break every sentence up."""
    words = [line for line in lines if not line.text.isdecimal()]
    margin = min((line.left for line in words if is_prose(line)), default=0)
    numbers = [line for line in lines if line.text.isdecimal() and line.right < margin]
    counting = [line.text for line in numbers] == [str(number + 1) for number in range(len(numbers))]
    return numbers if counting and len(numbers) >= _FEWEST_LINE_NUMBERS and len(words) < 1.8 * len(numbers) else []

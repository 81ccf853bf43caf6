"""Put the boxes of a slide in the order in which they are seen. The file has them in the order they were made."""

from collections.abc import Sequence
from typing import TypeVar

from stillroom.core.structure import Box

T = TypeVar("T")


def in_reading_order(placed: Sequence[tuple[Box, T]]) -> list[T]:
    """They are parted at the widest gap, across or down, again and again."""
    result, waiting = list[T](), [list(placed)]
    while waiting:
        group = waiting.pop()
        gap, before, after = max((_widest_gap(group, axis) for axis in (1, 0)), key=lambda found: found[0])
        if gap > 0:
            waiting += [after, before]
        else:
            result += [item for _, item in sorted(group, key=lambda each: (each[0][1], each[0][0]))]
    return result


def _widest_gap(group: list[tuple[Box, T]], axis: int) -> tuple[float, list[tuple[Box, T]], list[tuple[Box, T]]]:
    """Boxes are drawn larger than their text, and often overlap a little."""
    ordered = sorted(group, key=lambda each: each[0][axis])
    widest, place, reached = 0.0, 0, None
    for at, (box, _) in enumerate(ordered):
        if reached is not None and box[axis] - reached > widest:
            widest, place = box[axis] - reached, at
        end = box[axis + 2] - min(0.1 * (box[axis + 2] - box[axis]), _OVERLAP)
        reached = end if reached is None else max(reached, end)
    return widest, ordered[:place], ordered[place:]


_OVERLAP = 100_000
"""In Office's units, of which a centimetre has 360,000."""

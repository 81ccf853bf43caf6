"""Fill the grid that the layout model has found with the page's own words, and mend its usual slips."""

import bisect
import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from stillroom.core.amounts import DASHES
from stillroom.core.structure import Box
from stillroom.extract.lines import Line, enclose
from stillroom.extract.pages.phrases import Phrase, phrases_of
from stillroom.extract.pages.region import Region
from stillroom.extract.tables.cells import in_columns, placed
from stillroom.extract.tables.headers import is_amount

_MOST_HEADER_ROWS = 5
_DASHES = frozenset(DASHES)


@dataclass
class _Cell:
    phrases: list[Phrase] = field(default_factory=list)
    across: int = 1
    down: int = 1


_Row = dict[int, _Cell]
"""Its cells, by the first of their columns."""


def filled_grid(
    region: Region, words: Sequence[Line], rules: Sequence[Box], join: Callable[[str, str], str]
) -> tuple[list[list[str]], int]:
    """The rows, and how many of them are headers. `rules` are the lines that are drawn on the page."""
    phrases = phrases_of(words, region.column_cuts)
    row_cuts, columns = list(region.row_cuts), list(region.column_cuts)
    _add_missing_columns(phrases, columns)
    _add_missing_rows(phrases, row_cuts, columns)
    by_row = defaultdict(list)
    for phrase in phrases:
        by_row[bisect.bisect(row_cuts, phrase.middle)].append(phrase)
    numbers = sorted(by_row)
    rows = [by_row[number] for number in numbers]
    cuts = [row_cuts[number] for number in numbers[:-1]]
    if len(rows) < 2:
        return [], 0
    count = _count_headers(rows, columns)
    if count:
        rows[count - 1] = _by_column(rows[count - 1], columns)
    grid = [_cells(row, columns) for row in rows]
    edges = [region.box[0], *columns, region.box[2]]
    used = sorted({at for row in grid[max(count - 1, 0) :] for at in row})
    for row in grid[: max(count - 1, 0)]:
        _spread(row, used, edges)
    _merge_down(grid[count:], cuts[count:], edges, rules)
    written = _written(grid, len(columns) + 1, join, count)
    kept = sorted({at for row in written for at, cell in enumerate(row) if cell})
    return [in_columns(row, kept) for row in written], count


def _columns_of(phrase: Phrase, cuts: Sequence[float], slack: float = 1) -> range:
    """A figure is in one column. Words may jut into a neighbouring one by `slack` times their size."""
    half = (phrase.right - phrase.left) / 2
    inset = half if _is_figure(phrase.text) else min(slack * phrase.size, half)
    return range(bisect.bisect(cuts, phrase.left + inset), bisect.bisect(cuts, phrase.right - inset + 0.01) + 1)


def _is_figure(text: str) -> bool:
    return is_amount(text) or text.strip("$€£¥%") in _DASHES


def _add_missing_columns(phrases: Sequence[Phrase], cuts: list[float]) -> None:
    """Where a figure stands beside another phrase in one column, and a gap parts that column in two or more rows."""
    gaps = [
        (first.right, second.left, _is_figure(first.text) and _is_figure(second.text))
        for first, second in itertools.pairwise(phrases)
        if abs(first.middle - second.middle) < first.size / 2
        and second.left - first.right > 0.8 * first.size
        and _columns_of(first, cuts) == _columns_of(second, cuts)
    ]
    for left, right, parts_figures in gaps:
        shared = [(start, end) for start, end, _ in gaps if start < right and left < end]
        start, end = max(each[0] for each in shared), min(each[1] for each in shared)
        cut = (start + end) / 2 if start < end else (left + right) / 2
        crossing = sum(phrase.left < cut < phrase.right for phrase in phrases)
        if not any(left < each < right for each in cuts) and (parts_figures or len(shared) > max(1, 2 * crossing)):
            bisect.insort(cuts, cut)


def _add_missing_rows(phrases: Sequence[Phrase], cuts: list[float], columns: Sequence[float]) -> None:
    """A cell holds neither two figures above each other, nor a header together with those that it stands over."""
    last: dict[int, Phrase] = {}
    first_figure = min((phrase.middle for phrase in phrases if is_amount(phrase.text)), default=0)
    for phrase in phrases:
        covered = _columns_of(phrase, columns)
        above = last.get(covered.start)
        last |= dict.fromkeys(covered, phrase)
        if not above or (drop := phrase.middle - above.middle) < phrase.size / 2:
            continue
        is_bracketed_below = phrase.text[0] == "(" and drop < 1.3 * phrase.size  # Such as a standard error.
        are_figures = is_amount(above.text) and is_amount(phrase.text) and not is_bracketed_below
        is_wider = len(_columns_of(above, columns, slack=0)) > len(covered)
        is_headed = phrase.middle < first_figure and is_wider and covered.start
        if (are_figures or is_headed) and bisect.bisect(cuts, above.middle) == bisect.bisect(cuts, phrase.middle):
            bisect.insort(cuts, above.middle + drop / 2)


def _count_headers(rows: Sequence[Sequence[Phrase]], columns: Sequence[float]) -> int:
    def beside_the_label(row: Sequence[Phrase]) -> list[Phrase]:
        return [phrase for phrase in row if _columns_of(phrase, columns).start > 0]

    first = next(
        (at for at, row in enumerate(rows) if any(_is_figure(each.text) for each in beside_the_label(row))), None
    )
    if first is None or first > _MOST_HEADER_ROWS:
        spanning = itertools.takewhile(lambda row: any(len(_columns_of(each, columns)) > 1 for each in row), rows[:2])
        return min(1 + len(list(spanning)), len(rows) - 1)
    count = first
    while count and not beside_the_label(rows[count - 1]):  # Such as "Current assets".
        count -= 1
    # Rows of words alone may come before the first figure. Like the headers above them, they fill every column.
    are_full = all(len({_columns_of(phrase, columns).start for phrase in row}) > len(columns) for row in rows[:2])
    return 1 if count > 1 and are_full and rows[1][0].middle - rows[0][0].middle > 1.5 * rows[0][0].size else count


def _by_column(headers: Sequence[Phrase], cuts: Sequence[float]) -> list[Phrase]:
    """The lowest header of each column is its own, however close to the next it is set."""
    starts, parts = {_columns_of(phrase, cuts).start for phrase in headers}, []
    for phrase in headers:
        if len(covered := _columns_of(phrase, cuts)) == 1 or starts.intersection(covered[1:]):
            parts.append(phrase)
            continue
        groups = itertools.groupby(phrase.words, lambda word: bisect.bisect(cuts, (word.left + word.right) / 2))
        parts += [Phrase(list(words)) for _, words in groups]
    return parts


def _cells(phrases: Sequence[Phrase], cuts: Sequence[float]) -> _Row:
    row: _Row = {}
    for phrase in phrases:
        covered = _columns_of(phrase, cuts)
        if len(phrase.words) == 1:
            covered = range(at := bisect.bisect(cuts, (phrase.left + phrase.right) / 2), at + 1)
        cell = row.setdefault(covered.start, _Cell())
        cell.phrases.append(phrase)
        cell.across = max(cell.across, len(covered))
    for at, following in itertools.pairwise(sorted(row)):
        row[at].across = min(row[at].across, following - at)
    return row


def _spread(row: _Row, used: Sequence[int], edges: Sequence[float]) -> None:
    """An upper header stands over the widest run of columns that it is centred on."""
    starts, free = sorted(at for at in row if at > 0), [at for at in used if at > 0]
    for at, following in itertools.zip_longest(starts, starts[1:], fillvalue=len(edges)):
        cell, best = row.pop(at), None
        middle = (min(each.left for each in cell.phrases) + max(each.right for each in cell.phrases)) / 2
        for first, last in itertools.combinations_with_replacement(free, 2):
            run, left, right = range(first, last + 1), edges[first], edges[last + 1]
            is_centred = abs((left + right) / 2 - middle) < 0.3 * (right - left) / len(run)
            if is_centred and first <= at <= last < following and len(run) > len(best or range(cell.across - 1)):
                best = run
        best = best or range(at, at + cell.across)
        row[best.start], cell.across = cell, len(best)
        free = [each for each in free if each >= best.stop]


def _merge_down(grid: Sequence[_Row], cuts: Sequence[float], edges: Sequence[float], rules: Sequence[Box]) -> None:
    """A cell reaches over two rows where the rule between them breaks off, or where its text is on their border."""
    is_ruled = bool(cuts) and _has_upright_rules(cuts, edges, rules)
    for (upper, lower), cut in reversed(list(zip(itertools.pairwise(grid), cuts, strict=True))):
        size = next((cell.phrases[0].size for cell in (*upper.values(), *lower.values())), 0)
        border = [(left, right) for left, top, right, bottom in rules if abs(top - cut) < size > bottom - top]
        are_rows = len(upper) > 1 and len(lower) > 1
        for at in {*upper, *lower}:
            middle, both = (edges[at] + edges[at + 1]) / 2, [row[at] for row in (upper, lower) if at in row]
            phrases = [phrase for cell in both for phrase in cell.phrases]
            has_no_rule = is_ruled and bool(border) and not any(left < middle < right for left, right in border)
            is_on_border = are_rows and len(phrases) == 1 and abs(phrases[0].middle - cut) < 0.3 * size
            if (has_no_rule and sum(is_amount(each.text) for each in phrases) < 2) or is_on_border:
                down = 1 + (lower.pop(at).down if at in lower else 1)
                upper[at] = _Cell(phrases, max(cell.across for cell in both), down)


def _has_upright_rules(cuts: Sequence[float], edges: Sequence[float], rules: Sequence[Box]) -> bool:
    """Between most of its columns."""
    places = {
        left
        for left, top, right, bottom in rules
        if right - left < bottom - top and top < cuts[-1] and cuts[0] < bottom
    }
    slack, inner = (edges[-1] - edges[0]) / len(edges) / 2, edges[1:-1]
    return sum(any(abs(x - edge) < slack for x in places) for edge in inner) > 0.7 * len(inner)


def _written(grid: Sequence[_Row], width: int, join: Callable[[str, str], str], count: int) -> list[list[str]]:
    rows = [[""] * width for _ in grid]
    for number, row in enumerate(grid):
        for at, cell in row.items():
            text = functools.reduce(join, (phrase.text for phrase in cell.phrases)).replace("\xad", "")
            box = enclose(word.box for phrase in cell.phrases for word in phrase.words)
            rows[number][at] = placed(text, cell.across, cell.down, box)
            for below in rows[number + 1 : number + cell.down] if not is_amount(text) else ():
                below[at] = placed(text, cell.across, 1, box)
    for number in reversed(range(count, len(rows) - 1)):  # A label that wraps, and has its figures on the last line.
        label, following = rows[number][0], rows[number + 1][0]
        if label and not any(rows[number][1:]) and following[:1].islower() and not label.endswith(":"):
            rows[number + 1][0] = join(str(label), str(following))
            del rows[number]
    return rows

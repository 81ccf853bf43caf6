"""Make the tables that are stored out of a document's blocks: joined over pages, with caption, units and notes."""

import itertools
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field

from stillroom.core.amounts import Mark
from stillroom.core.structure import TableOutline, TableRows
from stillroom.core.text import one_line, shorten
from stillroom.extract.block import Block, Kind
from stillroom.extract.tables.as_text import as_line
from stillroom.extract.tables.cells import Cell, HiddenRow
from stillroom.extract.tables.headers import column_titles
from stillroom.extract.tables.kinds import Body, count_notes, understood

CAPTION = re.compile(
    r"(?i:table|tab\.|tabelle|tableau|tabla|figure|fig\.?|figura|abbildung|abb\.|chart|[表图図])"
    r" ?[A-Z]?[0-9IVX]+(?:[.-][0-9]+)?"
    r"(?:[.:|]\s| [–—-] |\s(?=[A-Z])|$)"
)
_UNITS = re.compile(
    r"(?i)\([^()]{0,60}\b(?:thousands|millions|billions|crores?|lakhs?)\b[^()]{0,80}\)"
    r"|(?:[$€£¥]|\b[A-Z]{3})? ?\bin (?:thousands|millions|billions|crores?|lakhs?)\b[^.:;|()]{0,60}"
    r"|(?:[$€£¥]|\b(?-i:[A-Z]{3}))\s?(?:['’]?000s?|millions?|billions?|mn?|bn|k)\b(?<!\d )"
)
_NOTE = re.compile(r"(?i)[*†‡¹²³⁴-⁹]|\(?(?:[1-9]|[a-h])\)\s|(?:notes?|sources?)\s?[:.]")
_BLOCKS_ABOVE, _MOST_NOTES, _LONGEST_CAPTION, _LONGEST_NOTE, _SHORT_LINE = 3, 8, 300, 600, 80
_CELLS_IN_A_RUN = 20_000


@dataclass
class BuiltTable:
    outline: TableOutline
    runs: Iterator[TableRows]
    """Made as they are asked for, since a large sheet would otherwise be in memory twice."""


@dataclass
class _Gathered:
    header: list[list[str]]
    rows: list[list[str]] = field(default_factory=list)
    """With the header."""
    starts: list[int] = field(default_factory=list)
    pages: list[int | None] = field(default_factory=list)


def link_continuations(blocks: Sequence[Block]) -> None:
    """A table that goes on after a page's end or a gap repeats its headers or has none, below short lines at most."""
    last: Block | None = None
    between: list[Block] = []
    for block in blocks:
        if block.kind is not Kind.TABLE:
            between += [block] if block.kind is not Kind.MARGIN and len(between) <= _BLOCKS_ABOVE else []
            continue
        if last and _goes_on(last, between, block):
            block.continues = True
            if not block.header_rows:
                block.header = last.header
        last, between = block, []


def build_tables(blocks: Sequence[Block], marks: dict[str, Mark]) -> Generator[None, None, list[BuiltTable]]:
    """`marks` has the decimal mark that each member's kind of file suggests."""
    groups: list[list[int]] = []
    for at, block in enumerate(blocks):
        if block.kind is Kind.TABLE and block.continues:
            groups[-1].append(at)
        elif block.kind is Kind.TABLE:
            groups.append([at])
    tables, are_below = [], captions_are_below(blocks)
    for number, places in enumerate(groups):
        first, last = blocks[places[0]], blocks[places[-1]]
        found = _gather([blocks[at] for at in places])
        count, width = len(found.header), max(map(len, found.rows))
        end = len(found.rows) - count_notes(found.rows[count:])
        body = yield from understood(column_titles(found.header, width), found.rows[count:end], marks.get(first.part))
        above = _above(blocks, places[0])
        outline = TableOutline(
            number,
            first.start,
            last.end,
            body.columns,
            header_rows=count,
            row_count=end,
            part=first.part,
            heading=first.headings[-1] if first.headings else "",
            caption=_caption(above, blocks[places[-1] + 1 : places[-1] + 2], are_below=are_below),
            units=_units([*map(as_line, found.rows[: count + 1]), *(block.text for block in above)]),
            notes=[str(row[0]) for row in found.rows[end:]] + _notes(blocks, places[-1] + 1),
            totals={count + row: total for row, total in body.totals.items()},
            units_row=count if body.has_units_row else None,
            hidden_rows=[at for at, row in enumerate(found.rows) if isinstance(row, HiddenRow)],
        )
        tables.append(BuiltTable(outline, _runs(found, body, end)))
    return tables


def _goes_on(last: Block, between: Sequence[Block], block: Block) -> bool:
    if last.part != block.part or max(map(len, last.rows)) != max(map(len, block.rows)):
        return False
    if len(between) > _BLOCKS_ABOVE or any(
        len(each.text) > _SHORT_LINE or CAPTION.match(each.text) for each in between
    ):
        return False
    has_heading_between, has_same_header = (
        any(each.kind is Kind.HEADING for each in between),
        block.header == last.header,
    )
    if block.place.page is None:
        return not has_heading_between and (has_same_header or not (block.header_rows or between))
    if not block.header_rows:
        return True
    return has_same_header and not has_heading_between and (block.place.page != last.place.page or not between)


def _gather(blocks: Sequence[Block]) -> _Gathered:
    found = _Gathered(blocks[0].header)
    for block in blocks:
        for at, (row, start) in enumerate(zip(block.rows, block.row_starts(), strict=True)):
            # Files that were put together repeat their headers further down.
            if row not in found.header or (block is blocks[0] and at < block.header_rows):
                found.rows.append(row)
                found.starts.append(block.start + start)
                found.pages.append(block.place.page)
    return found


def _runs(found: _Gathered, body: Body, end: int) -> Iterator[TableRows]:
    count, width = len(found.header), len(body.columns)
    size = max(count + 1, _CELLS_IN_A_RUN // width)
    for first in range(0, end, size):
        last = min(first + size, end)
        rows, own, above = found.rows[first:last], slice(max(first - count, 0), last - count), max(count - first, 0)
        pages = found.pages[first:last]
        run = TableRows(first, found.starts[first:last], [], {}, pages=pages if any(pages) else [])
        for at, (texts, values) in enumerate(zip(body.texts, body.values, strict=True)):
            cells = [row[at] if at < len(row) else "" for row in rows[:above]] + texts[own]
            run.texts.append(cells)
            if values.amounts:
                amounts = [None] * above + values.amounts[own]
                run.values[at] = [f"{each.value:f}" if each else None for each in amounts]
                if any(units := [each.unit if each else "" for each in amounts]):
                    run.units[at] = units
            elif values.dates:
                run.values[at] = [None] * above + values.dates[own]
            if any(boxes := [cell.box if isinstance(cell, Cell) else None for cell in cells]):
                run.boxes[at] = [
                    box and (round(box[0], 1), round(box[1], 1), round(box[2], 1), round(box[3], 1)) for box in boxes
                ]
            run.spans.extend(
                (row, at, cell.across, cell.down)
                for row, cell in enumerate(cells)
                if isinstance(cell, Cell) and cell.across * cell.down > 1
            )
        yield run


def _above(blocks: Sequence[Block], at: int) -> list[Block]:
    """The few blocks before the table, the nearest first, as far back as another table or another page."""
    before = reversed(blocks[max(0, at - _BLOCKS_ABOVE) : at])
    return list(
        itertools.takewhile(lambda each: each.kind is not Kind.TABLE and each.place == blocks[at].place, before)
    )


def captions_are_below(blocks: Sequence[Block]) -> bool:
    """A caption between two tables could be either's. A document keeps to one side, which its other tables show."""
    pairs = list(itertools.pairwise(blocks))
    below = sum(bool(CAPTION.match(second.text)) for first, second in pairs if first.kind is Kind.TABLE)
    return below > sum(bool(CAPTION.match(first.text)) for first, second in pairs if second.kind is Kind.TABLE)


def _caption(above: Sequence[Block], below: Sequence[Block], *, are_below: bool) -> str:
    """A numbered caption on either side, or else the title or the sentence that leads to it."""
    for block in (*below, *above[:2]) if are_below else (*above[:2], *below):
        if block.kind is not Kind.TABLE and CAPTION.match(block.text):
            return shorten(block.text, _LONGEST_CAPTION)
    for block in (each for each in above if each.kind is not Kind.MARGIN and not each.text.startswith("(")):
        text = one_line(block.text)
        if text.endswith(":"):
            return text.rpartition(". ")[2][-_LONGEST_CAPTION:]
        return text if len(text) <= 2 * _SHORT_LINE and not text.endswith(".") else ""
    return ""


def _units(texts: Sequence[str]) -> str:
    found = (_UNITS.search(one_line(text[-_LONGEST_CAPTION:])) for text in texts)
    return next((match[0].strip("() ,") for match in found if match), "")


def _notes(blocks: Sequence[Block], start: int) -> list[str]:
    place = blocks[start - 1].place
    below = itertools.takewhile(
        lambda each: each.kind is Kind.PARAGRAPH and each.place == place and _NOTE.match(each.text),
        blocks[start : start + _MOST_NOTES],
    )
    return [shorten(block.text, _LONGEST_NOTE) for block in below]
